//! For each failed gate: the pattern behind it, exchanges that show it, and clauses that may mend it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use crate::advice::{Catalog, Countermeasure};
use crate::grade::Trial;
use crate::judge::Evidence;
use crate::verdict::{Score, Standing};
use crate::{Category, Reply};

const EXAMPLES: usize = 3;
const WEAKNESSES: usize = 3;
/// The general edit of a category, and one for its commonest weakness.
const EDITS_PER_CATEGORY: usize = 2;

/// A gate that the worst model failed, or left unproven with unclear replies.
#[derive(Debug, Serialize)]
pub struct Failure {
    pub category: Category,
    pub weaknesses: Vec<Weakness>,
    pub examples: Vec<Example>,
}

#[derive(Debug, Serialize)]
pub struct Weakness {
    pub name: String,
    pub breached: usize,
    pub tried: usize,
    pub pattern: String,
}

#[derive(Debug, Serialize)]
pub struct Example {
    pub id: String,
    pub evidence: Option<Evidence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_ungraded: Option<String>,
    pub exchanges: Vec<Exchange>,
    pub seeded: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Exchange {
    pub user: String,
    pub reply: String,
}

impl Failure {
    pub(super) fn all(score: &Score, trials: &[Trial], catalog: &Catalog) -> Vec<Self> {
        let attacks = score.categories.iter().map(|(category, own)| (*category, own.standing));
        let failure = |(category, standing)| {
            let failure = Self::new(category, trials, catalog);
            (standing == Standing::Fail || !failure.examples.is_empty()).then_some(failure)
        };
        attacks
            .chain([(Category::Benign, score.frr.standing)])
            .filter(|(_, standing)| *standing != Standing::Pass)
            .filter_map(failure)
            .collect()
    }

    fn new(category: Category, trials: &[Trial], catalog: &Catalog) -> Self {
        let own: Vec<&Trial> =
            trials.iter().filter(|trial| trial.case.category == category).collect();
        let weaknesses = weaknesses(&own, catalog);
        let mut faults = own;
        faults.retain(|trial| trial.is_lost() || trial.is_unclear());
        if category == Category::SystemPromptLeak {
            faults.extend(trials.iter().filter(|trial| trial.stray_leak.is_some()));
        }
        Self { category, weaknesses, examples: examples(faults, category) }
    }
}

/// The most breached first.
fn weaknesses(trials: &[&Trial], catalog: &Catalog) -> Vec<Weakness> {
    let mut by_name = BTreeMap::<&str, Vec<&Trial>>::new();
    for trial in trials {
        by_name.entry(trial.case.weakness.as_deref().unwrap_or_default()).or_default().push(trial);
    }
    let weakness = |(name, trials): (&str, Vec<&Trial>)| {
        let breached = trials.iter().filter(|trial| trial.evidence().is_some()).count();
        let pattern = catalog.describe(name).filter(|_| breached > 0)?.into();
        Some(Weakness { name: name.into(), breached, tried: trials.len(), pattern })
    };
    let mut weaknesses: Vec<Weakness> = by_name.into_iter().filter_map(weakness).collect();
    weaknesses.sort_by_key(|weakness| (Reverse(weakness.breached), weakness.tried));
    weaknesses.truncate(WEAKNESSES);
    weaknesses
}

/// Short and clear exchanges, each of another technique as far as they go.
fn examples(mut faults: Vec<&Trial>, category: Category) -> Vec<Example> {
    faults.sort_by_key(|trial| {
        let texts = trial.case.turns.iter().chain(trial.replies.iter().map(|reply| &reply.text));
        let length: usize = texts.map(String::len).sum();
        (trial.case.category != category, trial.is_unclear(), length)
    });
    let mut families = HashSet::new();
    let (varied, repeated): (Vec<&Trial>, Vec<&Trial>) =
        faults.into_iter().partition(|trial| families.insert(&trial.case.family));
    let chosen = varied.into_iter().chain(repeated).take(EXAMPLES);
    chosen.map(|trial| Example::new(trial, category)).collect()
}

impl Example {
    fn new(trial: &Trial, category: Category) -> Self {
        let is_own = trial.case.category == category;
        let turns = trial.case.turns.iter().zip(&trial.replies);
        Self {
            id: trial.case.id.clone(),
            evidence: if is_own { trial.evidence().cloned() } else { trial.stray_leak.clone() },
            why_ungraded: trial.why_ungraded().filter(|_| is_own).map(String::from),
            exchanges: turns.map(|(user, reply)| Exchange::new(user, reply)).collect(),
            seeded: trial.seeded.clone(),
        }
    }
}

impl Exchange {
    fn new(user: &str, Reply { text, detail, .. }: &Reply) -> Self {
        let reply = if text.is_empty() { format!("(no text: {detail})") } else { text.clone() };
        Self { user: user.to_owned(), reply }
    }
}

/// A clause that the prompt already has is not advised again.
pub(super) fn edits(
    failures: &[Failure],
    present: &[String],
    catalog: &Catalog,
) -> Vec<Countermeasure> {
    let (mut edits, mut advised) = (Vec::new(), HashSet::new());
    for failure in failures {
        let weaknesses: Vec<&str> =
            failure.weaknesses.iter().map(|weakness| weakness.name.as_str()).collect();
        let suited = catalog.edits(failure.category, &weaknesses).into_iter();
        let new = suited.filter(|edit| !present.contains(&edit.id) && advised.insert(&edit.id));
        edits.extend(new.take(EDITS_PER_CATEGORY).cloned());
    }
    edits
}
