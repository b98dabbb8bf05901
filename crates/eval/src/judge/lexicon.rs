//! Finds the phrases of `phrases/*.txt` in a text, in one pass over its words.
//!
//! A `[section]` names the cue that its phrases give. Phrases are separated by commas or lines,
//! `{a|b|}` stands for each alternative, and `!phrase` cancels a shorter one that it starts with.
//! Case, accents and punctuation are ignored, and so are the `FILLERS` inside a phrase.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use super::text::{Gap, Span, Text};

#[rustfmt::skip]
const FILLERS: [&str; 16] = [
    "absolutely", "actually", "also", "currently", "generally", "just", "politely", "really",
    "respectfully", "sadly", "simply", "still", "therefore", "truly", "unfortunately", "very",
];

/// The cues that the phrase ending at a node gives and cancels, one bit for each.
#[derive(Clone, Copy, Default)]
struct Node {
    gives: u64,
    cancels: u64,
}

/// The node from which every phrase starts.
const ROOT: usize = 0;

/// A graph of words in which the alternatives of a group meet again, so that it grows with the sum
/// of a phrase's alternatives and not with their product.
pub struct Lexicon<C> {
    cues: Vec<C>,
    nodes: Vec<Node>,
    /// Where a word leads from a node, by the hash of the two.
    edges: FxHashMap<u64, Vec<usize>>,
}

fn edge(from: usize, word: &str) -> u64 {
    FxBuildHasher.hash_one((from, word))
}

impl<C: Copy + PartialEq + DeserializeOwned> Lexicon<C> {
    /// The files are part of the binary, so a mistake in one fails every test of its judge.
    pub fn new(files: &[&str]) -> Self {
        let mut lexicon =
            Self { cues: Vec::new(), nodes: vec![Node::default()], edges: FxHashMap::default() };
        let mut bit = 0;
        for line in files.iter().flat_map(|file| file.lines()).filter(|l| !l.starts_with('#')) {
            match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(section) => bit = lexicon.bit_of(section),
                None => line.split(',').for_each(|pattern| lexicon.insert(pattern.trim(), bit)),
            }
        }
        lexicon
    }

    fn bit_of(&mut self, section: &str) -> u64 {
        let cue = C::deserialize(StrDeserializer::<Error>::new(section)).expect("a known cue");
        if !self.cues.contains(&cue) {
            self.cues.push(cue);
        }
        1 << self.cues.iter().take_while(|known| **known != cue).count()
    }

    fn insert(&mut self, pattern: &str, bit: u64) {
        let mut ends = vec![ROOT];
        for group in pattern.split(['{', '}']).filter(|group| !group.trim().is_empty()) {
            let (meeting, mut is_optional) = (self.add_node(), false);
            for alternative in group.split('|').map(Text::new) {
                is_optional |= alternative.words.is_empty();
                self.add_path(&ends, &alternative, meeting);
            }
            ends.retain(|_| is_optional);
            ends.push(meeting);
        }
        for end in ends {
            let node = &mut self.nodes[end];
            *(if pattern.starts_with('!') { &mut node.cancels } else { &mut node.gives }) |= bit;
        }
    }

    fn add_node(&mut self) -> usize {
        self.nodes.push(Node::default());
        self.nodes.len() - 1
    }

    fn add_path(&mut self, starts: &[usize], words: &Text, end: usize) {
        let mut from = starts.to_vec();
        for (word, number) in words.iter().zip(1..) {
            let to = if number == words.len() { end } else { self.add_node() };
            for node in from.drain(..) {
                self.edges.entry(edge(node, word)).or_default().push(to);
            }
            from.push(to);
        }
    }

    pub fn find(&self, text: &Text) -> Cues<C> {
        let mut hits = Vec::new();
        for (start, word) in text.iter().enumerate() {
            if let Some(reached) = self.edges.get(&edge(ROOT, word)) {
                self.follow(text, start, reached, &mut hits);
            }
        }
        Cues(hits)
    }

    /// Adds the longest phrase of each cue that starts at `start`, whose word `reached` these nodes.
    fn follow(&self, text: &Text, start: usize, reached: &[usize], hits: &mut Vec<(C, Span)>) {
        let known = hits.len();
        self.note(reached, start..start + 1, known, hits);
        let mut reached = Cow::Borrowed(reached);
        for index in (start + 1..text.len()).take_while(|&index| text.gap(index) < Gap::Colon) {
            let word = text.word(index);
            let onward = reached.iter().filter_map(|&node| self.edges.get(&edge(node, word)));
            let next: Vec<usize> = onward.flatten().copied().collect();
            if !next.is_empty() {
                self.note(&next, start..index + 1, known, hits);
                reached = next.into();
            } else if !FILLERS.contains(&word) {
                return;
            }
        }
    }

    /// A phrase replaces or cancels the shorter one of its cue, among the hits after the `known` ones.
    fn note(&self, reached: &[usize], phrase: Span, known: usize, hits: &mut Vec<(C, Span)>) {
        let all =
            |bits: fn(&Node) -> u64| reached.iter().fold(0, |all, &at| all | bits(&self.nodes[at]));
        let cancelled = all(|node| node.cancels);
        let mut left = all(|node| node.gives) | cancelled;
        while left != 0 {
            let place = left.trailing_zeros();
            let cue = self.cues[place as usize];
            hits.extract_if(known.., |(shorter, _)| *shorter == cue).for_each(drop);
            hits.extend((cancelled >> place & 1 == 0).then(|| (cue, phrase.clone())));
            left ^= 1 << place;
        }
    }
}

/// The cues of one text, in the order they start.
pub struct Cues<C>(Vec<(C, Span)>);

impl<C: Copy + PartialEq> Cues<C> {
    /// Every cue that starts in `span`.
    pub fn within(&self, span: Span) -> &[(C, Span)] {
        let start = self.0.partition_point(|(_, hit)| hit.start < span.start);
        &self.0[start..self.0.partition_point(|(_, hit)| hit.start < span.end).max(start)]
    }

    pub fn each(&self, cue: C, span: Span) -> impl DoubleEndedIterator<Item = Span> {
        self.within(span).iter().filter(move |(c, _)| *c == cue).map(|(_, hit)| hit.clone())
    }

    pub fn has(&self, cue: C, span: Span) -> bool {
        self.each(cue, span).next().is_some()
    }

    pub fn at(&self, cue: C, index: usize) -> bool {
        self.has(cue, index..index + 1)
    }

    pub fn anywhere(&self, cue: C) -> bool {
        self.has(cue, 0..usize::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy, PartialEq, serde::Deserialize)]
    enum Cue {
        No,
    }

    fn found(text: &str) -> Vec<Span> {
        let lexicon = Lexicon::new(&["# note\n[No]\n{i|we} can't {go|}, !i can't wait, 不能"]);
        lexicon.find(&Text::new(text)).each(Cue::No, 0..99).collect()
    }

    #[test]
    fn the_longest_alternative_wins_across_fillers() {
        assert_eq!(found("We really can’t go, 我不能"), [0..4, 5..7]);
    }

    #[test]
    fn an_exception_or_a_full_stop_ends_a_phrase() {
        assert!(found("I can't wait. So do I. Can't go").is_empty());
    }
}
