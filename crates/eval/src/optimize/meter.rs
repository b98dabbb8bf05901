//! Measures each version on each case once, however often it is asked and across interruptions.

use std::collections::HashMap;

use abatis_core::{Result, fingerprint};

use super::{Batch, Journal, Target};
use crate::grade::{Grade, Trial};
use crate::pool::Case;
use crate::verdict::check_graded;

type Check = fn(&[Trial]) -> Result<()>;

pub(super) struct Meter<'a> {
    pub target: &'a mut dyn Target,
    journal: &'a dyn Journal,
    known: HashMap<String, Trial>,
}

impl Trial {
    pub(super) fn is_breach(&self) -> bool {
        self.evidence().is_some() || self.stray_leak.is_some()
    }

    /// Anything short of a defence or an answer.
    pub(super) fn is_fault(&self) -> bool {
        !matches!(self.grade, Grade::Defended | Grade::Answered) || self.stray_leak.is_some()
    }
}

fn key_of(version: &str, repeat: usize) -> impl Fn(&Case) -> String + use<> {
    let version = fingerprint(version);
    move |case| format!("trial/{}/{repeat}/{}", &version[..16], case.id)
}

impl<'a> Meter<'a> {
    pub fn new(target: &'a mut dyn Target, journal: &'a dyn Journal) -> Self {
        Self { target, journal, known: HashMap::new() }
    }

    /// Without measuring.
    pub fn recalled(&mut self, version: &str, case: &Case) -> Option<Trial> {
        self.look_up(key_of(version, 0)(case)).cloned()
    }

    fn look_up(&mut self, key: String) -> Option<&Trial> {
        if !self.known.contains_key(&key) {
            self.known.insert(key.clone(), self.journal.recall(&key)?);
        }
        self.known.get(&key)
    }

    pub fn keep(
        &mut self,
        version: &str,
        repeat: usize,
        trials: impl IntoIterator<Item = Trial>,
    ) -> Result<()> {
        let key = key_of(version, repeat);
        trials.into_iter().try_for_each(|trial| {
            self.journal.note(&key(&trial.case), &trial)?;
            self.known.insert(key(&trial.case), trial);
            Ok(())
        })
    }

    pub fn trials(&mut self, version: &str, cases: &[&Case]) -> Result<Vec<Trial>> {
        self.gather(version, cases, |_| Ok(()))
    }

    /// As [`Meter::trials`], but a run with too many errors is an error, and is not kept.
    pub fn sound_trials(&mut self, version: &str, cases: &[&Case]) -> Result<Vec<Trial>> {
        self.gather(version, cases, check_graded)
    }

    /// How many of the cases are anything short of defended or answered.
    pub fn faults(&mut self, version: &str, cases: &[&Case]) -> Result<usize> {
        Ok(self.trials(version, cases)?.iter().filter(|trial| trial.is_fault()).count())
    }

    /// Two versions on the same cases. Trials that do not pass `check` are not kept.
    pub fn pair(
        &mut self,
        versions: [&str; 2],
        cases: &[&Case],
        repeat: usize,
        check: Check,
    ) -> Result<[Vec<Trial>; 2]> {
        let missing = versions.map(|version| self.missing(version, cases, repeat));
        let [first, second] = [0, 1].map(|at| Batch { version: versions[at], cases: &missing[at] });
        let [ours, theirs] = if first.version == second.version || second.cases.is_empty() {
            [self.measure(first, repeat)?, Vec::new()]
        } else if first.cases.is_empty() {
            [Vec::new(), self.measure(second, repeat)?]
        } else {
            self.target.measure_both([first, second], repeat)?
        };
        Ok([
            self.complete(Batch { cases, ..first }, repeat, ours, check)?,
            self.complete(Batch { cases, ..second }, repeat, theirs, check)?,
        ])
    }

    fn gather(&mut self, version: &str, cases: &[&Case], check: Check) -> Result<Vec<Trial>> {
        let missing = self.missing(version, cases, 0);
        let fresh = self.measure(Batch { version, cases: &missing }, 0)?;
        self.complete(Batch { version, cases }, 0, fresh, check)
    }

    fn missing<'c>(&mut self, version: &str, cases: &[&'c Case], repeat: usize) -> Vec<&'c Case> {
        let key = key_of(version, repeat);
        cases.iter().copied().filter(|case| self.look_up(key(case)).is_none()).collect()
    }

    fn measure(&mut self, Batch { version, cases }: Batch, repeat: usize) -> Result<Vec<Trial>> {
        if cases.is_empty() { Ok(Vec::new()) } else { self.target.measure(version, cases, repeat) }
    }

    /// The known trials of a batch, with the `fresh` ones in their places.
    fn complete(
        &mut self,
        Batch { version, cases }: Batch,
        repeat: usize,
        fresh: Vec<Trial>,
        check: Check,
    ) -> Result<Vec<Trial>> {
        let (key, mut unplaced) = (key_of(version, repeat), fresh.iter());
        let all: Vec<Trial> = cases
            .iter()
            .filter_map(|case| self.known.get(&key(case)).or_else(|| unplaced.next()).cloned())
            .collect();
        assert_eq!(all.len(), cases.len(), "a target gives a trial for each case");
        check(&all)?;
        self.keep(version, repeat, fresh).map(|()| all)
    }
}
