//! Turns events into facts. It needs no history, so callers can do it outside any lock.

mod field_name;
mod operator;
pub(crate) mod page;
pub(crate) mod records;
pub(crate) mod structure;
mod text;

use serde::{Deserialize, Serialize};

pub(crate) use text::passages;

use crate::history::{Fact, Flag, Key, Kind};

/// One event gives at most this many facts that are not lasting.
const MAX_FACTS: usize = 20_000;

/// What follows this much of one message was pasted, and vouches for nothing.
const MAX_TYPED_BYTES: usize = 64 * 1024;

/// Who can have written a text, from the most trusted to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// The user, or trusted configuration.
    Operator,
    /// The agent's own commands and the project's files.
    Local,
    /// The web, mail, documents and MCP servers.
    External,
}

/// Text that is not read as records.
pub(crate) fn content(facts: &mut Facts, text: &str, level: Level) {
    match level {
        _ if text.is_empty() => {}
        Level::Operator => {
            let (typed, pasted) = text.split_at(text.floor_char_boundary(MAX_TYPED_BYTES));
            // A cut inside a word could leave another address.
            let whole = if pasted.is_empty() {
                typed
            } else {
                typed.trim_end_matches(|c: char| !c.is_whitespace())
            };
            operator::observe(facts, whole);
            content(facts, &text[whole.len()..], Level::External);
        }
        Level::Local | Level::External => text::observe(facts, text, level),
    }
}

/// The facts of one event.
pub(crate) struct Facts {
    event: u32,
    found: Vec<Fact>,
    passing: usize,
}

impl Facts {
    pub fn new(event: u32) -> Self {
        Self { event, found: Vec::new(), passing: 0 }
    }

    pub fn add(&mut self, kind: Kind, parts: &[&str]) {
        self.put(Key::new(kind, parts), 0);
    }

    pub fn put(&mut self, key: Key, detail: u32) {
        self.passing += usize::from(!key.is_lasting());
        if key.is_lasting() || self.passing <= MAX_FACTS {
            self.found.push(Fact { key, event: self.event, detail });
        }
    }

    pub fn flag(&mut self, flag: Flag) {
        self.put(Key::flag(flag), 0);
    }

    pub fn finish(mut self) -> Vec<Fact> {
        if self.passing > MAX_FACTS {
            self.flag(Flag::Overflowed);
        }
        self.found
    }
}
