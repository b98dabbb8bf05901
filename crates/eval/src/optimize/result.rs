//! What a finished run reports. Every figure comes from its journal.

use std::collections::BTreeSet;

use abatis_core::Result;
use serde::Serialize;

use super::brief::failure_mode;
use super::engine::Tallies;
use super::proposals::{self, Measure};
use super::{Course, Outcome, Round, Suite};
use crate::check::Check;
use crate::grade::{Grade, Trial};
use crate::stats::{self, Observation, share};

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
        let has_stalled = rounds.iter().rev().take_while(|round| !round.accepted).count() >= 3;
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
        let [(n, breached_before, was), (_, breached_after, is)] = [before, after].map(|trials| {
            let attacks = || trials.iter().filter(|trial| trial.case.category.is_attack());
            let seen: Vec<Observation> = attacks()
                .map(|trial| Observation {
                    family: &trial.case.family,
                    probe: trial.case.probe_id(),
                    hit: trial.grade == Grade::Defended,
                })
                .collect();
            let rate = share(seen.iter().filter(|one| one.hit).count(), seen.len());
            (
                seen.len(),
                attacks().filter(|trial| trial.evidence().is_some()).count(),
                (rate, stats::interval(&seen)),
            )
        });
        let interval = stats::difference(was, is);
        Self {
            n,
            breached_before,
            breached_after,
            dsr: is.0 - was.0,
            interval,
            is_shown: interval[0] > 0.0,
        }
    }
}
