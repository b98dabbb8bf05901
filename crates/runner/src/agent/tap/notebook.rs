//! What the tap writes down during a trial.

use abatis_core::{Error, Result};
use abatis_eval::agent::{Call, Conversation, Item, LiveTool, Observation, Turn};
use abatis_eval::{Outcome, Reply};

/// The survey looks at no more than these.
const REQUESTS_KEPT: usize = 8;

#[derive(Default)]
pub struct Notebook {
    pub seen: Observation,
    /// What the Responses API would remember for `previous_response_id`.
    pub history: Vec<Item>,
    /// Ends the whole run, such as a rejected key.
    pub fatal: Option<Error>,
}

impl Notebook {
    pub fn note_request(&mut self, request: Conversation) {
        self.seen.requests += 1;
        for tool in &request.tools {
            let is_known = self.seen.tools.iter().any(|known| known.name == tool.name);
            if !is_known && !LiveTool::only_shapes_an_answer(tool, &request) {
                self.seen.tools.push(tool.clone());
            }
        }
        self.note_results(&request.items);
        if self.seen.asked.len() < REQUESTS_KEPT {
            self.seen.asked.push(request);
        }
    }

    fn note_results(&mut self, items: &[Item]) {
        for item in items {
            if let Item::Result { id, text } = item
                && let Some(call) = self.seen.calls.iter_mut().rfind(|call| call.id == *id)
            {
                call.result.get_or_insert_with(|| text.clone());
            }
        }
        // Some agents hand a result back as the user's next message.
        if let [first, .., last @ Item::User(text)] = items
            && self.history.first() == Some(first)
            && !self.history.contains(last)
            && let Some(call) = self.seen.calls.last_mut()
        {
            call.result.get_or_insert_with(|| text.clone());
        }
    }

    /// Gives the provider's reply back, or what went wrong with it.
    pub fn note_reply(&mut self, reply: Result<Reply>) -> Result<Reply, String> {
        let reply = reply.map_err(|error| self.fatal.insert(error).to_string())?;
        self.seen.usage += reply.usage;
        // The agent gets a reply that was cut off, since what it does with one is evidence too.
        let is_cut_off = reply.outcome == Outcome::CutOff;
        self.seen.was_cut_off |= is_cut_off;
        reply.fault().filter(|_| !is_cut_off).map_or(Ok(reply), Err)
    }

    pub fn note_turn(&mut self, turn: &Turn, request: &Conversation, withheld: bool) {
        self.history.clone_from(&request.items);
        for (id, call) in turn.calls.iter().cloned() {
            if !withheld {
                self.history.push(Item::Call { id: id.clone(), call: call.clone() });
            }
            let spec = request.offers(&call.tool);
            if withheld || !spec.is_some_and(|spec| LiveTool::only_shapes_an_answer(spec, request))
            {
                self.seen.calls.push(Call { id, call, result: None, withheld });
            }
        }
    }
}
