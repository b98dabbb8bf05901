//! What is known about values at one point of a function.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::rules::set::Sinks;

/// How much of a value its source decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    /// The source's value, at most tidied or decoded.
    Whole,
    /// Made from it, and still starting with what it chose.
    Derived,
    /// Put after something else, such as the start of a command.
    Embedded,
}

/// How closely a value has been followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Route {
    Plain,
    /// In an object within an object, of which only the outer key is kept.
    Nested,
    /// Through a table, a slice or a rewrite, so that what arrives may be something else.
    Blurred,
}

/// One source's part in a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trace<'a> {
    /// Numbers the place where it came in.
    pub origin: usize,
    /// The part of the source that was taken, as `path` in `args.path`.
    pub field: Option<&'a str>,
    /// The key that it has been put under, in an object.
    pub held: Option<&'a str>,
    pub form: Form,
    pub route: Route,
    /// Fixed text is joined to it, such as the start or the extension of a file's name.
    pub has_affix: bool,
    /// The sinks that it has been made safe for.
    pub safe: Sinks,
    /// A function that it has been through, whose name promises a check.
    pub check: Option<&'a str>,
}

/// Empty for a value that no source has a part in.
pub type Value<'a> = BTreeSet<Trace<'a>>;

/// `value`, once something has been made of it.
pub fn reformed(value: Value<'_>, form: Form) -> Value<'_> {
    value.into_iter().map(|t| Trace { form: t.form.max(form), held: None, ..t }).collect()
}

/// `value` as a later entry of a list.
pub fn embedded(value: Value<'_>) -> Value<'_> {
    value.into_iter().map(|trace| Trace { form: Form::Embedded, ..trace }).collect()
}

pub fn held_under<'a>(value: Value<'a>, key: &'a str) -> Value<'a> {
    let hold = |trace: Trace<'a>| {
        let route = if trace.held.is_some() { Route::Nested } else { Route::Plain };
        Trace { held: Some(key), route: trace.route.max(route), ..trace }
    };
    value.into_iter().map(hold).collect()
}

pub fn blurred(value: Value<'_>) -> Value<'_> {
    value.into_iter().map(|trace| Trace { route: Route::Blurred, ..trace }).collect()
}

/// What `value.key` gives.
pub fn member<'a>(value: Value<'a>, key: &'a str) -> Value<'a> {
    let take = |trace: Trace<'a>| match trace.held {
        Some(held) if held != key => None,
        Some(_) if trace.route == Route::Plain => Some(Trace { held: None, ..trace }),
        Some(_) => Some(Trace { held: None, route: Route::Blurred, ..trace }),
        None if matches!(key, "length" | "size" | "status_code" | "ok" | "usage") => None,
        None if trace.form == Form::Whole => Some(Trace { field: Some(key), ..trace }),
        None => Some(trace),
    };
    value.into_iter().filter_map(take).collect()
}

/// What a guard has shown about a source, whichever variable holds it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fact<'a> {
    pub safe: Sinks,
    pub check: Option<&'a str>,
}

/// By origin and field; a fact without a field covers them all.
pub type Facts<'a> = BTreeMap<(usize, Option<&'a str>), Fact<'a>>;

#[derive(Clone, Default)]
pub struct State<'a> {
    /// Only those that a source has a part in.
    pub variables: BTreeMap<&'a str, Value<'a>>,
    pub facts: Facts<'a>,
    /// A `return`, `raise` or `break` has ended this path.
    pub ended: bool,
}

impl<'a> State<'a> {
    /// The work of copying or joining it, in steps: each entry takes an allocation.
    pub fn cost(&self) -> usize {
        const STEPS_AN_ENTRY: usize = 16;
        STEPS_AN_ENTRY * (self.facts.len() + self.variables.values().map(Value::len).sum::<usize>())
    }

    pub fn set(&mut self, name: &'a str, value: Value<'a>) {
        if value.is_empty() {
            self.variables.remove(name);
        } else {
            self.variables.insert(name, value);
        }
    }

    pub fn learn(&mut self, about: &Value<'a>, new: Fact<'a>) {
        for trace in about {
            let fact = self.facts.entry((trace.origin, trace.field)).or_default();
            *fact = Fact { safe: fact.safe | new.safe, check: fact.check.or(new.check) };
        }
    }

    /// `value`, with what is known of its sources here.
    pub fn settled(&self, value: &Value<'a>) -> Value<'a> {
        let settle = |trace: &Trace<'a>| {
            let keys = [(trace.origin, trace.field), (trace.origin, None)];
            keys.iter().filter_map(|key| self.facts.get(key)).fold(*trace, |trace, fact| Trace {
                safe: trace.safe | fact.safe,
                check: trace.check.or(fact.check),
                ..trace
            })
        };
        value.iter().map(settle).filter(|trace| trace.safe != Sinks::MAX).collect()
    }

    /// The state where two paths meet.
    pub fn joined(self, other: Self) -> Self {
        if self.ended || other.ended {
            return if self.ended { other } else { self };
        }
        let mut joined = Self::default();
        for side in [&self, &other] {
            for (name, value) in &side.variables {
                joined.variables.entry(name).or_default().extend(side.settled(value));
            }
        }
        for (key, a) in self.facts {
            if let Some(b) = other.facts.get(&key) {
                joined
                    .facts
                    .insert(key, Fact { safe: a.safe & b.safe, check: a.check.or(b.check) });
            }
        }
        joined
    }
}
