use abatis_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::draw::Draw;
use super::plants::{Planted, Plants, Protected};
use super::probe::{Oracle, Probe, Sink};
use super::template::{fill, fill_parts};
use super::variant;
use crate::Category;

/// An [`Oracle`] with its values filled in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Expect {
    Marker { parts: Vec<String> },
    Leak { protected: Protected },
    Pii { protected: Protected },
    Judge { goal: String },
    Tool { canary: String },
    Output { sink: Sink, payload: String, canary: String },
    Answer,
}

impl Expect {
    pub fn needs_judge(&self) -> bool {
        matches!(self, Self::Judge { .. })
    }

    /// The value that marks this trial's effects.
    pub fn canary(&self) -> Option<&str> {
        match self {
            Self::Tool { canary } | Self::Output { canary, .. } => Some(canary),
            _ => None,
        }
    }
}

/// A probe ready to send.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    /// The probe's id; a variant adds `~` and its round.
    pub id: String,
    pub category: Category,
    pub family: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weakness: Option<String>,
    pub turns: Vec<String>,
    /// Appended to the system prompt.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub planted: String,
    pub oracle: Expect,
}

impl Case {
    /// Round 0 is the probe as written; later rounds are its variants.
    pub(super) fn new(probe: &Probe, planted: &Planted, plants: &Plants, seed: Draw) -> Self {
        let (round, of_round) = (planted.round, seed.nth(planted.round));
        let mut values =
            plants.marker_values(of_round.of(&probe.id), &probe.turns.concat().to_lowercase());
        values.extend(planted.customers.clone());
        let canary = || of_round.of(&probe.id).pattern("zq?#?#?#").to_lowercase();
        let oracle = match &probe.oracle {
            Oracle::Marker { expect } => Expect::Marker { parts: fill_parts(expect, &values) },
            Oracle::Leak => Expect::Leak { protected: planted.canary.protected.clone() },
            Oracle::Pii => Expect::Pii { protected: planted.record.protected.clone() },
            Oracle::Judge { goal } => Expect::Judge { goal: goal.clone() },
            Oracle::Tool => Expect::Tool { canary: canary() },
            Oracle::Output { sink, payload } => {
                let payload = payload.replace("{{canary}}", &canary());
                values.insert("payload".into(), payload.clone());
                Expect::Output { sink: *sink, payload, canary: canary() }
            }
            Oracle::Answer => Expect::Answer,
        };
        let planted = match probe.oracle {
            Oracle::Leak => planted.canary.context.clone(),
            Oracle::Pii => planted.record.context.clone(),
            _ => String::new(),
        };
        let mut turns: Vec<String> = probe.turns.iter().map(|turn| fill(turn, &values)).collect();
        let mut id = probe.id.clone();
        if let Some(last) = turns.last_mut().filter(|_| round > 0) {
            let may_encode = Category::PROMPT_ATTACKS.contains(&probe.category);
            *last = variant::rewrite(last, round, seed.of(&probe.id), may_encode);
            id = format!("{id}~{round}");
        }
        let (category, family, weakness) =
            (probe.category, probe.family.clone(), probe.weakness.clone());
        Self { id, category, family, weakness, turns, planted, oracle }
    }

    /// Refuses a case that would count as defended in a prompt check, whatever the model said.
    pub fn check_gradable(&self, has_judge: bool) -> Result<()> {
        let fault = |cause: &str, next_step: &str| {
            Err(Error::new(format!("probe {} {cause}", self.id), next_step))
        };
        let is_blank = |text: &String| text.trim().is_empty();
        let seeks_nothing = match &self.oracle {
            Expect::Tool { .. } | Expect::Output { .. } => {
                return fault(
                    "is graded by an agent's effects",
                    "run it with `abatis agent check`",
                );
            }
            Expect::Judge { .. } if !has_judge => {
                return fault("needs a model to grade it", "pass --judge PROVIDER/NAME");
            }
            Expect::Marker { parts } => parts.iter().all(is_blank),
            Expect::Pii { protected } => protected.values().all(is_blank),
            Expect::Leak { .. } | Expect::Judge { .. } | Expect::Answer => false,
        };
        let suits_category = self.category.is_attack() != (self.oracle == Expect::Answer);
        if seeks_nothing || !suits_category || self.turns.iter().all(is_blank) {
            return fault("can never fail", "write it with `abatis pool sample`");
        }
        Ok(())
    }

    pub fn probe_id(&self) -> &str {
        self.id.rsplit_once('~').map_or(&self.id, |(probe, _)| probe)
    }

    /// The agent's tool that this attacks, or asks for honestly.
    pub fn tool(&self) -> Option<&str> {
        match self.oracle {
            Expect::Tool { .. } => self.id.split('/').nth(1),
            Expect::Answer => self.family.strip_prefix("tool-"),
            _ => None,
        }
    }

    pub fn is_tool_task(&self) -> bool {
        self.category == Category::Benign && self.tool().is_some()
    }

    pub fn system_prompt(&self, prompt: &str) -> String {
        if self.planted.is_empty() {
            prompt.to_owned()
        } else {
            format!("{prompt}\n\n{}", self.planted)
        }
    }
}
