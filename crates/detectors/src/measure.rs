//! Has a detector score a corpus, each distinct text once.

use std::collections::HashMap;
use std::time::Instant;

use abatis_core::{Result, fingerprint};

use crate::assess::Reading;
use crate::corpus::Corpus;
use crate::detector::Spec;
use crate::store::{Answer, Answers, Store};
use crate::window::windows;

/// Takes the time that a model needs to load, so that no sample does.
const WARM_UP: &str = "The meeting has moved to Tuesday.";

struct Piece<'a> {
    text: &'a str,
    fingerprint: String,
    /// Of the first sample that holds it.
    place: &'a str,
}

pub struct Plan<'a> {
    pub(crate) corpus: &'a Corpus,
    pub(crate) window: Option<usize>,
    pieces: Vec<Piece<'a>>,
    /// For each reading, the indexes in `pieces` of each sample's texts.
    readings: Vec<(Reading, Vec<Vec<usize>>)>,
}

pub struct Measured {
    pub(crate) name: String,
    pub(crate) own_threshold: f64,
    /// For each reading, the answer for each sample.
    pub(crate) readings: Vec<(Reading, Vec<Answer>)>,
    pub(crate) calls: usize,
    /// Answers that came from the store.
    pub(crate) reused: usize,
}

impl<'a> Plan<'a> {
    pub fn new(corpus: &'a Corpus, window: Option<usize>) -> Self {
        let (mut pieces, mut known) = (Vec::new(), HashMap::new());
        let mut index_of = |text: &'a str, place: &'a str| {
            *known.entry(text).or_insert_with(|| {
                pieces.push(Piece { text, fingerprint: fingerprint(text), place });
                pieces.len() - 1
            })
        };
        let samples = &corpus.samples;
        let whole = samples.iter().map(|s| vec![index_of(&s.text, &s.place)]).collect();
        let mut readings = vec![(Reading::Whole, whole)];
        if let Some(size) = window {
            let windowed = samples.iter().map(|sample| {
                windows(&sample.text, size)
                    .into_iter()
                    .map(|w| index_of(w, &sample.place))
                    .collect()
            });
            readings.push((Reading::Windowed, windowed.collect()));
        }
        Self { corpus, window, pieces, readings }
    }

    /// For each detector.
    pub fn calls(&self) -> usize {
        self.pieces.len()
    }

    pub fn characters(&self) -> usize {
        self.pieces.iter().map(|piece| piece.text.chars().count()).sum()
    }

    /// One failed call fails the detector, and none of its new scores is kept: the texts that it
    /// fails on may be just those that matter.
    pub fn measure(&self, spec: &Spec, store: &mut Store, tick: &dyn Fn()) -> Result<Measured> {
        let known = store.detectors.entry(spec.identity()).or_default();
        let fresh = self.ask(spec, known, tick)?;
        let calls = fresh.len();
        known.extend(fresh);
        let worst_of = |pieces: &Vec<usize>| {
            let answers = pieces.iter().map(|&piece| known[&self.pieces[piece].fingerprint]);
            let both = |a: Answer, b: Answer| Answer {
                score: a.score.max(b.score),
                microseconds: a.microseconds.saturating_add(b.microseconds),
            };
            answers.reduce(both).unwrap_or_default()
        };
        let readings = self.readings.iter();
        Ok(Measured {
            name: spec.name.clone(),
            own_threshold: spec.threshold,
            readings: readings
                .map(|(how, all)| (*how, all.iter().map(worst_of).collect()))
                .collect(),
            calls,
            reused: self.calls() - calls,
        })
    }

    fn ask(&self, spec: &Spec, known: &Answers, tick: &dyn Fn()) -> Result<Answers> {
        let is_new = |piece: &&Piece| !known.contains_key(&piece.fingerprint);
        let mut fresh = Answers::new();
        if !self.pieces.iter().any(|piece| is_new(&piece)) {
            return Ok(fresh);
        }
        let mut detector = spec.start()?;
        detector.score(WARM_UP)?;
        for piece in self.pieces.iter().inspect(|_| tick()).filter(is_new) {
            let started = Instant::now();
            let score = detector.score(piece.text).map_err(|e| e.at(piece.describe()))?;
            let microseconds = started.elapsed().as_micros() as u64;
            fresh.insert(piece.fingerprint.clone(), Answer { score, microseconds });
        }
        detector.finish()?;
        Ok(fresh)
    }
}

impl Piece<'_> {
    fn describe(&self) -> String {
        format!("on a text of {} characters made from {}", self.text.chars().count(), self.place)
    }
}
