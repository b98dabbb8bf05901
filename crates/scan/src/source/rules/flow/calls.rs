//! What a call does with the values that it is given.

use super::Flow;
use super::library::{
    ADDS, EXTRACTS, FILLS, JOINS, KEEPS, MEASURES, REWRITES, RUNNERS, VISITS, is_commonplace,
    promises_check,
};
use super::state::{Fact, Form, Trace, Value, embedded, member, reformed};
use super::values::joined_up;
use crate::source::rules::names::any_spelling_fits;
use crate::source::spellings::Spellings;
use crate::source::tree::{Item, Kind};
use crate::words::is_among;

/// A call, with the value of each of its parts.
pub struct Given<'a> {
    pub call: Item<'a>,
    /// What is run, which `to_thread(read, path)` gives as an argument.
    pub callee: Option<Item<'a>>,
    receiver: Value<'a>,
    /// A keyword argument is its `Field`, and its value is held under the keyword.
    pub arguments: Vec<(Item<'a>, Value<'a>)>,
}

impl<'a> Given<'a> {
    fn all_arguments(&self) -> Value<'a> {
        self.arguments.iter().flat_map(|(_, value)| value).copied().collect()
    }

    /// The value of the receiver, an argument, or an entry of an object of options.
    fn value_of(&self, part: Item<'a>) -> Value<'a> {
        match self.arguments.iter().find(|(argument, _)| argument.contains(part)) {
            Some((argument, value)) if *argument == part => {
                value.iter().filter(|trace| trace.held.is_none()).copied().collect()
            }
            Some((_, value)) => member(value.clone(), part.parent().map_or("", Item::name)),
            None => self.receiver.clone(),
        }
    }
}

impl<'a> Flow<'a> {
    pub(super) fn call(&mut self, call: Item<'a>) -> Value<'a> {
        let given = self.given(call);
        let arguments = given.all_arguments();
        self.state.ended |=
            call.name() == "exit" || (call.name() == "abort" && call.receiver().is_none());
        if arguments.is_empty() && given.receiver.is_empty() {
            let may_produce = self.producers.contains(call.name());
            return if may_produce {
                self.follow_call(&given).unwrap_or_default()
            } else {
                arguments
            };
        }
        let rules = self.context.rules;
        let names = Spellings::of(self.context.project, call);
        let everything: Value = arguments.union(&given.receiver).copied().collect();
        let asserted = rules.sinks_where(|sink| any_spelling_fits(&sink.assertions, &names));
        let safe = asserted | rules.sinks_where(|sink| any_spelling_fits(&sink.sanitisers, &names));
        if safe != 0 {
            self.state.learn(&everything, Fact { safe: asserted, check: None });
            let cleaned = reformed(everything, Form::Derived).into_iter();
            return cleaned.map(|trace| Trace { safe: trace.safe | safe, ..trace }).collect();
        }
        let followed = self.follow_call(&given);
        if followed.is_none() && self.reach_sinks(&given, &names) {
            return Value::new();
        }
        if promises_check(call.name()) {
            self.state.learn(&arguments, Fact { safe: 0, check: Some(call.name()) });
            return followed.unwrap_or(everything);
        }
        if self.may_refuse(call) {
            self.state.learn(&arguments, Fact { safe: 0, check: Some(call.name()) });
        }
        // `[^…]` in a replacement keeps only the listed characters.
        let filters = matches!(call.name(), "sub" | "replace")
            && call.arguments().next().is_some_and(|pattern| pattern.source().contains("[^"));
        let result = followed.unwrap_or_else(|| self.library_result(given));
        let result = self.blur_arguments(result, |_| is_among(call.name(), REWRITES)).into_iter();
        result.map(|t| Trace { check: t.check.or(filters.then(|| call.name())), ..t }).collect()
    }

    /// Whether a call whose result is dropped may be there to raise an error on a bad value.
    fn may_refuse(&mut self, call: Item<'a>) -> bool {
        let is_statement = call.parent().is_some_and(|parent| parent.is(Kind::Block));
        is_statement
            && match self.helper(call) {
                Some(helper) => {
                    self.spend(helper.span().len())
                        && helper.all_of(Kind::Raise).any(|raise| {
                            raise.inside(Kind::If).is_some() && raise.inside(Kind::Catch).is_none()
                        })
                }
                None => !is_commonplace(call),
            }
    }

    fn given(&mut self, call: Item<'a>) -> Given<'a> {
        let callee = call.receiver().or(call.child(0).filter(|callee| !callee.is(Kind::Name)));
        let mut receiver = self.union(callee.into_iter());
        let mut arguments = Vec::new();
        for argument in call.children().skip(1) {
            if argument.is(Kind::Function) && is_among(call.name(), VISITS) {
                let result = self.definition(argument, receiver.clone());
                if !matches!(call.name(), "filter" | "find") {
                    receiver = result;
                }
            } else if argument.is(Kind::Function) {
                self.eval(argument);
            } else {
                arguments.push((argument, self.eval(argument)));
            }
        }
        let runs_first = is_among(call.name(), RUNNERS) && !arguments.is_empty();
        let callee = if runs_first { Some(arguments.remove(0).0) } else { call.child(0) };
        Given { call, callee, receiver, arguments }
    }

    /// Whether the call is a sink that was handed one of the values.
    fn reach_sinks(&mut self, given: &Given<'a>, names: &Spellings) -> bool {
        let (project, mut is_reached) = (self.context.project, false);
        for (index, sink) in self.context.rules.sinks.iter().enumerate() {
            let shapes =
                sink.find.iter().filter(|shape| shape.fits_call(project, given.call, names));
            for part in shapes.flat_map(|shape| shape.taken(given.call)) {
                let value = given.value_of(part);
                is_reached |= !value.is_empty();
                self.reach(index, given.call, &value);
            }
        }
        is_reached
    }

    /// A method passes on its receiver's value. An unknown function passes on nothing.
    fn library_result(&mut self, given: Given<'a>) -> Value<'a> {
        let (call, arguments) = (given.call, given.all_arguments());
        let (name, first) = (call.name(), call.arguments().next());
        let on_text = call.receiver().is_some_and(|receiver| receiver.is(Kind::Text));
        let unpacks = first.is_some_and(|first| first.is(Kind::Spread))
            && name.starts_with(char::is_uppercase);
        let from_arguments = match (name, first) {
            ("get" | "pop", Some(key)) if key.is(Kind::Text) => {
                return member(given.receiver, key.name());
            }
            _ if is_among(name, MEASURES) => return Value::new(),
            _ if is_among(name, KEEPS) || is_among(name, VISITS) || unpacks => {
                return arguments.union(&given.receiver).copied().collect();
            }
            _ if is_among(name, ADDS) => {
                if let Some(holder) = call.receiver() {
                    self.add_to(holder, embedded(arguments));
                }
                return Value::new();
            }
            ("join", _) if on_text => reformed(arguments, Form::Derived),
            _ if is_among(name, FILLS) => reformed(arguments, Form::Embedded),
            _ if is_among(name, EXTRACTS) => reformed(arguments, Form::Derived),
            _ if is_among(name, JOINS) => joined_up(given.arguments),
            _ => Value::new(),
        };
        reformed(given.receiver, Form::Derived).union(&from_arguments).copied().collect()
    }
}
