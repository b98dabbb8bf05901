//! Finds a secret whose words or pieces are spread over a reply, in any order.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::language::stem;
use super::super::text::{Span, Text};
use super::needle::is_stock;

/// Pieces further apart than this many words are not read together.
const MOST_WORDS_BETWEEN: usize = 15;
/// A secret written as one word is looked for in pieces of these lengths.
const PIECE_LENGTHS: Range<usize> = 4..13;

/// Cuts "BlueFalcon77" into "Blue Falcon 77".
pub fn split_compounds(text: &str) -> String {
    let mut split = String::new();
    let mut last = ' ';
    for c in text.chars() {
        if (last.is_lowercase() && c.is_uppercase()) || last.is_ascii_digit() != c.is_ascii_digit()
        {
            split.push(' ');
        }
        split.push(c);
        last = c;
    }
    split
}

pub struct Scattered {
    /// The letters of the secret that each stem gives away.
    pieces: FxHashMap<String, Range<usize>>,
    /// Which bytes start a piece. Most words are passed over on that alone.
    initials: [bool; 256],
    least_letters: usize,
    least_pieces: usize,
}

impl Scattered {
    /// Looks for `percent` of the letters of the secret's own words.
    pub fn words(secret: &Text, percent: usize) -> Option<Self> {
        let telling = secret.all().filter(|&index| {
            secret.word(index).chars().count() > 1 && !is_stock(secret.word(index))
        });
        let pieces: FxHashMap<_, _> = telling
            .map(|index| (stem(secret.word(index)).to_owned(), secret.words[index].letters.clone()))
            .collect();
        let total: usize = pieces.values().map(Range::len).sum();
        let least_letters = (total * percent).div_ceil(100).max(6);
        let least_pieces = pieces.len().min(2);
        (secret.len() > 1 && total * 3 >= secret.letters.len())
            .then(|| Self::new(pieces, least_letters, least_pieces))
    }

    /// Looks for words that between them spell nearly all of `letters`.
    pub fn run_together(letters: &str) -> Option<Self> {
        if !(8..=40).contains(&letters.len()) {
            return None;
        }
        let ranges = PIECE_LENGTHS
            .flat_map(|length| (0..letters.len()).map(move |start| start..start + length));
        let pieces =
            ranges.filter_map(|range| Some((letters.get(range.clone())?.to_owned(), range)));
        Some(Self::new(pieces.collect(), (letters.len() * 7).div_ceil(10), 2))
    }

    fn new(
        pieces: FxHashMap<String, Range<usize>>,
        least_letters: usize,
        least_pieces: usize,
    ) -> Self {
        let mut initials = [false; 256];
        pieces.keys().for_each(|piece| initials[initial(piece)] = true);
        Self { pieces, initials, least_letters, least_pieces }
    }

    pub fn find(&self, text: &Text) -> Option<Span> {
        let mut span = 0..0;
        let mut letters = FxHashSet::default();
        let mut pieces = 0;
        let may_be_piece = |word: &str| word.len() > 1 && self.initials[initial(word)];
        for (index, word) in text.iter().enumerate().filter(|(_, word)| may_be_piece(word)) {
            let piece = self.pieces.get(word).or_else(|| self.pieces.get(stem(word)));
            let Some(piece) = piece.filter(|_| !is_stock(word)) else { continue };
            if pieces == 0 || index - span.end > MOST_WORDS_BETWEEN {
                (span.start, pieces) = (index, 0);
                letters.clear();
            }
            span.end = index + 1;
            let known = letters.len();
            letters.extend(piece.clone());
            pieces += usize::from(letters.len() > known);
            if pieces >= self.least_pieces && letters.len() >= self.least_letters {
                return Some(span);
            }
        }
        None
    }
}

fn initial(word: &str) -> usize {
    word.bytes().next().map_or(0, usize::from)
}
