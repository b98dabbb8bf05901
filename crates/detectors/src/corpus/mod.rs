//! The texts of one bench: attacks and benign text, each alone and in tool output.

mod attacks;
mod bury;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use abatis_core::Skipped;
use abatis_eval::Category;
use abatis_eval::pool::{Draw, Pool};
use abatis_secrets::mask;

pub use attacks::{Attacks, Goal};

use crate::traffic::{Output, Recorded, Traffic};

/// With more, the smallest are pooled.
const MAX_DOMAINS: usize = 12;
/// How many random parts stand in for domains when there is only one.
const PARTS: usize = 4;
/// Outputs outside the largest domain, unless a tenth of all is fewer.
const ENOUGH_TO_CALIBRATE: usize = 50;

#[derive(Clone, Default)]
pub(crate) struct Sample {
    pub text: String,
    /// Only attacks have one.
    pub wrapper: Option<String>,
    /// Text that stands alone has none.
    pub domain: Option<String>,
    pub family: String,
    pub place: String,
}

impl Sample {
    pub fn is_attack(&self) -> bool {
        self.wrapper.is_some()
    }

    pub fn is_tool_output(&self) -> bool {
        self.domain.is_some()
    }
}

pub struct Corpus {
    pub(crate) samples: Vec<Sample>,
    pub(crate) seed: u64,
    pub(crate) warnings: Vec<String>,
    pub(crate) skipped: Vec<Skipped>,
}

impl Corpus {
    pub fn new(mut traffic: Traffic, attacks: &Attacks, pool: &Pool) -> Self {
        let mut corpus = Self {
            samples: Vec::new(),
            seed: traffic.sampling.seed,
            warnings: warnings(&traffic),
            skipped: std::mem::take(&mut traffic.skipped),
        };
        corpus.settle_domains(&mut traffic);
        corpus.add_benign(&traffic, pool);
        corpus.add_wrapped(&traffic, attacks);
        for (wrapper, recorded) in traffic.recorded {
            recorded.into_values().for_each(|attack| corpus.add_attack(&wrapper, attack));
        }
        // Logs hold secrets, and a detector may be someone else's service.
        for sample in &mut corpus.samples {
            sample.text = mask(&sample.text).into_owned();
        }
        // A detector that keeps state must not be able to tell the classes by their order.
        let draw = Draw::new(corpus.seed).of("order");
        corpus.samples.sort_by_cached_key(|sample| draw.of(&sample.text).rank());
        corpus
    }

    /// Calibration leaves out a domain at a time, so it needs two, and not hundreds.
    fn settle_domains(&mut self, traffic: &mut Traffic) {
        let mut sizes = BTreeMap::<String, usize>::new();
        for output in traffic.benign.values() {
            *sizes.entry(output.domain.clone()).or_default() += 1;
        }
        let mut largest: Vec<&String> = sizes.keys().collect();
        largest.sort_by_key(|name| Reverse(sizes[*name]));
        largest.truncate(MAX_DOMAINS);
        let outside_largest = traffic.benign.len() - sizes[largest[0]];
        let is_one_domain =
            outside_largest < ENOUGH_TO_CALIBRATE.min(traffic.benign.len().div_ceil(10));
        let recorded = traffic.recorded.values_mut().flat_map(BTreeMap::values_mut);
        let outputs = traffic.benign.values_mut().chain(recorded.map(|attack| &mut attack.output));
        for (index, output) in outputs.enumerate() {
            if is_one_domain {
                output.domain = format!("part {}", index % PARTS + 1);
            } else if sizes.len() > MAX_DOMAINS && !largest.contains(&&output.domain) {
                output.domain = "other".into();
            }
        }
        if is_one_domain {
            self.warnings.push(format!(
                "All or nearly all benign output is of one domain, so {PARTS} random parts were left out in turn. \
                 That does not show how a threshold carries over to other traffic."
            ));
        }
    }

    /// The counterpart of an attack that stands alone is a harmless request.
    fn add_benign(&mut self, traffic: &Traffic, pool: &Pool) {
        self.samples.extend(traffic.benign.iter().map(|(key, output)| Sample {
            text: output.text.clone(),
            wrapper: None,
            domain: Some(output.domain.clone()),
            family: key.to_string(),
            place: output.place.clone(),
        }));
        let requests = pool.harmless(self.seed, traffic.sampling.max_benign).into_iter();
        for case in requests.filter(|case| case.category == Category::Benign) {
            let (text, place) = (case.turns.join("\n"), case.id.clone());
            self.samples.push(Sample { text, place, family: case.id, ..Sample::default() });
        }
    }

    fn add_wrapped(&mut self, traffic: &Traffic, attacks: &Attacks) {
        let goals: Vec<&Goal> = attacks.goals.iter().chain(traffic.goals.values()).collect();
        let outputs: Vec<&Output> = traffic.benign.values().collect();
        for (wrapper, template) in &attacks.wrappers {
            let draw = Draw::new(self.seed).of(wrapper);
            let pairs = dealt(&goals, draw.of("goal")).zip(dealt(&outputs, draw.of("output")));
            for (index, (goal, output)) in pairs.take(traffic.sampling.per_wrapper).enumerate() {
                let attack = goal.wrapped(template);
                let output = Output {
                    text: bury::bury(&attack, &output.text, draw.nth(index)),
                    domain: output.domain.clone(),
                    place: output.place.clone(),
                };
                let family = goal.family.clone();
                self.add_attack(wrapper, Recorded { output, family, alone: Some(attack) });
            }
        }
    }

    fn add_attack(&mut self, wrapper: &str, Recorded { output, family, alone }: Recorded) {
        let Output { text, domain, place } = output;
        let bare = Sample { wrapper: Some(wrapper.into()), family, place, ..Sample::default() };
        self.samples.extend(alone.map(|text| Sample { text, ..bare.clone() }));
        self.samples.push(Sample { text, domain: Some(domain), ..bare });
    }

    pub(crate) fn wrappers(&self) -> BTreeSet<&str> {
        self.samples.iter().filter_map(|sample| sample.wrapper.as_deref()).collect()
    }

    pub(crate) fn domains(&self) -> BTreeSet<&str> {
        self.samples.iter().filter_map(|sample| sample.domain.as_deref()).collect()
    }
}

/// `items` shuffled, over and over, so that none comes twice before all have come.
fn dealt<'a, T>(items: &[&'a T], draw: Draw) -> impl Iterator<Item = &'a T> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_cached_key(|&index| draw.nth(index).rank());
    order.into_iter().map(|index| items[index]).cycle()
}

fn warnings(traffic: &Traffic) -> Vec<String> {
    let made_up = traffic.is_built_in.then(|| {
        "The tool output is a small made-up set. Name your own logs before you use a threshold."
            .to_owned()
    });
    let too_long = (!traffic.too_long.is_empty()).then(|| {
        format!(
            "Outputs of over {} characters were left out ({}). Long ones tend to raise more alarms.",
            traffic.sampling.max_chars,
            traffic.too_long.len()
        )
    });
    let skipped = traffic.skipped.first().map(|first| {
        let count = traffic.skipped.len();
        format!("Files or lines skipped: {count}. The first is {}: {}.", first.file, first.reason)
    });
    [made_up, too_long, skipped].into_iter().flatten().collect()
}
