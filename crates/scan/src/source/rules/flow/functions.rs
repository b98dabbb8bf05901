//! Functions: where they are defined, and where a call hands one a value.

use std::mem::{replace, take};

use super::calls::Given;
use super::state::{Facts, State, Value, member};
use super::{Flow, Frame, Visit};
use crate::source::tree::{Item, Kind, Slot};
use crate::words::{has_word, is_among};

/// How many calls deep a value is followed.
pub const MAX_DEPTH: usize = 3;
/// Parameters that the framework fills, by a word of their name or their type.
const SUPPLIED: &str = "self cls ctx context extra config runtime injected depends manager \
    signal client deps agent session";
/// The parameters in which a function that picks among tools takes their arguments.
const ARGUMENTS: &str = "args arguments input params parameters kwargs";

impl<'a> Flow<'a> {
    /// Reads a function where it stands, among the variables around it. `first` is what a method
    /// such as `map` hands it. Gives what it returns.
    pub(super) fn definition(&mut self, function: Item<'a>, first: Value<'a>) -> Value<'a> {
        self.union(function.decorators());
        let tools = self.context.tools;
        let (tool, dispatches) = (tools.run_by(function), tools.dispatches(function));
        let decorated: Vec<_> = self.sources_at(function).collect();
        let mut inner = State { ended: false, ..self.fork() };
        for slot in function.slots() {
            let name = slot.parameter.name();
            let is_argument =
                (tool.is_some() && slot.is_callers()) || (dispatches && has_word(name, ARGUMENTS));
            let is_free = |_: &usize| slot.is_callers() && !tools.limits(slot.parameter);
            let sources = decorated.iter().copied().filter(is_free);
            let sources = sources.chain(is_argument.then(|| self.context.rules.tool_argument()));
            let mut value: Value =
                sources.map(|source| self.trace(source, slot.parameter)).collect();
            if slot.position == 0 {
                value.extend(slot.part_of(first.clone()));
            }
            inner.set(name, value);
        }
        let answers_model = tool.is_some() || dispatches;
        let frame = Frame {
            tool: tool.or(self.frame.tool),
            answers_model,
            depth: self.frame.depth,
            ..Frame::default()
        };
        self.run(function, inner, frame).0
    }

    /// The result of a call to one of the project's functions; `None` for any other call.
    pub(super) fn follow_call(&mut self, given: &Given<'a>) -> Option<Value<'a>> {
        let function =
            Some(self.resolve(given.callee?)).filter(|found| found.is(Kind::Function))?;
        if self.frame.depth >= MAX_DEPTH {
            return Some(Value::new());
        }
        let slots = function.slots();
        self.spend(slots.len() * given.arguments.len() + self.state.facts.len());
        let values: Vec<_> = slots.iter().map(|slot| slot.value_in(given)).collect();
        let tool = self.frame.tool.or(self.context.tools.run_by(function));
        let visit = Visit { function, values, facts: self.state.facts.clone(), tool };
        if !self.followed.contains_key(&visit) {
            let mut inner = State { facts: visit.facts.clone(), ..State::default() };
            for (slot, value) in slots.iter().zip(&visit.values) {
                inner.set(slot.parameter.name(), value.clone());
            }
            let frame = Frame { tool, depth: self.frame.depth + 1, ..Frame::default() };
            let outcome = self.run(function, inner, frame);
            self.followed.insert(visit.clone(), outcome);
        }
        let (returned, facts) = self.followed[&visit].clone();
        self.state.facts = facts;
        Some(returned)
    }

    /// What a function returns, and what is known whenever it does.
    fn run(
        &mut self,
        function: Item<'a>,
        state: State<'a>,
        frame: Frame<'a>,
    ) -> (Value<'a>, Facts<'a>) {
        let marks = self.context.marks.get(function.module.file.as_str()).copied();
        let outer_frame = replace(&mut self.frame, Frame { marks, ..frame });
        let outer_state = replace(&mut self.state, state);
        self.union(function.body().into_iter());
        self.leave(&Value::new());
        self.state = outer_state;
        let mut frame = replace(&mut self.frame, outer_frame);
        (take(&mut frame.returned), frame.exit.unwrap_or_default().facts)
    }

    pub(super) fn helper(&mut self, call: Item<'a>) -> Option<Item<'a>> {
        let callee = call.child(0).filter(|_| call.is(Kind::Call))?;
        Some(self.resolve(callee)).filter(|found| found.is(Kind::Function))
    }

    /// A look-up may weigh many declarations of the name, so it is paid for.
    pub(super) fn resolve(&mut self, item: Item<'a>) -> Item<'a> {
        let declarations = item.module.bindings(item.name()).size_hint().0;
        if self.spend(declarations) { self.context.project.resolve(item) } else { item }
    }
}

impl<'a> Slot<'a> {
    /// Whether whoever calls the tool or the route chooses this parameter.
    fn is_callers(&self) -> bool {
        let (name, written) =
            (self.parameter.name(), self.parameter.declared_type().unwrap_or_default());
        let is_text = written.starts_with("str") && !self.is_unpacked;
        let is_supplied = is_among(name.trim_start_matches('_'), SUPPLIED)
            || self.parameter.value().is_some_and(|default| default.name() == "Depends")
            || has_word(written.split(['"', '\'', '{']).next().unwrap_or_default(), SUPPLIED);
        match self.is_unpacked {
            true => self.position == 0,
            false => is_text || !is_supplied,
        }
    }

    fn part_of(&self, value: Value<'a>) -> Value<'a> {
        if self.is_unpacked { member(value, self.parameter.name()) } else { value }
    }

    fn value_in(&self, given: &Given<'a>) -> Value<'a> {
        let name = self.parameter.name();
        let takes_the_rest = self.parameter.source().starts_with('*');
        let mut value = Value::new();
        for (position, (argument, passed)) in given.arguments.iter().enumerate() {
            let is_by_name = argument.name() == name && argument.is(Kind::Field)
                || argument.source().starts_with("**");
            if takes_the_rest && (position >= self.position || argument.is(Kind::Field)) {
                value.extend(passed);
            } else if is_by_name {
                value.extend(member(passed.clone(), name));
            } else if position == self.position && !argument.is(Kind::Field) {
                value.extend(self.part_of(passed.clone()));
            }
        }
        value
    }
}
