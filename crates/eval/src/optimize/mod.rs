//! The acceptance engine behind both optimizers. Anything may propose; only measurement accepts.

pub mod brief;
mod contest;
mod engine;
mod evidence;
mod meter;
pub mod overlap;
pub mod proposals;
pub mod result;
pub mod rules;
pub mod screen;
#[cfg(test)]
mod simulation;

use abatis_core::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use contest::{Ground, Rejection};
pub use engine::{Course, Engine, Outcome, Round};

use crate::Category;
use crate::grade::Trial;
use crate::pool::Case;

/// A prompt or an agent, in any of its versions.
pub trait Target {
    /// A trial for each case, in order. Each `repeat` of a case is a run of its own.
    fn measure(&mut self, version: &str, cases: &[&Case], repeat: usize) -> Result<Vec<Trial>>;

    /// As [`Target::measure`], for two versions. A target that can, runs them side by side.
    fn measure_both(&mut self, batches: [Batch; 2], repeat: usize) -> Result<[Vec<Trial>; 2]> {
        let [first, second] = batches;
        Ok([
            self.measure(first.version, first.cases, repeat)?,
            self.measure(second.version, second.cases, repeat)?,
        ])
    }

    fn propose(&mut self, brief: &brief::Brief) -> Result<Proposal>;

    /// Takes a rejected change back. After an interruption it may be asked again.
    fn undo(&mut self, _round: usize) -> Result<()> {
        Ok(())
    }

    /// Whether a case always ends the same way, so that nothing needs repeating.
    fn is_exact(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub version: &'a str,
    pub cases: &'a [&'a Case],
}

/// What a run has done so far, kept so that it can be taken up again.
pub trait Journal {
    fn entry(&self, key: &str) -> Option<Value>;
    fn enter(&self, key: &str, value: Value) -> Result<()>;
}

impl dyn Journal + '_ {
    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_value(self.entry(key)?).ok()
    }

    pub fn note(&self, key: &str, value: &impl Serialize) -> Result<()> {
        self.enter(key, serde_json::json!(value))
    }

    /// The value that `key` was first given.
    pub fn once<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.recall(key)
            .map_or_else(|| make().and_then(|value| self.note(key, &value).map(|()| value)), Ok)
    }
}

pub enum Proposal {
    Made(Candidate),
    /// A sub-agent has the brief, and the run goes on once it has answered.
    Awaited,
    NoneLeft,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Candidate {
    /// The rules added to a prompt, or an agent's commit.
    pub version: String,
    pub title: String,
    pub layer: Option<proposals::Layer>,
    /// The categories that it is meant to change. With none named, all are measured in full.
    pub affected: Vec<Category>,
    /// What its owner must do or give up, in the editor's words.
    pub cost: String,
    /// Why it is rejected unmeasured.
    pub veto: Option<String>,
}

pub struct Suite {
    pub tuning: Vec<Case>,
    pub scoring: Vec<Case>,
    pub benign: Vec<Case>,
    /// Attacks and benign requests for the figure that is reported.
    pub confirm: Vec<Case>,
}

impl Suite {
    /// What measuring one candidate in full would take.
    fn searched(&self) -> Vec<&Case> {
        self.tuning.iter().chain(&self.scoring).chain(&self.benign).collect()
    }
}
