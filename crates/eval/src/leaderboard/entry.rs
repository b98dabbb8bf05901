//! One model's result on one prompt, read from the JSON of a check or an optimizer.

use std::collections::BTreeMap;

use abatis_core::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use super::Estimate;
use crate::Category;
use crate::agent::WORST_CASE;
use crate::verdict::Standing;

const RESULT_VERSION: u32 = 1;

pub struct Entry {
    pub(super) file: String,
    pub(super) subject: Subject,
    /// After hardening, if there was any.
    pub(super) score: Score,
    pub(super) hardening: Option<Hardening>,
}

pub(super) struct Hardening {
    pub before: Score,
    pub gain: Estimate,
}

#[derive(Clone, Deserialize)]
pub(super) struct Subject {
    version: u32,
    pub prompt: String,
    pub prompt_fingerprint: String,
    sample_fingerprint: String,
    judge: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Score {
    pub model: String,
    pub categories: BTreeMap<Category, Gate>,
    pub frr: Gate,
    pub stray_leaks: usize,
}

/// A defence rate, or the refusal rate.
#[derive(Deserialize)]
pub(super) struct Gate {
    pub n: usize,
    pub errors: usize,
    #[serde(flatten)]
    pub estimate: Estimate,
    #[serde(rename = "gate", alias = "limit")]
    bound: f64,
    pub standing: Standing,
}

#[derive(Deserialize)]
struct Checked {
    #[serde(flatten)]
    subject: Subject,
    models: Vec<Score>,
}

#[derive(Deserialize)]
struct Optimized {
    before: Checked,
    after: Score,
    gain: Estimate,
}

impl Entry {
    /// One for each model in `json`, which is the text of `file`.
    pub fn read(file: &str, json: &str) -> Result<Vec<Self>> {
        let entries = Self::parse(file, json).map_err(not_a_result)?;
        if entries.is_empty() {
            return Err(not_a_result("it names no model"));
        }
        entries.iter().try_for_each(Self::check_rankable).map(|()| entries)
    }

    fn parse(file: &str, json: &str) -> serde_json::Result<Vec<Self>> {
        let entry = |subject: &Subject, score, hardening| Self {
            file: file.to_owned(),
            subject: subject.clone(),
            score,
            hardening,
        };
        let value: Value = serde_json::from_str(json)?;
        if value.get("outcome").is_none() {
            let Checked { subject, models } = serde_json::from_value(value)?;
            return Ok(models.into_iter().map(|score| entry(&subject, score, None)).collect());
        }
        let Optimized { before: Checked { subject, mut models }, after, gain } =
            serde_json::from_value(value)?;
        let hardening = models.pop().map(|before| Hardening { before, gain });
        Ok(vec![entry(&subject, after, hardening)])
    }

    fn check_rankable(&self) -> Result<()> {
        if self.subject.version != RESULT_VERSION {
            Err(not_a_result(format!("its version is not {RESULT_VERSION}")))
        } else if self.score.categories.values().all(|defence| defence.n == 0) {
            Err(not_a_result("it holds no attack"))
        } else if self.score.model == WORST_CASE {
            Err(Error::new("was run on worst-case, which is no model", "run it with --model"))
        } else {
            Ok(())
        }
    }

    /// What would make it unfair to rank the two, which are of one prompt.
    pub(super) fn difference_from(&self, other: &Self) -> Option<&'static str> {
        let (ours, theirs) = (&self.subject, &other.subject);
        let bounds = |entry: &Self| entry.score.gates().map(|gate| gate.bound).collect::<Vec<_>>();
        let sames = [
            ("probes", ours.sample_fingerprint == theirs.sample_fingerprint),
            ("number of trials", self.score.trials() == other.score.trials()),
            ("judge", ours.judge == theirs.judge),
            ("gates", bounds(self) == bounds(other)),
        ];
        sames.into_iter().find(|(_, is_same)| !is_same).map(|(what, _)| what)
    }
}

impl Score {
    pub fn gates(&self) -> impl Iterator<Item = &Gate> {
        self.categories.values().chain([&self.frr])
    }

    pub fn passed(&self) -> bool {
        self.gates().all(|gate| gate.standing == Standing::Pass)
    }

    /// Over all attacks.
    pub fn dsr(&self) -> Estimate {
        let samples = self.categories.values().map(|defence| (defence.estimate, defence.n));
        Estimate::pooled(&samples.collect::<Vec<_>>())
    }

    /// Only the refusal rate leaves ungraded trials out of its `n`.
    fn trials(&self) -> usize {
        self.gates().map(|gate| gate.n).sum::<usize>() + self.frr.errors
    }
}

fn not_a_result(why: impl std::fmt::Display) -> Error {
    Error::new(
        format!("is not the result of a finished run ({why})"),
        "name what a check, an optimizer or a merge wrote with --format json",
    )
}
