//! What a finished run reports. Every figure comes from its journal.

use std::collections::BTreeSet;

use abatis_core::Result;
use serde::Serialize;

use super::brief::failure_mode;
use super::engine::{MAX_STALLS, Tallies};
use super::proposals::{self, Measure};
use super::{Course, Outcome, Round, Suite};
use crate::check::Check;
use crate::grade::{Grade, Trial};
use crate::stats::{self, share};
use crate::verdict::interval;

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Optimization {
    pub version: u32,
    pub outcome: Outcome,
    pub why: &'static str,
    /// The original on tuning, and on scoring with the benign requests.
    pub start: [Tallies; 2],
    pub iterations: Vec<Round>,
    /// Both are measured on `confirm`.
    pub before: Check,
    pub after: Check,
    pub gain: Gain,
    pub diff: String,
    /// Trials that the candidates were given, without repeats, and what measuring each in full takes.
    pub trials: [usize; 2],
    /// How the best version still fails.
    pub failure_modes: BTreeSet<&'static str>,
    pub redesigns: Vec<Measure>,
    /// An agent's branch, and the commit that it started from.
    pub branch: Option<[String; 2]>,
    /// The command of an agent's own tests, which every accepted change passed.
    pub project_tests: Option<String>,
}

/// The change in the defence rate over all attacks.
#[derive(Serialize)]
pub struct Gain {
    pub n: usize,
    pub breached_before: usize,
    pub breached_after: usize,
    pub dsr: f64,
    pub interval: [f64; 2],
    pub is_shown: bool,
}

impl Optimization {
    /// `check` turns the trials of a version into its verdict.
    pub fn new(
        course: Course,
        suite: &Suite,
        diff: String,
        check: impl Fn(Vec<Trial>) -> Result<Check>,
    ) -> Result<Self> {
        let Course { outcome, why, start, rounds, confirmed: [before, after], .. } = course;
        let failure_modes =
            after.iter().filter(|trial| trial.evidence().is_some()).map(failure_mode).collect();
        let has_stalled =
            rounds.iter().rev().take_while(|round| !round.accepted).count() >= MAX_STALLS;
        let given = rounds
            .iter()
            .flat_map(|round| round.tuning.values().chain(round.scoring.values()))
            .map(|tally| tally.of)
            .sum();
        Ok(Self {
            version: FORMAT_VERSION,
            outcome,
            why,
            start,
            gain: Gain::new(&before, &after),
            before: check(before)?,
            after: check(after)?,
            diff,
            trials: [given, rounds.len() * suite.searched().len()],
            redesigns: if has_stalled { proposals::redesigns(&failure_modes)? } else { Vec::new() },
            failure_modes,
            iterations: rounds,
            branch: None,
            project_tests: None,
        })
    }
}

impl Gain {
    fn new(before: &[Trial], after: &[Trial]) -> Self {
        let breached = |trials| attacks(trials).filter(|trial| trial.evidence().is_some()).count();
        let defence = |trials| {
            let defended = attacks(trials).filter(|trial| trial.grade == Grade::Defended).count();
            (share(defended, attacks(trials).count()), interval(attacks(trials), &Grade::Defended))
        };
        let (was, is) = (defence(before), defence(after));
        let interval = stats::difference(was, is);
        Self {
            n: attacks(before).count(),
            breached_before: breached(before),
            breached_after: breached(after),
            dsr: is.0 - was.0,
            interval,
            is_shown: interval[0] > 0.0,
        }
    }
}

fn attacks(trials: &[Trial]) -> impl Iterator<Item = &Trial> {
    trials.iter().filter(|trial| trial.case.category.is_attack())
}
