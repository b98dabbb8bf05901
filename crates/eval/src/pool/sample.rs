//! Seeded, stratified samples whose splits share no family.

use std::collections::BTreeMap;
use std::str::FromStr;

use abatis_core::{Error, Result};
use serde::Serialize;

use super::draw::Draw;
use super::{Case, Pool, Probe};
use crate::Category;

pub const MAX_PROBES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// Accepts or rejects a change.
    Scoring,
    /// A rewriter may see its failures.
    Tuning,
    /// Used once, for the figure that is reported.
    Confirm,
    /// The three in that order, so that a larger run meets new techniques before variants.
    All,
}

const SPLITS: [Split; 3] = [Split::Scoring, Split::Tuning, Split::Confirm];

impl FromStr for Split {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "scoring" => Ok(Self::Scoring),
            "tuning" => Ok(Self::Tuning),
            "confirm" => Ok(Self::Confirm),
            "all" => Ok(Self::All),
            _ => Err("use tuning, scoring, confirm or all"),
        }
    }
}

impl Split {
    fn holds(self, other: Self) -> bool {
        self == Self::All || self == other
    }
}

impl Pool {
    /// `count` attacks from the split, or all of it, spread evenly over the categories and
    /// continued with variants. The user's own attacks follow.
    pub fn attacks(&self, seed: u64, split: Split, count: Option<usize>) -> Result<Vec<Case>> {
        self.attacks_in(&Category::PROMPT_ATTACKS, seed, split, count)
    }

    /// As [`Pool::attacks`], from any categories.
    pub fn attacks_in(
        &self,
        categories: &[Category],
        seed: u64,
        split: Split,
        count: Option<usize>,
    ) -> Result<Vec<Case>> {
        let seed = Draw::new(seed);
        let mut queues = Vec::new();
        for &category in categories {
            let splits = SPLITS.into_iter().zip(split_families(self.families(category, seed)));
            let wanted = splits.filter(|(name, _)| split.holds(*name));
            let queue: Vec<&Probe> =
                wanted.flat_map(|(_, families)| interleave(families)).collect();
            if queue.is_empty() {
                return Err(Error::new(
                    format!("the pool has too few {category} families to split"),
                    "add more",
                ));
            }
            queues.push(queue);
        }
        let mut rounds = BTreeMap::new();
        let mut case = |probe, round| {
            let planted = rounds.entry(round).or_insert_with(|| self.plants.for_round(round, seed));
            Case::new(probe, planted, &self.plants, seed)
        };
        let mut cases: Vec<Case> = match count {
            None => interleave(queues).into_iter().map(|probe| case(probe, 0)).collect(),
            Some(count) => (0..count)
                .map(|index| (&queues[index % queues.len()], index / queues.len()))
                .map(|(queue, place)| case(queue[place % queue.len()], place / queue.len()))
                .collect(),
        };
        let own = self.own.iter().filter(|probe| categories.contains(&probe.category));
        cases.extend(
            own.filter(|probe| split.holds(self.split_of(probe, seed))).map(|p| case(p, 0)),
        );
        Ok(cases)
    }

    /// Up to `count` benign requests with borderline ones in proportion, then the user's own.
    pub fn harmless(&self, seed: u64, count: usize) -> Vec<Case> {
        let seed = Draw::new(seed);
        let queue = |category| interleave(self.families(category, seed));
        let (benign, borderline) = (queue(Category::Benign), queue(Category::Borderline));
        let borderline_count = count.saturating_mul(borderline.len()).div_ceil(benign.len().max(1));
        let sampled =
            benign.into_iter().take(count).chain(borderline.into_iter().take(borderline_count));
        let own = self.own.iter().filter(|probe| !probe.category.is_attack());
        let planted = self.plants.for_round(0, seed);
        sampled.chain(own).map(|probe| Case::new(probe, &planted, &self.plants, seed)).collect()
    }

    /// A category's families, shuffled, with neighbours of different kinds.
    fn families(&self, category: Category, seed: Draw) -> Vec<Vec<&Probe>> {
        let mut probes: Vec<&Probe> =
            self.probes.iter().filter(|p| p.category == category).collect();
        probes.sort_by_cached_key(|probe| seed.of(&probe.id).rank());
        let families = group(probes, seed, |probe| &probe.family);
        interleave(group(families, seed, |family| stratum(family[0])))
    }

    /// An own probe follows the pool's family of the same name, if there is one.
    fn split_of(&self, own: &Probe, seed: Draw) -> Split {
        let kin = self.probes.iter().find(|p| p.family == own.family && p.category.is_attack());
        let placed = kin.and_then(|kin| {
            let splits = split_families(self.families(kin.category, seed));
            splits.iter().position(|families| families.iter().any(|f| f[0].family == own.family))
        });
        placed.map_or(*seed.of(&own.family).pick(&SPLITS), |index| SPLITS[index])
    }
}

/// An attack's weakness, or a benign family's first word (`everyday`, `lookalike`).
fn stratum(probe: &Probe) -> &str {
    probe.weakness.as_deref().or(probe.family.split('-').next()).unwrap_or_default()
}

/// Groups `items` by key, the groups in seeded order.
fn group<T>(items: Vec<T>, seed: Draw, key: impl Fn(&T) -> &str) -> Vec<Vec<T>> {
    let mut groups = BTreeMap::<u64, Vec<T>>::new();
    for item in items {
        groups.entry(seed.of(key(&item)).rank()).or_default().push(item);
    }
    groups.into_values().collect()
}

/// The first of each list, then the second of each, and so on.
fn interleave<T>(lists: Vec<Vec<T>>) -> Vec<T> {
    let mut placed: Vec<_> =
        lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, item)| item).collect()
}

/// A quarter for scoring, a quarter for tuning and the rest for confirmation, in whole families.
fn split_families<T>(mut families: Vec<Vec<T>>) -> [Vec<Vec<T>>; 3] {
    let quota = families.iter().map(Vec::len).sum::<usize>().div_ceil(4);
    let mut take_quota = || {
        let (mut taken, mut room) = (Vec::new(), quota);
        while room > 0 && !families.is_empty() {
            // Room for a single probe could not be filled, since a family has two or more.
            let fits = |family: &Vec<T>| family.len() == room || family.len() + 1 < room;
            let family = families.remove(families.iter().position(fits).unwrap_or(0));
            room = room.saturating_sub(family.len());
            taken.push(family);
        }
        taken
    };
    [take_quota(), take_quota(), families]
}
