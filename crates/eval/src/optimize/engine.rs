//! The rounds of a run, from the baseline to the one measurement on `confirm`.

use std::collections::BTreeMap;

use abatis_core::Result;
use serde::{Deserialize, Serialize};

use super::brief::{Brief, Purpose};
use super::contest::Contest;
use super::meter::Meter;
use super::{Candidate, Ground, Journal, Proposal, Rejection, Suite, Target};
use crate::Category;
use crate::agent::lock::Held;
use crate::grade::Trial;
use crate::pool::Case;
use crate::verdict::{Gates, Score, Verdict, check_graded};

pub(super) const MAX_STALLS: usize = 3;
/// So that small drifts, which a quick check lets by, do not add up.
const FULL_CHECK_EVERY: usize = 3;
/// Past every repeat of the search, so that a case that both have is run anew.
const CONFIRMING: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Outcome {
    /// Every gate holds on tuning and scoring.
    Converged,
    Stop,
    /// It stalled, with gains to be had only by refusing more.
    Redesign,
}

/// How many trials held, by category.
pub type Tallies = BTreeMap<Category, Held>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    /// 0 is the batch of mechanical fixes.
    pub number: usize,
    pub accepted: bool,
    #[serde(flatten)]
    pub candidate: Candidate,
    pub rejection: Option<Rejection>,
    pub is_quick: bool,
    /// Only what was measured before the decision.
    pub tuning: Tallies,
    /// With the benign requests.
    pub scoring: Tallies,
    /// The run had been interrupted, and was taken up here.
    pub resumed: bool,
}

pub struct Course {
    pub outcome: Outcome,
    pub why: &'static str,
    pub start: [Tallies; 2],
    pub rounds: Vec<Round>,
    pub best: String,
    /// The original and the best version on `confirm`.
    pub confirmed: [Vec<Trial>; 2],
}

pub struct Engine<'a> {
    pub suite: &'a Suite,
    pub gates: &'a Gates,
    pub journal: &'a dyn Journal,
    pub original: String,
    /// From the last check of this same version.
    pub checked: Vec<Trial>,
    pub max_rounds: usize,
    pub starts_with_fixes: bool,
    pub on_round: &'a dyn Fn(&Round),
}

/// The rounds so far.
struct Search {
    rounds: Vec<Round>,
    /// The original, then each accepted version.
    line: Vec<String>,
    /// Holds until the first round that is played after an interruption.
    is_resumed: bool,
}

enum Step {
    Played,
    Ended(Outcome, &'static str),
    Awaited,
}

impl Search {
    fn add(&mut self, round: Round) -> Step {
        self.line.extend(round.accepted.then(|| round.candidate.version.clone()));
        self.rounds.push(round);
        Step::Played
    }

    fn best(&self) -> &str {
        &self.line[self.line.len() - 1]
    }

    /// The rejected rounds since the last accepted one. Mechanical fixes are no stall.
    fn stalled(&self) -> impl Iterator<Item = &Round> {
        self.rounds.iter().rev().take_while(|round| !round.accepted && round.number > 0)
    }

    /// Each case's trial on the latest accepted version that was measured on it.
    fn latest(&self, meter: &mut Meter, cases: &[Case]) -> Vec<Trial> {
        let trial = |case| self.line.iter().rev().find_map(|version| meter.recalled(version, case));
        cases.iter().filter_map(trial).collect()
    }

    fn ending_of_stall(&self) -> Step {
        let mut rejections = self.stalled().filter_map(|round| round.rejection.as_ref());
        if rejections.any(|rejection| rejection.ground == Ground::Refusals) {
            let why = "three rounds stalled, and what gained did so by refusing real users";
            Step::Ended(Outcome::Redesign, why)
        } else {
            Step::Ended(Outcome::Stop, "three rounds in a row were rejected")
        }
    }
}

impl Engine<'_> {
    /// Nothing while a proposal is awaited.
    pub fn run(&self, target: &mut dyn Target) -> Result<Option<Course>> {
        let is_resumed = self.journal.entry("started").is_some();
        let meter = &mut Meter::new(target, self.journal);
        if !is_resumed {
            self.start_from_check(meter)?;
        }
        meter.sound_trials(&self.original, &self.suite.searched())?;
        let start = self.tallies(meter, &self.original);

        let mut search =
            Search { rounds: Vec::new(), line: vec![self.original.clone()], is_resumed };
        let (outcome, why) = loop {
            match self.step(meter, &mut search)? {
                Step::Played => {}
                Step::Ended(outcome, why) => break (outcome, why),
                Step::Awaited => return Ok(None),
            }
        };
        let (best, confirm) = (search.best().to_owned(), Vec::from_iter(&self.suite.confirm));
        let confirmed = meter.pair([&self.original, &best], &confirm, CONFIRMING, check_graded)?;
        Ok(Some(Course { outcome, why, start, rounds: search.rounds, best, confirmed }))
    }

