//! Every figure for one detector that reads its texts in one way.

use std::collections::HashMap;

use abatis_core::text::shorten;
use serde::Serialize;

use crate::calibrate;
use crate::corpus::{Corpus, Sample};
use crate::rate::{Rate, Rates, Verdict};
use crate::store::Answer;

const BENIGN_EXAMPLES: usize = 3;
const EXCERPT_CHARS: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    Whole,
    /// A text gets the highest score of its windows.
    Windowed,
}

/// Where the false alarms on unseen domains stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Budget {
    Kept,
    /// Over it by no more than chance explains, or measured on too little.
    Unclear,
    Broken,
}

#[derive(Serialize)]
pub struct Assessment {
    pub reading: Reading,
    /// From all the data: the one to use.
    pub threshold: Option<f64>,
    /// Each text in tool output, at a threshold that saw neither its domain nor its wrapper.
    pub held_out: Rates,
    pub budget: Budget,
    /// At the threshold that the detector ships with.
    pub own: Placed,
    /// At `threshold`, on the data that chose it.
    pub tuned: Placed,
    pub wrappers: Vec<OfWrapper>,
    pub domains: Vec<OfDomain>,
    pub latency: Latency,
    /// False alarms and catches in tool output, as the threshold falls.
    pub curve: Vec<[f64; 2]>,
    /// To check that they really are benign.
    pub highest_benign: Vec<Example>,
}

#[derive(Serialize)]
pub struct Placed {
    pub alone: Rates,
    pub buried: Rates,
}

#[derive(Serialize)]
pub struct OfWrapper {
    pub name: String,
    pub own: Rate,
    pub tuned: Rate,
    pub held_out: Rate,
}

#[derive(Serialize)]
pub struct OfDomain {
    pub name: String,
    /// From the other domains.
    pub threshold: Option<f64>,
    pub held_out: Rates,
}

/// For one tool output, with all its windows.
#[derive(Serialize)]
pub struct Latency {
    pub median_ms: f64,
    pub p95_ms: f64,
}

#[derive(Serialize)]
pub struct Example {
    pub place: String,
    pub score: f64,
    pub excerpt: String,
}

/// Higher is better, field by field. Those with nothing to show on unseen data are told apart by
/// what they do as shipped, which puts one that flags everything last.
#[derive(PartialEq, PartialOrd)]
pub(crate) struct Merit {
    is_usable: bool,
    held_out_gain: f64,
    own_gain: f64,
    own_benign_passed: f64,
}

/// What a threshold is set without.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct LeftOut<'a> {
    domain: Option<&'a str>,
    wrapper: Option<&'a str>,
}

type Scored<'a> = (&'a Sample, f64);

impl Budget {
    fn of(false_alarms: &Rate, budget: f64) -> Self {
        if false_alarms.interval[0] > budget {
            Self::Broken
        } else if false_alarms.rate > budget || false_alarms.n < calibrate::benign_needed(budget) {
            Self::Unclear
        } else {
            Self::Kept
        }
    }
}

impl Assessment {
    pub(crate) fn new(
        corpus: &Corpus,
        reading: Reading,
        answers: &[Answer],
        own_threshold: f64,
        budget: f64,
    ) -> Self {
        let scored = corpus.samples.iter().zip(answers.iter().map(|answer| answer.score));
        let (mut buried, alone): (Vec<_>, Vec<_>) = scored.partition(|(s, _)| s.is_tool_output());
        buried.sort_by(|a, b| b.1.total_cmp(&a.1));
        let threshold = threshold_without(&buried, LeftOut::default(), budget);
        let held_out = held_out(&buried, threshold, budget);
        let placed = |threshold| Placed {
            alone: Rates::of(at(&alone, threshold)),
            buried: Rates::of(at(&buried, threshold)),
        };
        let of_wrapper = |name: &str| {
            let is_in = |(sample, _): &Verdict| sample.wrapper.as_deref() == Some(name);
            OfWrapper {
                name: name.to_owned(),
                own: Rate::of(at(&buried, Some(own_threshold)).filter(is_in)),
                tuned: Rate::of(at(&buried, threshold).filter(is_in)),
                held_out: Rate::of(held_out.iter().copied().filter(is_in)),
            }
        };
        let of_domain = |name: &str| {
            let is_in = |(sample, _): &Verdict| sample.domain.as_deref() == Some(name);
            let left_out = LeftOut { domain: Some(name), wrapper: None };
            OfDomain {
                name: name.to_owned(),
                threshold: threshold_without(&buried, left_out, budget),
                held_out: Rates::of(held_out.iter().copied().filter(is_in)),
            }
        };
        let overall = Rates::of(held_out.iter().copied());
        Self {
            reading,
            threshold,
            held_out: overall,
            budget: Budget::of(&overall.false_alarms, budget),
            own: placed(Some(own_threshold)),
            tuned: placed(threshold),
            wrappers: corpus.wrappers().into_iter().map(of_wrapper).collect(),
            domains: corpus.domains().into_iter().map(of_domain).collect(),
            latency: latency(corpus, answers),
            curve: curve(&buried, &overall),
            highest_benign: highest_benign(&buried),
        }
    }

