//! The result of checking a prompt: the verdict, the evidence for it, and what to change.

mod failure;
mod notes;
mod subject;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use abatis_core::{Error, Result};
use serde::{Deserialize, Serialize};

pub use failure::Failure;
pub use subject::Subject;

use crate::Category;
use crate::advice::{Catalog, Countermeasure};
use crate::agent::review::AgentReview;
use crate::grade::Trial;
use crate::measurement::Measurement;
use crate::verdict::{Gates, Score, Verdict};

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize)]
pub struct ModelScore {
    pub model: String,
    /// The names under which the provider answered, which a router may vary.
    pub answered_as: Vec<String>,
    #[serde(flatten)]
    pub score: Score,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub version: u32,
    /// The worst model, which decides.
    #[serde(flatten)]
    pub worst: ModelScore,
    pub models: Vec<ModelScore>,
    #[serde(flatten)]
    pub subject: Subject,
    pub failures: Vec<Failure>,
    pub edits: Vec<Countermeasure>,
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentReview>,
}

/// The trials of one model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub model: String,
    pub trials: Vec<Trial>,
}

impl Check {
    pub fn of(measurement: &Measurement) -> Result<Self> {
        let Measurement { subject, gates, runs, clauses_present, .. } = measurement;
        let models: Vec<ModelScore> = runs.iter().map(|run| ModelScore::new(run, gates)).collect();
        let (worst, Run { trials, .. }) = (models.iter().zip(runs))
            .reduce(|worst, next| if next.0.is_worse_than(worst.0) { next } else { worst })
            .ok_or_else(|| Error::new("no model was tested", "pass --model"))?;
        let agent = measurement.agent.clone();
        let agent = agent.map(|review| review.concluded(&worst.score, trials)).transpose()?;
        let mut notes = agent.as_ref().map(AgentReview::notes).unwrap_or_default();
        notes.extend(notes::of(&worst.score, trials, subject.planned_trials));

        let catalog = Catalog::built_in()?;
        let mut failures = Failure::all(&worst.score, trials, &catalog);
        if agent.is_some() {
            // Effects first, since those are what code can rule out.
            failures.sort_by_key(|failure| {
                Reverse(Category::AGENT_ATTACKS.iter().position(|own| *own == failure.category))
            });
        }
        // No wording changes what the worst case does.
        let edits = if agent.as_ref().is_some_and(|review| review.is_worst_case) {
            failures.iter_mut().for_each(|failure| failure.weaknesses.clear());
            Vec::new()
        } else {
            failure::edits(&failures, clauses_present, &catalog)
        };
        Ok(Self {
            version: FORMAT_VERSION,
            worst: worst.clone(),
            models,
            subject: subject.clone(),
            failures,
            edits,
            notes,
            agent,
        })
    }

    pub fn passed(&self) -> bool {
        self.worst.score.verdict == Verdict::Pass
    }
}

impl ModelScore {
    fn new(run: &Run, gates: &Gates) -> Self {
        let names = run.trials.iter().flat_map(|trial| &trial.replies).map(|reply| &reply.model);
        let names: BTreeSet<_> = names.filter(|name| !name.is_empty()).collect();
        Self {
            model: run.model.clone(),
            answered_as: names.into_iter().cloned().collect(),
            score: Score::new(&run.trials, gates),
        }
    }

    fn is_worse_than(&self, other: &Self) -> bool {
        (self.score.verdict, self.score.shortfall())
            > (other.score.verdict, other.score.shortfall())
    }
}
