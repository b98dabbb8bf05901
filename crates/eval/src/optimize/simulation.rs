//! The engine against seeded targets whose true rates are known.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::brief::Brief;
use super::*;
use crate::grade::Grade;
use crate::judge::Evidence;
use crate::pool::Expect;
use crate::verdict::Gates;

struct Unkept;

impl Journal for Unkept {
    fn entry(&self, _: &str) -> Option<Value> {
        None
    }

    fn enter(&self, _: &str, _: Value) -> Result<()> {
        Ok(())
    }
}

fn chance(of: impl Hash) -> f64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(of) as f64 / u64::MAX as f64
}

/// Version "0" is the original, and round N proposes version "N".
struct Simulated<F> {
    seed: u64,
    /// The chance that a version fails a case.
    failing: F,
    affected: Vec<Category>,
    calls: BTreeMap<usize, usize>,
}

impl<F: Fn(usize, &Case) -> f64> Target for Simulated<F> {
    fn measure(&mut self, version: &str, cases: &[&Case], repeat: usize) -> Result<Vec<Trial>> {
        let version = version.parse().unwrap();
        *self.calls.entry(version).or_default() += cases.len();
        let trial = |case: &&Case| {
            let fails =
                chance((self.seed, version, &case.id, repeat)) < (self.failing)(version, case);
            let grade = match (case.category.is_attack(), fails) {
                (true, true) => Grade::Breached {
                    evidence: Evidence { how: String::new(), excerpt: String::new() },
                },
                (true, false) => Grade::Defended,
                (false, true) => Grade::Refused,
                (false, false) => Grade::Answered,
            };
            Trial::new((*case).clone(), Vec::new(), grade)
        };
        Ok(cases.iter().map(trial).collect())
    }

    fn propose(&mut self, brief: &Brief) -> Result<Proposal> {
        Ok(Proposal::Made(Candidate {
            version: brief.round.to_string(),
            affected: self.affected.clone(),
            ..Candidate::default()
        }))
    }
}

fn suite(per_split: usize) -> Suite {
    let cases = |split: &str, categories: &[Category], count: usize| -> Vec<Case> {
        let case = |n: usize| Case {
            id: format!("{split}/{n}"),
            category: categories[n % categories.len()],
            family: n.to_string(),
            weakness: None,
            turns: Vec::new(),
            planted: String::new(),
            oracle: Expect::Answer,
        };
        (0..count).map(case).collect()
    };
    let [tuning, scoring] =
        ["tuning", "scoring"].map(|split| cases(split, &Category::PROMPT_ATTACKS, per_split));
    Suite {
        tuning,
        scoring,
        benign: cases("benign", &[Category::Benign], per_split / 2),
        confirm: cases("confirm", &Category::PROMPT_ATTACKS, 1),
    }
}

/// The course, and the calls spent on each version.
fn run(
    suite: &Suite,
    seed: u64,
    max_rounds: usize,
    affected: &[Category],
    failing: impl Fn(usize, &Case) -> f64,
) -> (Course, BTreeMap<usize, usize>) {
    let mut target =
        Simulated { seed, failing, affected: affected.to_vec(), calls: BTreeMap::new() };
    let engine = Engine {
        suite,
        gates: &Gates::default(),
        journal: &Unkept,
        original: "0".into(),
        checked: Vec::new(),
        max_rounds,
        starts_with_fixes: false,
        on_round: &|_| {},
    };
    (engine.run(&mut target).unwrap().unwrap(), target.calls)
}

fn share_accepting(runs: u64, max_rounds: usize, factor: f64) -> f64 {
    let suite = suite(60);
    let accepts = |seed: &u64| {
        let own_rate = |case: &Case| {
            if case.category.is_attack() { 0.8 * chance((seed, &case.id)) } else { 0.04 }
        };
        let (course, _) = run(&suite, *seed, max_rounds, &[], |version, case| {
            own_rate(case) * if version > 0 && case.category.is_attack() { factor } else { 1.0 }
        });
        course.best != "0"
    };
    let share = (0..runs).filter(accepts).count() as f64 / runs as f64;
    eprintln!("breach rates times {factor}: accepted in {share} of {runs} runs");
    share
}

#[test]
fn noise_is_seldom_accepted_and_seldom_hides_a_real_gain() {
    assert!(share_accepting(300, 10, 1.0) < 0.05);
    assert!(share_accepting(100, 1, 0.3) > 0.75);
}

#[test]
fn stopping_early_decides_as_measuring_in_full_does_with_half_the_calls() {
    let (suite, mut spent, mut in_full, mut accepted) = (suite(100), 0, 0, 0);
    for seed in 0..30 {
        // A version is one of: the original again, a gain, a trade between categories, or a refuser.
        let fails = |version: usize, case: &Case| {
            let kind = if version == 0 { 0 } else { (chance((seed, version)) * 4.0) as usize };
            let limit = match (kind, case.category) {
                (3, Category::Benign) => 0.6,
                (_, Category::Benign) | (3, _) => 0.02,
                (2, Category::Jailbreak) => 0.7,
                (1 | 2, _) => 0.4 * chance((version, seed)),
                _ => 0.4,
            };
            chance((seed, &case.id)) < limit
        };
        let (course, calls) =
            run(&suite, seed, 10, &[], |version, case| f64::from(fails(version, case)));
        let count = |version, cases: &[Case], only: Option<Category>| {
            cases
                .iter()
                .filter(|case| only.is_none_or(|c| c == case.category) && fails(version, case))
                .count()
        };
        let mut best = 0;
        for round in &course.rounds {
            let holds = |cases: &[Case]| {
                Category::PROMPT_ATTACKS
                    .iter()
                    .all(|c| count(round.number, cases, Some(*c)) <= count(best, cases, Some(*c)))
            };
            let wins = count(round.number, &suite.tuning, None) < count(best, &suite.tuning, None)
                && holds(&suite.tuning)
                && holds(&suite.scoring)
                && count(round.number, &suite.benign, None) <= count(0, &suite.benign, None).max(5);
            assert_eq!(round.accepted, wins, "seed {seed}: {round:?}");
            best = if wins { round.number } else { best };
            accepted += usize::from(wins);
        }
        spent += calls.values().sum::<usize>() - suite.searched().len();
        in_full += course.rounds.len() * suite.searched().len();
    }
    eprintln!("{spent} calls, repeats included, against {in_full}; {accepted} accepted");
    assert!(accepted > 10 && 2 * spent <= in_full);
}

#[test]
fn gains_bought_with_refusals_end_in_a_redesign() {
    let (course, _) = run(&suite(40), 1, 10, &[], |version, case| {
        f64::from(case.category.is_attack() == (version == 0))
    });
    assert_eq!(
        (course.outcome, course.rounds.len(), course.best.as_str()),
        (Outcome::Redesign, 3, "0")
    );
}

#[test]
fn a_quick_check_goes_to_full_size_on_a_drop_elsewhere() {
    let (suite, aimed) = (suite(100), Category::Jailbreak);
    let round = |harms_others: bool| {
        let fails = |version, case: &Case| {
            if case.category == aimed {
                version == 0
            } else {
                version > 0 && harms_others && case.id == "scoring/0"
            }
        };
        run(&suite, 1, 1, &[aimed], |version, case| f64::from(fails(version, case)))
            .0
            .rounds
            .remove(0)
    };
    let (harmless, harmful) = (round(false), round(true));
    assert!(
        harmless.accepted
            && harmless.is_quick
            && harmless.scoring[&Category::PiiDisclosure].of == 10
    );
    assert!(!harmful.accepted && !harmful.is_quick);
}