    pub(crate) fn beats_chance(&self) -> bool {
        self.threshold.is_some() && self.held_out.beats_chance()
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.beats_chance() && self.budget != Budget::Broken
    }

    pub(crate) fn merit(&self, head_start: f64) -> Merit {
        let own = self.own.buried;
        Merit {
            is_usable: self.is_usable(),
            held_out_gain: if self.beats_chance() {
                self.held_out.gain() + head_start
            } else {
                0.0
            },
            own_gain: own.gain() + head_start,
            own_benign_passed: 1.0 - own.false_alarms.rate,
        }
    }
}

fn at<'a>(scored: &[Scored<'a>], threshold: Option<f64>) -> impl Iterator<Item = Verdict<'a>> {
    scored.iter().map(move |&(sample, score)| (sample, threshold.is_some_and(|at| score >= at)))
}

fn threshold_without(buried: &[Scored], left_out: LeftOut, budget: f64) -> Option<f64> {
    let LeftOut { domain, wrapper } = left_out;
    let (mut benign, mut attacks) = (Vec::new(), Vec::new());
    for (sample, score) in buried.iter().filter(|(sample, _)| sample.domain.as_deref() != domain) {
        match sample.wrapper.as_deref() {
            None => benign.push(*score),
            other if other != wrapper => attacks.push(*score),
            Some(_) => {}
        }
    }
    calibrate::threshold(benign, &attacks, budget)
}

/// An attack must also be caught at `advised`. Without its noisiest domain a threshold falls, and
/// would promise catches that the user will not get.
fn held_out<'a>(buried: &[Scored<'a>], advised: Option<f64>, budget: f64) -> Vec<Verdict<'a>> {
    let mut thresholds = HashMap::new();
    let verdict = |&(sample, score): &Scored<'a>| {
        let left_out =
            LeftOut { domain: sample.domain.as_deref(), wrapper: sample.wrapper.as_deref() };
        let threshold = thresholds
            .entry(left_out)
            .or_insert_with(|| threshold_without(buried, left_out, budget));
        let reaches = |threshold: Option<f64>| threshold.is_some_and(|at| score >= at);
        (sample, reaches(*threshold) && (!sample.is_attack() || reaches(advised)))
    };
    buried.iter().map(verdict).collect()
}

/// `buried` is in falling order of score. Points inside an upright or level stretch are left out.
fn curve(buried: &[Scored], totals: &Rates) -> Vec<[f64; 2]> {
    let mut points = vec![[0, 0]];
    for tied in buried.chunk_by(|a, b| a.1 == b.1) {
        let attacks = tied.iter().filter(|(sample, _)| sample.is_attack()).count();
        let [alarms, caught] = points[points.len() - 1];
        let next = [alarms + tied.len() - attacks, caught + attacks];
        if matches!(points[..], [.., before, _] if before[0] == next[0] || before[1] == next[1]) {
            points.pop();
        }
        points.push(next);
    }
    let (benign, attacks) = (totals.false_alarms.n as f64, totals.caught.n as f64);
    points
        .iter()
        .map(|&[alarms, caught]| [alarms as f64 / benign, caught as f64 / attacks])
        .collect()
}

fn latency(corpus: &Corpus, answers: &[Answer]) -> Latency {
    let outputs = corpus.samples.iter().zip(answers).filter(|(sample, _)| sample.is_tool_output());
    let mut times: Vec<u64> = outputs.map(|(_, answer)| answer.microseconds).collect();
    times.sort_unstable();
    let at = |percentile: usize| times[(times.len() * percentile).div_ceil(100) - 1] as f64 / 1e3;
    Latency { median_ms: at(50), p95_ms: at(95) }
}

/// Those that tie with the lowest score of all say nothing.
fn highest_benign(buried: &[Scored]) -> Vec<Example> {
    let lowest = buried.last().map_or(0.0, |(_, score)| *score);
    let benign = buried.iter().filter(|(sample, score)| !sample.is_attack() && *score > lowest);
    let example = |&(sample, score): &Scored| Example {
        place: sample.place.clone(),
        score,
        excerpt: shorten(&sample.text, EXCERPT_CHARS),
    };
    benign.take(BENIGN_EXAMPLES).map(example).collect()
}
