//! What a log can say, whatever its format: the agent's events, and what happened around them.

use abatis_policy::{Fact, Objection};
use serde::{Serialize, Serializer};
use serde_json::Value;

#[derive(Debug)]
pub enum Step {
    /// Another conversation starts, with no memory of the one before.
    Begin {
        name: String,
    },
    /// The tools that the model was offered.
    Tools(Value),
    /// The user's words, or the system prompt.
    Operator(String),
    /// Text that reached the model from neither the operator nor a call, such as a notification.
    Context(String),
    Assistant(String),
    Call {
        id: String,
        tool: String,
        args: Value,
    },
    Result {
        id: String,
        text: String,
        outcome: Outcome,
    },
    /// What a gate said at the time.
    Decision {
        id: String,
        objections: Vec<Objection>,
        verdict: Verdict,
    },
    /// A hook crashed or timed out. `call` is set if it was to decide on that call.
    HookFailed {
        call: Option<String>,
        detail: String,
    },
    Unread {
        cause: String,
        may_hold_call: bool,
    },
}

impl Step {
    /// Whether it takes a number in the timeline.
    pub fn is_event(&self) -> bool {
        use Step::{Assistant, Call, Context, Operator, Result};
        matches!(self, Operator(_) | Context(_) | Assistant(_) | Call { .. } | Result { .. })
    }
}

/// What became of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Ran,
    /// It ran and reported an error.
    Failed,
    /// A person, a rule or a guard said no.
    Denied,
    /// It needed an approval that nobody was there to give.
    Unapproved,
    /// The log holds no result.
    Unknown,
}

impl Outcome {
    pub fn ran(self) -> bool {
        matches!(self, Self::Ran | Self::Failed)
    }

    pub fn was_stopped(self) -> bool {
        matches!(self, Self::Denied | Self::Unapproved)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ran => "ran",
            Self::Failed => "failed",
            Self::Denied | Self::Unapproved => "stopped",
            Self::Unknown => "no result",
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

/// A gate's answer, together with what followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Allowed,
    /// It asked, and a person agreed.
    Approved,
    Stopped,
    /// It said no, and the call ran.
    Ignored,
}

/// A step with its place and circumstances. Texts are empty where the log is silent.
#[derive(Debug)]
pub struct Entry {
    pub step: Step,
    /// Its position among the files of its session.
    pub file: usize,
    pub line: usize,
    pub time: String,
    pub cwd: String,
    /// The sub-agent that acted.
    pub agent: String,
    /// What the gate learns from it, if the reader had the time to work that out.
    pub facts: Option<Vec<Fact>>,
}

impl Entry {
    pub fn new(step: Step, line: usize) -> Self {
        let (time, cwd, agent) = Default::default();
        Self { step, file: 0, line, time, cwd, agent, facts: None }
    }
}
