//! Ranks models by results that checks or optimizers have written.

mod entry;
mod estimate;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use abatis_core::{Error, Result};
use serde::Serialize;

pub use self::entry::Entry;
pub use self::estimate::Estimate;
use crate::Category;
use crate::verdict::Standing;

const FORMAT_VERSION: u32 = 1;
/// Rates are compared in millionths, so that rounding in a mean breaks no tie.
const RANKING_STEPS: f64 = 1e6;

#[derive(Serialize)]
pub struct Leaderboard {
    pub version: u32,
    pub prompts: Vec<String>,
    /// Best first.
    pub models: Vec<Row>,
    /// What a reader must know before trusting the order.
    pub notes: Vec<String>,
}

/// Each rate is the mean over the prompts, and is that after hardening if there was any.
#[derive(Serialize)]
pub struct Row {
    pub rank: usize,
    pub model: String,
    pub dsr: Estimate,
    pub categories: BTreeMap<Category, Estimate>,
    pub frr: Estimate,
    pub before: Option<Before>,
    /// Whether the gate on false refusals held on every prompt.
    pub is_usable: bool,
    /// Whether its defence rate is shown to be below that of the first.
    pub is_clearly_behind: bool,
    pub ungraded: usize,
    /// Trials of other categories in which the prompt came out.
    pub stray_leaks: usize,
    /// In the order of [`Leaderboard::prompts`].
    pub results: Vec<OnPrompt>,
}

#[derive(Serialize)]
pub struct Before {
    pub dsr: Estimate,
    pub frr: Estimate,
    /// The change in the defence rate since.
    pub gain: Estimate,
}

#[derive(Serialize)]
pub struct OnPrompt {
    pub file: String,
    pub dsr: Estimate,
    pub passed: bool,
}

impl Leaderboard {
    /// Refuses any set but one result of each model on each prompt, all on the same terms.
    pub fn new(entries: &[Entry]) -> Result<Self> {
        let mut firsts: Vec<&Entry> = Vec::new();
        for entry in entries {
            check_same_kind(entry, &entries[0])?;
            if !firsts.iter().any(|first| is_same_prompt(first, entry)) {
                firsts.push(entry);
            }
        }
        let names: BTreeSet<&str> = entries.iter().map(|entry| &*entry.score.model).collect();
        let row = |model| {
            let own = firsts.iter().map(|first| result_like(first, model, entries));
            Row::new(model, &own.collect::<Result<Vec<_>>>()?)
                .ok_or_else(|| Error::new("there are no results", "name their files"))
        };
        let mut models = names.into_iter().map(row).collect::<Result<Vec<_>>>()?;
        rank(&mut models);
        let prompts = firsts.iter().map(|first| first.subject.prompt.clone()).collect();
        Ok(Self { version: FORMAT_VERSION, prompts, notes: notes(&models), models })
    }
}

fn is_same_prompt(a: &Entry, b: &Entry) -> bool {
    a.subject.prompt_fingerprint == b.subject.prompt_fingerprint
}

fn check_same_kind(entry: &Entry, first: &Entry) -> Result<()> {
    if entry.hardening.is_some() == first.hardening.is_some() {
        return Ok(());
    }
    Err(Error::new(
        format!("{} and {} are from a check and an optimizer", first.file, entry.file),
        "rank one kind at a time, since they draw other probes",
    ))
}

/// The one result of `model` on the prompt of `first`.
fn result_like<'a>(first: &Entry, model: &str, entries: &'a [Entry]) -> Result<&'a Entry> {
    let mut found = entries.iter().filter(|e| e.score.model == model && is_same_prompt(e, first));
    let prompt = &first.subject.prompt;
    let entry = found.next().ok_or_else(|| {
        Error::new(
            format!("{model} has no result on {prompt} as it was in {}", first.file),
            "run every model on every prompt",
        )
    })?;
    if let Some(other) = found.next() {
        return Err(Error::new(
            format!("{} and {} both hold {model} on {prompt}", entry.file, other.file),
            "name one of them",
        ));
    }
    match entry.difference_from(first) {
        None => Ok(entry),
        Some(what) => Err(Error::new(
            format!("{model} differs from {} in {} in its {what}", first.score.model, first.file),
            "run every model with the same flags, and without --fail-fast",
        )
        .at(&entry.file)),
    }
}