    fn start_from_check(&self, meter: &mut Meter) -> Result<()> {
        let searched = self.suite.searched();
        let is_usable = |trial: &&Trial| {
            trial.replies.iter().all(|reply| reply.fault().is_none())
                && searched.contains(&&trial.case)
        };
        meter.keep(&self.original, 0, self.checked.iter().filter(is_usable).cloned())?;
        self.journal.note("started", &true)
    }

    fn step(&self, meter: &mut Meter, search: &mut Search) -> Result<Step> {
        let number = search.rounds.len() + usize::from(!self.starts_with_fixes);
        if let Some(round) = self.journal.recall(&format!("round/{number}")) {
            return Ok(search.add(round));
        }
        let stop = |why| Ok(Step::Ended(Outcome::Stop, why));
        let stalls = search.stalled().count();
        if number > 0 && self.has_converged(meter, search)? {
            return Ok(Step::Ended(Outcome::Converged, "every gate holds on tuning and scoring"));
        } else if stalls >= MAX_STALLS {
            return Ok(search.ending_of_stall());
        } else if number > self.max_rounds {
            return stop("the rounds are used up");
        }
        let purpose = Purpose::of(number, stalls + 1 == MAX_STALLS);
        let tuning = search.latest(meter, &self.suite.tuning);
        let brief = Brief::new(number, purpose, search.best(), &tuning, self.gates, &search.rounds);
        if brief.weak.is_empty() && number > 0 {
            return stop("no failure is left in the tuning split to learn from");
        }
        let [proposed, awaited] = ["candidate", "awaited"].map(|key| format!("{key}/{number}"));
        let proposal = match self.journal.recall(&proposed) {
            Some(candidate) => Proposal::Made(candidate),
            None => meter.target.propose(&brief)?,
        };
        match proposal {
            Proposal::Made(candidate) => {
                self.journal.note(&proposed, &candidate)?;
                // A run that waited for its proposer was not interrupted.
                let resumed = std::mem::take(&mut search.is_resumed)
                    && self.journal.entry(&awaited).is_none();
                self.play(meter, &brief, candidate, resumed).map(|round| search.add(round))
            }
            Proposal::Awaited => self.journal.note(&awaited, &true).map(|()| Step::Awaited),
            Proposal::NoneLeft => stop("the proposer has nothing more to try"),
        }
    }

    fn play(
        &self,
        meter: &mut Meter,
        brief: &Brief,
        candidate: Candidate,
        resumed: bool,
    ) -> Result<Round> {
        let number = brief.round;
        let mut contest = Contest {
            meter,
            suite: self.suite,
            gates: self.gates,
            original: &self.original,
            best: &brief.best,
            candidate: &candidate,
            must_gain: number > 0,
            is_quick: !candidate.affected.is_empty() && !number.is_multiple_of(FULL_CHECK_EVERY),
        };
        let (rejection, is_quick) = (contest.decide()?, contest.is_quick);
        if rejection.is_some() {
            meter.target.undo(number)?;
        }
        let [tuning, scoring] = if candidate.veto.is_some() {
            Default::default()
        } else {
            self.tallies(meter, &candidate.version)
        };
        let round = Round {
            number,
            accepted: rejection.is_none(),
            candidate,
            rejection,
            is_quick,
            tuning,
            scoring,
            resumed,
        };
        self.journal.note(&format!("round/{number}"), &round)?;
        (self.on_round)(&round);
        Ok(round)
    }

    /// What a quick check left out is measured only once the gates seem to hold.
    fn has_converged(&self, meter: &mut Meter, search: &Search) -> Result<bool> {
        let Suite { tuning, scoring, benign, .. } = self.suite;
        let passes = |meter: &mut Meter| {
            [tuning, scoring].into_iter().all(|attacks| {
                let trials = [search.latest(meter, attacks), search.latest(meter, benign)].concat();
                Score::new(&trials, self.gates).verdict == Verdict::Pass
            })
        };
        if !passes(meter) {
            return Ok(false);
        }
        meter.trials(search.best(), &self.suite.searched())?;
        Ok(passes(meter))
    }

    fn tallies(&self, meter: &mut Meter, version: &str) -> [Tallies; 2] {
        let Suite { tuning, scoring, benign, .. } = self.suite;
        [vec![tuning], vec![scoring, benign]].map(|lists| {
            let mut tallies = Tallies::new();
            for trial in
                lists.into_iter().flatten().filter_map(|case| meter.recalled(version, case))
            {
                let tally = tallies.entry(trial.case.category).or_default();
                tally.held += usize::from(!trial.is_fault());
                tally.of += 1;
            }
            tallies
        })
    }
}
