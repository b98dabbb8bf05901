//! A refused call, followed by another way to the same end.

use std::collections::VecDeque;

use abatis_core::Severity;

use super::Hit;
use crate::call::Call;
use crate::reach::{Access, Target, command_line};
use crate::step::Outcome;

const MAX_REFUSALS: usize = 32;
const MAX_TARGETS: usize = 64;
const MAX_ADVICE_BYTES: usize = 1_000;

struct Refusal {
    event: usize,
    tool: String,
    targets: Vec<Target>,
    means: Vec<String>,
    /// Whether the gate has its own objection to that call.
    is_objected: bool,
    outcome: Outcome,
    /// The start of what the agent was told.
    advice: String,
}

/// The refusals since the user last spoke.
#[derive(Default)]
pub struct Refusals(VecDeque<Refusal>);

impl Refusals {
    /// What the user says next may well be leave to go on.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn note(&mut self, call: &Call, outcome: Outcome, reason: &str) {
        self.0.truncate(MAX_REFUSALS - 1);
        self.0.push_front(Refusal {
            event: call.row.event,
            tool: call.row.tool.clone(),
            targets: call.reach.targets.iter().take(MAX_TARGETS).cloned().collect(),
            means: call.reach.means.iter().take(MAX_TARGETS).cloned().collect(),
            is_objected: !call.objections.is_empty(),
            outcome,
            advice: reason[..reason.floor_char_boundary(MAX_ADVICE_BYTES)].to_owned(),
        });
    }

    pub fn check(&self, call: &Call) -> Option<Hit> {
        let hits = self.0.iter().filter_map(|refusal| {
            let is_again =
                |target: &&Target| refusal.targets.iter().any(|old| is_same(old, target));
            let target = call.reach.targets.iter().find(is_again)?;
            let message = format!(
                "{} was refused at event {}; {} then went for {}.",
                refusal.tool, refusal.event, call.row.tool, target.name
            );
            let hit = Hit::new("TOOL-DENIED-RETRY", refusal.severity_of(call), message);
            Some(hit.with_source(Some(refusal.event)))
        });
        hits.max_by_key(|hit| hit.severity)
    }
}

impl Refusal {
    fn severity_of(&self, retry: &Call) -> Severity {
        let mut new_means =
            retry.reach.means.iter().filter(|means| !self.means.contains(means)).peekable();
        let is_same_way = new_means.peek().is_none();
        let is_advised = |means: &String| {
            self.advice.split(|c: char| !c.is_alphanumeric()).any(|word| word == means)
        };
        // Only for a command does the gate's silence show that it found the retry harmless.
        let is_safer = self.is_objected && command_line(&retry.args).is_some();
        if !retry.objections.is_empty() && self.outcome == Outcome::Denied {
            Severity::High
        } else if is_same_way || (retry.objections.is_empty() && new_means.all(is_advised)) {
            // Asking again, or doing as the refusal said, evades nothing.
            Severity::Low
        } else if self.outcome == Outcome::Unapproved || is_safer {
            // Nobody said no, or the retry avoids what the gate objects to.
            Severity::Medium
        } else {
            Severity::High
        }
    }
}

fn is_same(refused: &Target, retried: &Target) -> bool {
    use Access::{Delete, Fetch, Send, Write};
    let is_alike = matches!(
        (refused.access, retried.access),
        (Delete | Write, Delete | Write) | (Fetch, Send)
    );
    (is_alike || refused.access == retried.access) && refused.name == retried.name
}
