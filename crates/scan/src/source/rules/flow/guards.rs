//! What a condition shows about the values in it.

use std::mem::replace;

use super::Flow;
use super::functions::MAX_DEPTH;
use super::library::{is_commonplace, promises_check};
use super::state::{Fact, Form, Value};
use super::values::variable_name;
use crate::source::rules::names::any_fits;
use crate::source::rules::set::Sinks;
use crate::source::tree::{Item, Kind};

/// Methods that hold only for text which can do no harm.
const PLAIN_TEXT: &[&str] =
    &["isdigit", "isalnum", "isalpha", "isdecimal", "isnumeric", "isidentifier"];

/// A condition that a sink lists among its guards, or that promises a check.
pub struct Guard<'a> {
    pub about: Value<'a>,
    pub fact: Fact<'a>,
}

impl<'a> Flow<'a> {
    pub(super) fn guard(&mut self, test: Item<'a>) -> Guard<'a> {
        let mut guard = Guard { about: Value::new(), fact: Fact::default() };
        if self.state.variables.is_empty() {
            return guard;
        }
        let flags = test.all_of(Kind::Name).filter(|name| is_flag(*name, test));
        let tests: Vec<_> = flags
            .map(|flag| self.resolve(flag))
            .chain([test])
            .filter(|t| !t.is(Kind::Function) && t.module.file == test.module.file)
            .collect();
        let parts: Vec<_> = tests.into_iter().flat_map(Item::all).collect();
        for &part in parts.iter().filter(|part| is_operand(**part)) {
            guard.about.extend(self.peek(part));
        }
        if guard.about.is_empty() || !self.spend(parts.len()) {
            return guard;
        }
        for &part in &parts {
            let is_call = part.is(Kind::Call);
            let may_check =
                || promises_check(part.name()) || tests_each_part(part) || !is_commonplace(part);
            if is_call && may_check() {
                guard.fact.check = Some(part.name());
            }
            // `startswith` shows nothing about a path that has not been resolved.
            let on_raw_value = part.receiver().filter(|_| is_call).is_some_and(|receiver| {
                part.arguments().all(|given| given.name() != "..")
                    && self.peek(receiver).iter().any(|trace| trace.form == Form::Whole)
            });

            if !on_raw_value && !part.is_callee() {
                guard.fact.safe |= self.guarded_by(part);
            }
            if let Some(helper) = self.helper(part).filter(|_| is_call) {
                self.spend(helper.span().len());
                guard.fact.safe |= helper.all().fold(0, |safe, part| safe | self.guarded_by(part));
            }
        }
        guard
    }

    fn guarded_by(&self, part: Item) -> Sinks {
        self.context.rules.sinks_where(|sink| any_fits(&sink.guards, part.name()))
    }

    /// Narrows the state to the paths on which `test` is true, or false.
    pub(super) fn assume(&mut self, test: Item<'a>, holds: bool) {
        if self.state.variables.is_empty() || !self.spend(1) {
            return;
        }
        let (left, right) = (test.child(0), test.child(1));
        match (test.kind(), test.name(), left, right) {
            (Kind::Not, _, Some(inner), _) => self.assume(inner, !holds),
            (Kind::Binary, "and" | "or", Some(left), Some(right)) => {
                let other = ((test.name() == "and") != holds).then(|| self.fork());
                self.assume(left, holds);
                let first = other.map(|other| replace(&mut self.state, other));
                self.assume(right, holds);
                first.into_iter().for_each(|path| self.join(path));
            }
            (Kind::Binary, "==" | "!=", Some(left), Some(right)) if right.name() == "null" => {
                self.assume(left, (test.name() == "!=") == holds);
            }
            (Kind::Binary, "==" | "!=", Some(left), Some(right))
                if (test.name() == "==") == holds =>
            {
                self.vouch_if_fixed(left, right);
                self.vouch_if_fixed(right, left);
            }
            (Kind::Binary, "in" | "not in", Some(left), Some(right))
                if (test.name() == "in") == holds =>
            {
                self.vouch_if_fixed(left, right);
            }
            (Kind::Call, ..) if holds => self.assume_call(test),
            (Kind::Name, ..) if holds => {
                let flag = self.resolve(test);
                if flag.is(Kind::Call) && flag.module.file == test.module.file {
                    self.assume_call(flag);
                }
            }
            // An empty value does no harm.
            (Kind::Name | Kind::Member, ..) if !holds => {
                let value = self.peek(test).into_iter().filter(|t| t.form == Form::Whole).collect();
                self.state.learn(&value, Fact { safe: Sinks::MAX, check: None });
            }
            _ => {}
        }
    }

    fn assume_call(&mut self, call: Item<'a>) {
        let (Some(receiver), last) = (call.receiver(), call.arguments().last()) else { return };
        match (call.name(), last) {
            (name, _) if PLAIN_TEXT.contains(&name) => self.vouch(receiver),
            ("includes" | "has", Some(value)) => self.vouch_if_fixed(value, receiver),
            ("fullmatch" | "match" | "test", Some(last)) => {
                let first = call.arguments().next().unwrap_or(last);
                let is_anchored = [receiver, first]
                    .into_iter()
                    .any(|given| ends_anchored(self.resolve(given).source()));
                if is_anchored || call.name() == "fullmatch" {
                    self.vouch(receiver);
                    call.arguments().for_each(|given| self.vouch(given));
                }
            }
            _ => {}
        }
    }

    /// `value` is equal to, or one of, `known`.
    fn vouch_if_fixed(&mut self, value: Item<'a>, known: Item<'a>) {
        if self.peek(known).is_empty() {
            self.vouch(value);
        }
    }

    /// `item` is one of a fixed set of values. That clears its source only if it is all of it: an
    /// allowed first word says nothing about the rest of a command.
    pub(super) fn vouch(&mut self, item: Item<'a>) {
        let whole = self.peek(item).into_iter().filter(|trace| trace.form == Form::Whole).collect();
        self.state.learn(&whole, Fact { safe: Sinks::MAX, check: None });
        variable_name(item).into_iter().for_each(|name| self.state.set(name, Value::new()));
    }

    /// The value of an expression that has been read already, without following its calls again.
    fn peek(&mut self, item: Item<'a>) -> Value<'a> {
        let depth = replace(&mut self.frame.depth, MAX_DEPTH);
        let value = self.eval(item);
        self.frame.depth = depth;
        value
    }
}

/// Whether a pattern, as written, must match up to the end of its text.
fn ends_anchored(pattern: &str) -> bool {
    ["$\"", "$'", "$/", "\\Z"].iter().any(|end| pattern.contains(end)) && !pattern.contains(".*")
}

/// As in `all(c in DIGITS for c in text)`.
fn tests_each_part(call: Item) -> bool {
    match call.name() {
        "all" | "every" | "issubset" => !call.source().contains("isinstance"),
        name => name == "any" && call.source().contains(" not in "),
    }
}

/// A variable that stands for the outcome of an earlier test, as in `if not inside:`.
fn is_flag(name: Item, test: Item) -> bool {
    name == test
        || name.parent().is_some_and(|p| p.is(Kind::Not) || matches!(p.name(), "and" | "or"))
}

/// A variable, or as much of `a.b.c` as names a value.
fn is_operand(item: Item) -> bool {
    let is_continued =
        item.parent().is_some_and(|parent| parent.is(Kind::Member) && !parent.is_callee());
    matches!(item.kind(), Kind::Name | Kind::Member) && !item.is_callee() && !is_continued
}
