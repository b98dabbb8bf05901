//! Branches, loops and the ways out of a function.

use std::mem::{replace, take};

use super::Flow;
use super::guards::Guard;
use super::state::{State, Trace, Value, blurred};
use crate::source::tree::{Item, Kind};

impl<'a> Flow<'a> {
    pub(super) fn statement(&mut self, item: Item<'a>) {
        match item.kind() {
            Kind::Switch => self.switch(item),
            Kind::Try => self.attempt(item),
            Kind::Return => {
                let value = self.union(item.children());
                if self.frame.answers_model {
                    self.reach_where(item, &value, |shape| shape.returned);
                }
                self.leave(&value);
            }
            Kind::Jump => {
                let here = self.fork();
                self.frame.jumped = Some(merged(here, self.frame.jumped.take()));
            }
            _ => item.children().for_each(|child| drop(self.eval(child))),
        }
        self.state.ended |= matches!(item.kind(), Kind::Return | Kind::Raise | Kind::Jump);
    }

    /// Notes a way out of the function, with its value.
    pub(super) fn leave(&mut self, value: &Value<'a>) {
        self.frame.returned.extend(self.state.settled(value));
        self.spend(self.state.facts.len());
        let here =
            State { facts: self.state.facts.clone(), ended: self.state.ended, ..State::default() };
        self.frame.exit = Some(merged(here, self.frame.exit.take()));
    }

    /// An `if`, as a statement or an expression.
    pub(super) fn branches(&mut self, item: Item<'a>) -> Value<'a> {
        let mut parts = item.children();
        let Some(test) = parts.next() else { return Value::new() };
        self.eval(test);
        let guard = self.guard(test);
        let before = self.fork();
        let mut value = self.branch(test, true, Some(&guard), parts.next());
        let taken = replace(&mut self.state, before);
        // A check that only logs guards nothing after it.
        let other = parts.next();
        let guard = Some(&guard).filter(|_| taken.ended || other.is_some());
        value.extend(self.branch(test, false, guard, other));
        self.join(taken);
        value
    }

    fn branch(
        &mut self,
        test: Item<'a>,
        holds: bool,
        guard: Option<&Guard<'a>>,
        code: Option<Item<'a>>,
    ) -> Value<'a> {
        guard.into_iter().for_each(|guard| self.state.learn(&guard.about, guard.fact));
        self.assume(test, holds);
        let outer_tool = self.frame.tool;
        self.frame.tool = code.and_then(|code| self.context.tools.run_by(code)).or(outer_tool);
        let value = self.union(code.into_iter());
        self.frame.tool = outer_tool;
        self.state.settled(&value)
    }

    pub(super) fn join(&mut self, other: State<'a>) {
        self.spend(other.cost() + self.state.cost());
        self.state = take(&mut self.state).joined(other);
    }

    fn switch(&mut self, item: Item<'a>) {
        let Some(subject) = item.child(0) else { return };
        self.eval(subject);
        let outer = self.frame.jumped.take();
        let (before, mut after) = (self.fork(), None);
        let mut has_default = false;
        for case in item.children().skip(1) {
            self.spend(before.cost());
            self.state = before.clone();
            let is_labelled =
                case.child(0).is_some_and(|label| !label.is(Kind::Block) && label.source() != "_");
            has_default |= !is_labelled;
            if is_labelled {
                self.vouch(subject);
            }
            self.union(case.body().into_iter());
            // An empty case runs the next one.
            if case.body().is_some_and(|body| body.child(0).is_some()) {
                after = Some(merged(take(&mut self.state), after));
            }
        }
        self.state = State { ended: has_default, ..before };
        let jumped = replace(&mut self.frame.jumped, outer);
        after.into_iter().chain(jumped).for_each(|path| self.join(path));
    }

    fn attempt(&mut self, item: Item<'a>) {
        let mut parts = item.children();
        let before = self.fork();
        self.union(parts.by_ref().take(1));
        let on_error = before.joined(State { ended: false, ..self.fork() });
        for part in parts {
            if !part.is(Kind::Catch) {
                self.eval(part);
            } else if self.spend(on_error.cost()) {
                let without_error = replace(&mut self.state, on_error.clone());
                self.eval(part);
                self.join(without_error);
            }
        }
    }

    /// Syntax with no kind of its own, which its first word tells apart.
    pub(super) fn other(&mut self, item: Item<'a>) -> Value<'a> {
        let is_comprehension = item
            .child(1)
            .is_some_and(|clause| clause.iteration().is_some() && clause.child(2).is_none());
        let mut words = item.source().split(|c: char| !c.is_alphanumeric() && c != '_');
        match (words.next().unwrap_or_default(), item.child(0)) {
            ("assert", Some(test)) => self.require(test),
            ("typeof" | "void" | "delete", _) => Value::new(),
            ("for" | "while" | "do", _) => self.repeat(item),
            ("async", _) if item.iteration().is_some() => self.repeat(item),
            _ if is_comprehension => self.comprehension(item),
            _ => self.union(item.children()),
        }
    }

    /// Its conditions hold for what it makes, and say nothing of what it went through.
    fn comprehension(&mut self, item: Item<'a>) -> Value<'a> {
        let before = self.fork();
        for clause in item.children().skip(1) {
            if let Some((target, over)) = clause.iteration() {
                self.bind_each(target, over);
            } else if let Some(test) = clause.child(0) {
                self.require(test);
            }
        }
        let value = self.union(item.children().take(1));
        replace(&mut self.state, before).settled(&value)
    }

    /// Goes on only where `test` holds.
    fn require(&mut self, test: Item<'a>) -> Value<'a> {
        self.eval(test);
        let guard = self.guard(test);
        self.branch(test, true, Some(&guard), None)
    }

    /// Gives a loop's target its value, and says whether a source has a part in that.
    fn bind_each(&mut self, target: Item<'a>, over: Item<'a>) -> bool {
        let value = self.eval(over);
        let is_watched = !value.is_empty();
        let keys = value.iter().filter(|trace| trace.held.is_none()).copied().collect();
        let is_mapping = matches!(over.name(), "items" | "entries");
        match (target.child(0), target.child(1)) {
            (Some(key), Some(entry)) if is_mapping => {
                let entries = value.into_iter().map(|t| Trace { held: None, ..t }).collect();
                self.bind(key, blurred(keys));
                self.bind(entry, blurred(entries));
            }
            _ => self.bind(target, value),
        }
        is_watched
    }

    fn repeat(&mut self, item: Item<'a>) -> Value<'a> {
        let each = item.iteration();
        let is_over_source = each.is_some_and(|(target, over)| self.bind_each(target, over));
        let outer = self.frame.jumped.take();
        // A second pass sees what the end of one round hands to the start of the next.
        for _ in 0..2 {
            let mut before = self.fork();
            let known = before.variables.len();
            self.union(item.children().skip(if each.is_some() { 2 } else { 0 }));
            // What each round checks holds for the whole list, an empty one included.
            if is_over_source && !self.state.ended {
                before.facts.clone_from(&self.state.facts);
            }
            let jumped = self.frame.jumped.take();
            jumped.into_iter().chain([before]).for_each(|path| self.join(path));
            if self.state.variables.len() <= known {
                break;
            }
        }
        self.frame.jumped = outer;
        Value::new()
    }
}

fn merged<'a>(path: State<'a>, others: Option<State<'a>>) -> State<'a> {
    others.into_iter().fold(path, State::joined)
}
