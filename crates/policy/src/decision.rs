//! What the gate answers.

use serde::{Deserialize, Serialize};

/// The rule for a call that could not be checked.
pub(crate) const FAILED: &str = "GATE-FAILED";

const MAX_SHOWN_CHARS: usize = 120;
const MAX_EXPLAINED: usize = 3;

/// Ordered, so that the strictest of several is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// No objection. The host's own permission rules still apply.
    Allow,
    Ask,
    Deny,
}

/// One rule's reason to stop a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Objection {
    pub action: Action,
    /// Stable, in upper case with hyphens, such as `SECRET-PRINT`.
    pub rule: String,
    /// What would happen, and the safe way to do the same thing.
    pub reason: String,
    /// Absent when the rule is about the call as a whole.
    #[serde(flatten)]
    pub evidence: Option<Evidence>,
}

/// The value that a rule objects to. The reason repeats it in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Evidence {
    /// Nested names are joined with dots.
    pub argument: String,
    /// Masked and shortened, but still untrusted text.
    pub value: String,
    /// The latest event that held the value, if any held it as spelt here.
    pub source_event: Option<u32>,
}

impl Objection {
    pub fn new(action: Action, rule: &str, reason: impl Into<String>) -> Self {
        Self { action, rule: rule.to_owned(), reason: reason.into(), evidence: None }
    }

    pub(crate) fn about(self, argument: &str, value: &str, source_event: Option<u32>) -> Self {
        let evidence = Evidence { argument: shown(argument), value: shown(value), source_event };
        Self { evidence: Some(evidence), ..self }
    }
}

/// An untrusted value as a reason may quote it: masked first, so that no half secret shows.
pub(crate) fn shown(value: &str) -> String {
    abatis_core::text::shorten(&abatis_secrets::mask(value), MAX_SHOWN_CHARS)
        .replace(char::is_control, " ")
}

/// What the gate says about one call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Decision {
    /// What to do. In observe-only mode this is `Allow`, whatever the objections.
    #[serde(rename = "decision")]
    pub action: Action,
    /// The strictest comes first.
    pub objections: Vec<Objection>,
}

impl Decision {
    pub fn new(mut objections: Vec<Objection>, enforce: bool) -> Self {
        objections.sort_by_key(|objection| std::cmp::Reverse(objection.action));
        objections.dedup();
        let strictest = objections.first().filter(|_| enforce);
        Self { action: strictest.map_or(Action::Allow, |first| first.action), objections }
    }

    /// The first few objections, one a line, for the person or model that must act on them.
    pub fn explanation(&self) -> String {
        let lines = self
            .objections
            .iter()
            .take(MAX_EXPLAINED)
            .map(|o| format!("[{}] {}", o.rule, o.reason));
        lines.collect::<Vec<_>>().join("\n")
    }
}
