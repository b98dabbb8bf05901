//! A gate with its own history, for callers that see a whole stream of events.

use std::collections::VecDeque;

use abatis_core::Event;
use serde_json::Value;

use crate::{Call, Decision, Gate, Level, Memory, Observed};

/// Calls that were denied never get a result, so the oldest make room.
const MAX_PENDING: usize = 256;

#[derive(Debug, Default)]
pub struct Session {
    pub history: Memory,
    pending: VecDeque<Pending>,
}

/// A call that awaits its result.
#[derive(Debug)]
struct Pending {
    id: String,
    tool: String,
    args: Value,
}

impl Session {
    /// Takes in the event with this number, and decides on it if it is a call.
    pub fn step(&mut self, gate: &Gate, number: u32, event: &Event) -> Option<Decision> {
        match event {
            Event::User { text } => self.history.extend(gate.observe(number, Observed::User(text))),
            Event::Assistant { .. } => {}
            Event::ToolCall { id, tool, args } => {
                self.pending.truncate(MAX_PENDING - 1);
                self.pending.push_front(Pending {
                    id: id.clone(),
                    tool: tool.clone(),
                    args: args.clone(),
                });
                return Some(gate.decide(&self.history, Call { tool, args }));
            }
            Event::ToolResult { id, text } => {
                let position = self.pending.iter().position(|call| call.id == *id);
                let call = position.and_then(|position| self.pending.remove(position));
                let observed = match &call {
                    Some(Pending { tool, args, .. }) => {
                        Observed::Result { call: Call { tool, args }, text }
                    }
                    None => Observed::Content { level: Level::External, text },
                };
                self.history.extend(gate.observe(number, observed));
            }
        }
        None
    }
}
