//! Variables, strings, lists and objects.

use super::Flow;
use super::state::{Form, Trace, Value, blurred, embedded, held_under, member, reformed};
use crate::source::tree::{Item, Kind};

/// A longer `a.b.c` is not kept as a variable of its own.
const MAX_VARIABLE_BYTES: usize = 80;
/// Calls that give the folder which a relative path starts from anyway.
const WORKING_FOLDER: &[&str] = &["cwd", "getcwd"];

impl<'a> Flow<'a> {
    pub(super) fn variable(&mut self, item: Item<'a>) -> Value<'a> {
        if let Some(value) = variable_name(item).and_then(|name| self.state.variables.get(name)) {
            return value.clone();
        }
        let mut parts = item.children();
        let object = parts.next().map(|object| self.eval(object)).unwrap_or_default();
        if item.is(Kind::Member) {
            // One attribute of what was made from an argument, such as a path's `name`.
            let object = self.blur_arguments(object, |t| t.held.is_none() && t.form > Form::Whole);
            return member(object, item.name());
        }
        // A key only chooses among what a table holds.
        self.union(parts);
        let entry = reformed(object, Form::Derived);
        let is_numbered = item.child(1).is_some_and(|key| key.source().parse::<i32>().is_ok());
        if is_numbered { self.blur_arguments(entry, |_| true) } else { blurred(entry) }
    }

    pub(super) fn concatenation(&mut self, item: Item<'a>) -> Value<'a> {
        let parts: Vec<_> = item.children().map(|part| (part, self.eval(part))).collect();
        joined_up(parts)
    }

    pub(super) fn list(&mut self, list: Item<'a>) -> Value<'a> {
        let mut entries = list.children();
        let mut value = self.union(entries.by_ref().take(1));
        value.extend(embedded(self.union(entries)));
        value
    }

    pub(super) fn binary(&mut self, item: Item<'a>) -> Value<'a> {
        match (item.name(), item.child(0)) {
            ("+" | "%" | "/", _) => self.concatenation(item),
            ("or" | "and" | "|", _) => self.union(item.children()),
            ("+=" | "/=" | "||=" | "??=", Some(target)) => {
                let value = self.concatenation(item);
                self.reach_key(item, target.name(), &value);
                self.bind(target, value);
                Value::new()
            }
            _ => {
                self.union(item.children());
                Value::new()
            }
        }
    }

    pub(super) fn field(&mut self, field: Item<'a>) -> Value<'a> {
        let value = self.union(field.children());
        let project = self.context.project;
        self.reach_where(field, &value, |shape| shape.fits(project, field));
        held_under(value, field.name())
    }

    pub(super) fn assignment(&mut self, item: Item<'a>) -> Value<'a> {
        let (Some(target), Some(given)) = (item.child(0), item.child(1)) else {
            return Value::new();
        };
        let is_pairwise = given.is(Kind::List)
            && matches!(target.kind(), Kind::Other | Kind::List)
            && target.children().count() == given.children().count();
        if is_pairwise {
            let values: Vec<_> = given.children().map(|entry| self.eval(entry)).collect();
            target.children().zip(values).for_each(|(target, value)| self.bind(target, value));
            return Value::new();
        }
        let mut value = self.eval(given);
        if unpacks_tool_call(item) {
            let arguments = self.trace(self.context.rules.tool_argument(), given);
            value.extend(held_under([arguments].into(), "arguments"));
        }
        self.reach_key(item, item.name(), &value);
        self.bind(target, value.clone());
        value
    }

    /// Only an attribute is a sink by its name; a local variable is followed instead.
    fn reach_key(&mut self, at: Item<'a>, key: &str, value: &Value<'a>) {
        if at.child(0).is_some_and(|target| target.is(Kind::Member)) {
            self.reach_where(at, value, |shape| shape.takes_assignment_to(key));
        }
    }

    /// Gives `value` to a variable, an attribute, an entry or a pattern that unpacks it.
    pub(super) fn bind(&mut self, target: Item<'a>, value: Value<'a>) {
        if !self.spend(value.len()) {
            return;
        }
        match (target.kind(), target.child(0)) {
            (Kind::Index, Some(object)) => self.add_to(object, blurred(value)),
            (Kind::Name | Kind::Member, object) => {
                if let Some(object) = object {
                    self.add_to(object, held_under(value.clone(), target.name()));
                }
                if let Some(name) = variable_name(target) {
                    self.state.set(name, value);
                }
            }
            _ if target.source().starts_with('{') => {
                for entry in target.children() {
                    let is_rest = entry.source().starts_with("...");
                    let key = entry.child(0).unwrap_or(entry).source();
                    self.bind(
                        entry,
                        if is_rest { value.clone() } else { member(value.clone(), key) },
                    );
                }
            }
            _ => target.children().for_each(|part| self.bind(part, value.clone())),
        }
    }

    /// Puts `value` into a list or an object that a variable holds.
    pub(super) fn add_to(&mut self, holder: Item<'a>, value: Value<'a>) {
        // What is put on `self` is known by its own name, and is no part of every method's result.
        let name = variable_name(holder).filter(|_| !holder.is_self());
        if let Some(name) = name.filter(|_| !value.is_empty()) {
            self.state.variables.entry(name).or_default().extend(value);
        }
    }
}

/// MCP's `const { name, arguments: args } = request.params`.
pub fn unpacks_tool_call(item: Item) -> bool {
    item.is(Kind::Assign)
        && item.value().is_some_and(|given| given.name() == "params")
        && item.child(0).is_some_and(|target| target.source().contains("arguments"))
}

pub(super) fn variable_name(item: Item<'_>) -> Option<&str> {
    match item.kind() {
        Kind::Name => Some(item.name()),
        Kind::Member => Some(item.source()).filter(|name| name.len() <= MAX_VARIABLE_BYTES),
        _ => None,
    }
}

/// The value of a string or a path that is made of `parts`, in order.
pub(super) fn joined_up<'a>(parts: Vec<(Item<'a>, Value<'a>)>) -> Value<'a> {
    let (mut joined, mut form, mut is_first) = (Value::new(), Form::Derived, true);
    let affixed =
        |value: Value<'a>| value.into_iter().map(|t| Trace { has_affix: true, ..t }).collect();
    let mut follows_prefix = false;
    for (part, value) in parts {
        let value = if follows_prefix && part.is(Kind::Hole) { affixed(value) } else { value };
        follows_prefix = part.is(Kind::Text) && part.name().ends_with(|c| c != '/' && c != '\\');
        let inner = part.without_hole();
        let is_no_start = match inner.kind() {
            Kind::Text => inner.name().trim().is_empty() || inner.name().ends_with("://"),
            _ => WORKING_FOLDER.contains(&inner.name()),
        };
        let is_open = value.iter().any(|trace| trace.form < Form::Embedded);
        if inner.is(Kind::Text) && inner.name().contains(char::is_alphanumeric) {
            joined = affixed(joined);
        }
        joined.extend(reformed(value, form));
        // Once a source has chosen the start, nothing after it is confined either.
        if is_first && !is_no_start {
            (form, is_first) = (if is_open { Form::Derived } else { Form::Embedded }, false);
        }
    }
    joined
}
