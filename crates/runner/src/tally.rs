//! The running counts that can end a run early.

use std::collections::BTreeMap;

use abatis_core::Result;
use abatis_eval::Category;
use abatis_eval::grade::Trial;
use abatis_eval::pool::Case;
use abatis_eval::verdict::{Gates, MAX_UNGRADED, check_graded};

/// A run whose first trials all fail is not left to fail on.
const HOPELESS_START: usize = 12;

#[derive(Clone, Copy)]
pub enum Stop<'a> {
    /// The caller judges the quality of the run.
    Never,
    /// With an error, once too many trials have failed.
    WhenHopeless,
    /// That, or as soon as a gate is lost.
    AtLostGate(&'a Gates),
}

pub(crate) struct Tally<'a> {
    stop: Stop<'a>,
    planned: BTreeMap<Category, usize>,
    faults: BTreeMap<Category, usize>,
    ended: usize,
    failed: usize,
    lost_a_gate: bool,
}

impl<'a> Tally<'a> {
    pub fn new<'c>(cases: impl IntoIterator<Item = &'c Case>, stop: Stop<'a>) -> Self {
        let mut planned = BTreeMap::new();
        cases.into_iter().for_each(|case| *planned.entry(case.category).or_default() += 1);
        Self { stop, planned, faults: BTreeMap::new(), ended: 0, failed: 0, lost_a_gate: false }
    }

    pub fn add(&mut self, trial: &Trial) {
        let category = trial.case.category;
        let faults = self.faults.entry(category).or_default();
        *faults += usize::from(trial.is_lost());
        self.ended += 1;
        self.failed += usize::from(trial.why_failed().is_some());
        if let Stop::AtLostGate(gates) = self.stop {
            self.lost_a_gate |= gates.is_lost(category, *faults, self.planned[&category]);
        }
    }

    pub fn is_over(&self) -> bool {
        let planned: usize = self.planned.values().sum();
        let is_hopeless = self.failed as f64 > MAX_UNGRADED * planned as f64
            || self.failed == self.ended && self.ended >= HOPELESS_START;
        self.lost_a_gate || is_hopeless && !matches!(self.stop, Stop::Never)
    }

    /// The trials, unless too few of them could be graded.
    pub fn accept(&self, trials: Vec<Trial>) -> Result<Vec<Trial>> {
        if !self.lost_a_gate && !matches!(self.stop, Stop::Never) {
            check_graded(&trials)?;
        }
        Ok(trials)
    }
}
