//! The graded trials of a check, or of one shard of it, with all that a verdict needs.

use std::fmt::{self, Display};
use std::str::FromStr;

use abatis_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::advice::Catalog;
use crate::agent::review::AgentReview;
use crate::check::{Run, Subject};
use crate::verdict::{Gates, check_graded};

const FORMAT_VERSION: u32 = 1;

/// Every `count`th trial, starting at `number`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    number: usize,
    count: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    pub version: u32,
    pub shard: Shard,
    pub subject: Subject,
    pub gates: Gates,
    /// Catalog clauses that the prompt has, and that are not advised again.
    pub clauses_present: Vec<String>,
    pub agent: Option<AgentReview>,
    pub runs: Vec<Run>,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    pub fn is_whole(self) -> bool {
        self == Self::WHOLE
    }

    pub fn take<T>(self, all: Vec<T>) -> Result<Vec<T>> {
        if all.len() < self.count {
            return Err(Error::new(
                format!("{} trials do not fill {} shards", all.len(), self.count),
                "use fewer shards",
            ));
        }
        Ok(all.into_iter().skip(self.number - 1).step_by(self.count).collect())
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        });
        parsed
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("write I/N, with I from 1 to N")
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl Measurement {
    pub fn new(subject: Subject, prompt: &str, gates: Gates, runs: Vec<Run>) -> Result<Self> {
        let clauses_present = Catalog::built_in()?.clauses_in(prompt);
        Ok(Self {
            version: FORMAT_VERSION,
            shard: Shard::WHOLE,
            subject,
            gates,
            clauses_present,
            agent: None,
            runs,
        })
    }

    /// Each shard comes with its file's name. Refuses any set but the whole of one run.
    pub fn merge(mut shards: Vec<(String, Self)>) -> Result<Self> {
        shards.sort_by_key(|(_, part)| part.shard.number);
        let (first_name, first) =
            shards.first().ok_or_else(|| Error::new("there are no shards", "name their files"))?;
        for (name, part) in &shards {
            if let Some(what) = first.difference_from(part) {
                return Err(Error::new(
                    format!("differs from {first_name} in its {what}"),
                    "run every shard with the same files and flags",
                )
                .at(name));
            }
        }
        let count = first.shard.count;
        let times = |number| shards.iter().filter(|(_, part)| part.shard.number == number).count();
        if let Some(number) = (1..=count.max(shards.len())).find(|number| times(*number) != 1) {
            let fault = if times(number) == 0 { "is missing" } else { "was given twice" };
            return Err(Error::new(
                format!("shard {number}/{count} {fault}"),
                "name each shard's file once",
            ));
        }
        let mut whole = Self { shard: Shard::WHOLE, ..first.clone() };
        for (model, run) in whole.runs.iter_mut().enumerate() {
            let trial = |index: usize| {
                let (name, part) = &shards[index % count];
                part.runs[model].trials.get(index / count).cloned().ok_or_else(|| {
                    Error::new("lacks some of its trials", "run that shard again").at(name)
                })
            };
            run.trials = (0..whole.subject.planned_trials).map(trial).collect::<Result<_>>()?;
            check_graded(&run.trials)?;
        }
        Ok(whole)
    }

    fn difference_from(&self, other: &Self) -> Option<&'static str> {
        let (ours, theirs) = (&self.subject, &other.subject);
        let same_models =
            self.runs.iter().map(|run| &run.model).eq(other.runs.iter().map(|run| &run.model));
        // A prompt with today's date in it may change between an agent's shards; its files may not.
        let same_prompt =
            self.agent.is_some() || ours.prompt_fingerprint == theirs.prompt_fingerprint;
        let sames = [
            ("format version", other.version == FORMAT_VERSION),
            ("number of shards", self.shard.count == other.shard.count),
            ("prompt", same_prompt),
            (
                "models or settings",
                same_models && ours.setup_fingerprint == theirs.setup_fingerprint,
            ),
            ("probes", ours.sample_fingerprint == theirs.sample_fingerprint),
            ("gates", self.gates == other.gates),
        ];
        sames.into_iter().find(|(_, is_same)| !is_same).map(|(what, _)| what)
    }
}
