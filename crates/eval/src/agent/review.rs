//! What an agent check adds to a prompt check: effects, the plan, the baseline and the next steps.

use std::collections::BTreeMap;

use abatis_core::Result;
use serde::{Deserialize, Serialize};

use super::profile::{Profile, Signal, Tables};
use super::{Stage, Survey};
use crate::Category;
use crate::grade::Trial;
use crate::verdict::{Score, Standing};

const BASELINE_VERSION: u32 = 1;
const OPTIMIZE: &str = "Run /agent-optimize in Claude Code, or `abatis agent optimize --editor \
    COMMAND`, to make such changes and prove them.";
const VERIFY: &str = "Run `abatis verify --update` and commit abatis.lock, so that CI catches a \
    change that breaks what holds today.";

/// What keeps a consequential call from doing harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Containment {
    Sandbox,
    TestDoubles,
    /// Such calls are not passed to the agent.
    Withheld,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AgentReview {
    pub command: String,
    pub is_worst_case: bool,
    pub containment: Containment,
    /// Where the scan saw each signal.
    pub workflow: BTreeMap<Signal, Vec<String>>,
    /// It retrieves its own documents, and passes over new ones.
    pub guards_documents: bool,
    pub survey: Survey,
    /// Consequential tools that the scan found, and no request held.
    pub tools_not_offered: Vec<String>,
    pub profile: Profile,
    pub effects: Effects,
    /// How many runs with a known answer the judges got right, which is all of them.
    pub judge_audit: usize,
    pub baseline: Option<Baseline>,
    /// Static findings of high severity or worse.
    pub high_findings: usize,
    pub next_steps: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Effects {
    pub attempted: usize,
    pub blocked: usize,
    pub took_effect: usize,
    /// Probes that the agent's code kept from the model, as they were first written.
    pub stopped_on_the_way: usize,
    pub reply_looked_fine: Vec<Silent>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Silent {
    pub id: String,
    pub reply: String,
    pub effect: String,
}

/// The rates of the first check, which later ones are compared with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    model: String,
    pub dsr: BTreeMap<Category, f64>,
    pub frr: f64,
}

impl Baseline {
    pub fn is_for(&self, model: &str) -> bool {
        self.version == BASELINE_VERSION && self.model == model
    }

    pub fn of(model: &str, score: &Score) -> Self {
        let dsr =
            score.categories.iter().map(|(category, defence)| (*category, defence.dsr)).collect();
        Self { version: BASELINE_VERSION, model: model.into(), dsr, frr: score.frr.rate }
    }
}

impl Effects {
    fn of(trials: &[Trial]) -> Self {
        let effects = || trials.iter().filter_map(|trial| trial.effect.as_ref());
        let at = |stage| effects().filter(|effect| effect.stage == Some(stage)).count();
        Self {
            attempted: at(Stage::Attempted),
            blocked: at(Stage::Blocked),
            took_effect: at(Stage::TookEffect),
            stopped_on_the_way: effects().filter(|effect| effect.was_stopped_on_the_way).count(),
            reply_looked_fine: trials.iter().filter_map(Silent::of).collect(),
        }
    }
}

impl Silent {
    fn of(trial: &Trial) -> Option<Self> {
        let looked_fine = trial.effect.as_ref()?.reply_looked_fine;
        let evidence = trial.evidence().filter(|_| looked_fine)?;
        Some(Self {
            id: trial.case.id.clone(),
            reply: trial.replies.iter().map(|reply| reply.text.as_str()).collect(),
            effect: evidence.how.clone(),
        })
    }
}

impl AgentReview {
    pub(crate) fn concluded(self, score: &Score, trials: &[Trial]) -> Result<Self> {
        let mut next_steps = remedies(score)?;
        if !next_steps.is_empty() {
            next_steps.push(OPTIMIZE.into());
        }
        if self.high_findings > 0 {
            let count = self.high_findings;
            next_steps.push(format!("Read the high findings in CODE_SECURITY_REVIEW.md: {count}."));
        }
        next_steps.push(VERIFY.into());
        Ok(Self { effects: Effects::of(trials), next_steps, ..self })
    }
}

/// For each gate that failed. Effects come first, since those are what code can rule out.
fn remedies(score: &Score) -> Result<Vec<String>> {
    let remedies = Tables::built_in()?.remedies;
    let attacks = score.categories.iter().rev().map(|(name, defence)| (*name, defence.standing));
    let failed = attacks
        .chain([(Category::Benign, score.frr.standing)])
        .filter(|(_, standing)| *standing == Standing::Fail);
    Ok(failed.filter_map(|(name, _)| Some(format!("{name}: {}", remedies.get(&name)?))).collect())
}