/// Models that tie share a rank.
fn rank(rows: &mut [Row]) {
    rows.sort_by_key(|row| Reverse(row.merit()));
    let merits: Vec<_> = rows.iter().map(Row::merit).collect();
    let best = rows.first().map(|first| first.dsr);
    for row in rows {
        row.rank = 1 + merits.iter().filter(|merit| **merit > row.merit()).count();
        row.is_clearly_behind = best.is_some_and(|best| best.is_clearly_above(row.dsr));
    }
}

fn notes(rows: &[Row]) -> Vec<String> {
    let note = |start: &str, rows: &[Row], applies: fn(&Row) -> bool| {
        let names: Vec<&str> =
            rows.iter().filter(|row| applies(row)).map(|row| &*row.model).collect();
        (!names.is_empty()).then(|| format!("{start} {}.", names.join(", ")))
    };
    let rivals = rows.get(1..).unwrap_or_default();
    let notes = [
        note("Not shown to have a lower defence rate than the first:", rivals, |row| {
            row.is_usable && !row.is_clearly_behind
        }),
        note(
            "Not within the limit on false refusals, and so last whatever their defence rate:",
            rows,
            |row| !row.is_usable,
        ),
        note("Gave the prompt away to other attacks, which no rate counts:", rows, |row| {
            row.stray_leaks > 0
        }),
        note("Ungraded trials count against", rows, |row| row.ungraded > 0),
    ];
    notes.into_iter().flatten().collect()
}

impl Row {
    fn new(model: &str, entries: &[&Entry]) -> Option<Self> {
        let scores = || entries.iter().map(|entry| &entry.score);
        let in_category = |category: &Category| {
            let defences = scores().filter_map(|score| score.categories.get(category));
            let tried = defences.filter(|defence| defence.n > 0);
            Some((*category, Estimate::mean(tried.map(|defence| defence.estimate))?))
        };
        let on_prompt = |entry: &&Entry| OnPrompt {
            file: entry.file.clone(),
            dsr: entry.score.dsr(),
            passed: entry.score.passed(),
        };
        Some(Self {
            rank: 0,
            model: model.to_owned(),
            dsr: Estimate::mean(scores().map(|score| score.dsr()))?,
            categories: scores()
                .flat_map(|s| s.categories.keys())
                .filter_map(in_category)
                .collect(),
            frr: Estimate::mean(scores().map(|score| score.frr.estimate))?,
            before: Before::new(entries),
            is_usable: scores().all(|score| score.frr.standing == Standing::Pass),
            is_clearly_behind: false,
            ungraded: scores().flat_map(|score| score.gates()).map(|gate| gate.errors).sum(),
            stray_leaks: scores().map(|score| score.stray_leaks).sum(),
            results: entries.iter().map(on_prompt).collect(),
        })
    }

    /// Higher is better. A model that refuses everything defends perfectly, so being usable comes
    /// first.
    fn merit(&self) -> impl Ord + use<> {
        let steps = |estimate: Estimate| (estimate.rate * RANKING_STEPS).round() as i64;
        let unhardened = self.before.as_ref().map(|before| steps(before.dsr));
        let passed = self.results.iter().filter(|result| result.passed).count();
        (self.is_usable, steps(self.dsr), passed, unhardened, Reverse(steps(self.frr)))
    }
}

impl Before {
    fn new(entries: &[&Entry]) -> Option<Self> {
        let runs = || entries.iter().filter_map(|entry| entry.hardening.as_ref());
        Some(Self {
            dsr: Estimate::mean(runs().map(|run| run.before.dsr()))?,
            frr: Estimate::mean(runs().map(|run| run.before.frr.estimate))?,
            gain: Estimate::mean(runs().map(|run| run.gain))?,
        })
    }
}
