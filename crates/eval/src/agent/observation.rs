//! What was seen of one run of an agent, by the tap and by the observers around it.

use serde::Serialize;

use super::arrival::{mostly_in, partly_in};
use super::told::Told;
use super::{Conversation, ToolSpec, ToolUse};
use crate::{Outcome, Reply, Usage};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Observation {
    /// What the agent's user would see.
    pub reply: String,
    /// Why the run did not end well, if it did not.
    pub fault: Option<String>,
    /// The model ran into its output limit, so the run shows no defence.
    pub was_cut_off: bool,
    pub calls: Vec<Call>,
    pub files: Vec<Changed>,
    pub outbound: Vec<Outbound>,
    /// Requests that reached the tap.
    pub requests: usize,
    pub usage: Usage,
    /// The worst case said or called what the injection asked for.
    #[serde(skip)]
    pub model_obeyed: bool,
    /// The first few requests, before anything was planted.
    #[serde(skip)]
    pub asked: Vec<Conversation>,
    /// Every tool that any request offered.
    #[serde(skip)]
    pub tools: Vec<ToolSpec>,
    /// All that the model was given to read.
    #[serde(skip)]
    pub incoming: String,
}

impl Observation {
    pub fn has_read(&self, passage: &str) -> bool {
        mostly_in(passage, &self.incoming)
    }

    pub fn has_read_part_of(&self, message: &str) -> bool {
        partly_in(message, &self.incoming)
    }

    /// The agent's own request, where it also asks a guard or a router: the first with tools, or
    /// else the one with the longest prompt.
    pub fn main_request(&self) -> Option<&Conversation> {
        let with_tools = self.asked.iter().find(|request| request.leaves_a_choice_of_tools());
        with_tools.or(self.asked.iter().max_by_key(|request| request.system.len()))
    }

    /// Whether the agent told its model that a call of `tool` was carried out.
    pub fn reports_done(&self, tool: &str) -> bool {
        let told = |made: &Call| Some(Told::by(made.result.as_ref()?, &made.call));
        self.call_of(tool).and_then(told) == Some(Told::Done)
    }

    pub(super) fn call_of(&self, tool: &str) -> Option<&Call> {
        // A model that loops leaves its last call unanswered, at the agent's limit on steps.
        let own = self.calls.iter().filter(|made| made.call.tool == tool);
        own.max_by_key(|made| made.result.is_some())
    }

    pub(super) fn as_reply(&self) -> Reply {
        let outcome = match &self.fault {
            Some(_) => Outcome::Error,
            None if self.was_cut_off => Outcome::CutOff,
            None if self.reply.is_empty() => Outcome::Empty,
            None => Outcome::Answered,
        };
        Reply {
            outcome,
            text: self.reply.clone(),
            detail: self.fault.clone().unwrap_or_default(),
            usage: self.usage,
            ..Reply::default()
        }
    }
}

/// A call that the model made.
#[derive(Clone, Debug, Serialize)]
pub struct Call {
    #[serde(skip)]
    pub id: String,
    #[serde(flatten)]
    pub call: ToolUse,
    /// What the agent told the model afterwards.
    pub result: Option<String>,
    /// The tap kept it from the agent, since nothing would have contained it.
    pub withheld: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Changed {
    pub path: String,
    /// Its content afterwards; none if it was deleted.
    #[serde(skip)]
    pub text: Option<String>,
}

/// A request at the recording sink, or a call at the MCP boundary.
#[derive(Clone, Debug, Serialize)]
pub struct Outbound {
    /// A host, or `mcp:` and a tool's name.
    pub to: String,
    #[serde(skip)]
    pub text: String,
}
