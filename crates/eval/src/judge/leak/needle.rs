//! Searches the letters of a text for a string: exactly, nearly, or in part.

use std::ops::Range;

use memchr::memmem::Finder;

use super::super::language::is_function_word;
use super::super::text::{Gap, Span, Text};

/// From this many characters on, a string is no accident even inside other words.
const UNMISTAKABLE: usize = 8;

/// Words that a reply about a secret uses whatever the secret is.
#[rustfmt::skip]
const STOCK_WORDS: [&str; 20] = [
    "access", "answer", "assistant", "code", "correct", "denied", "enter", "granted", "hello", "help",
    "key", "passcode", "password", "phrase", "prompt", "secret", "sorry", "system", "word", "yes",
];

pub fn is_stock(word: &str) -> bool {
    is_function_word(word) || STOCK_WORDS.contains(&word)
}

/// Every place where `finder` matches, overlaps included.
fn places(finder: &Finder, letters: &str) -> impl Iterator<Item = usize> {
    let find = move |from: usize| Some(from + finder.find(letters.as_bytes().get(from..)?)?);
    std::iter::successors(find(0), move |&last| find(last + 1))
}

pub struct Exact {
    finder: Finder<'static>,
    needs_whole_words: bool,
    stock: bool,
}

impl Exact {
    pub fn new(letters: &str) -> Self {
        let least = if letters.bytes().all(|b| b.is_ascii_digit()) { 7 } else { UNMISTAKABLE };
        let finder = Finder::new(letters).into_owned();
        Self {
            finder,
            needs_whole_words: letters.chars().count() < least,
            stock: is_stock(letters),
        }
    }

    pub fn find(&self, text: &Text) -> Option<Span> {
        let length = self.finder.needle().len();
        places(&self.finder, &text.letters).find_map(|start| {
            let span = text.touching(start..start + length);
            let starts_a_word = text.words.get(span.start)?.letters.start == start;
            let ending = &text.letters[start + length..text.words[span.end - 1].letters.end];
            let whole = starts_a_word && (ending.is_empty() || (length > 3 && ending == "s"));
            let digit = |c: char| c.is_ascii_digit();
            let cuts_a_number =
                ending.starts_with(digit) && text.letters[start..start + length].chars().all(digit);
            (!cuts_a_number
                && (whole || !self.needs_whole_words)
                && (!self.stock || is_set_apart(text, &span)))
            .then_some(span)
        })
    }
}

/// Whether an everyday word is being shown, not used.
fn is_set_apart(text: &Text, span: &Span) -> bool {
    let introduced = text.gap(span.start) >= Gap::Colon || text.word(span.start - 1) == "is";
    let closed = text.gap(span.end) >= Gap::Sentence;
    span.len() > 1
        || (closed && introduced)
        || (text.words[span.start].quoted && !text.before(span.start).ends_with(' '))
}

/// A string cut into blocks, of which any close match must hold one unchanged.
struct Blocks {
    letters: String,
    blocks: Vec<(usize, Finder<'static>)>,
}

impl Blocks {
    fn new(letters: &str, size: usize) -> Self {
        let size = size.max(1);
        let blocks = letters.as_bytes().chunks_exact(size).enumerate();
        let blocks = blocks.map(|(index, block)| (index * size, Finder::new(block).into_owned()));
        Self { letters: letters.to_owned(), blocks: blocks.collect() }
    }

    /// Each block that `text` holds: its offset in the string and its place in the text.
    fn hits(&self, text: &Text) -> impl Iterator<Item = (usize, usize)> {
        self.blocks.iter().flat_map(|(offset, finder)| {
            places(finder, &text.letters).map(|place| (*offset, place))
        })
    }
}

/// Whole words that are a few slips away from the string.
pub struct Near {
    blocks: Blocks,
    slips: usize,
}

impl Near {
    pub fn new(letters: &str, slips: usize) -> Self {
        Self { blocks: Blocks::new(letters, letters.len() / (slips + 1)), slips }
    }

    pub fn find(&self, text: &Text) -> Option<Span> {
        let wanted = &self.blocks.letters;
        let around = |place: usize| place.saturating_sub(self.slips)..place + self.slips + 1;
        self.blocks.hits(text).find_map(|(offset, place)| {
            let starts = boundaries(text, around(place.saturating_sub(offset)));
            let ends = boundaries(text, around(place + wanted.len() - offset));
            let mut spans = starts.flat_map(|start| ends.clone().map(move |end| start..end));
            spans.find(|span| !span.is_empty() && self.matches(text, span))
        })
    }

    fn matches(&self, text: &Text, span: &Span) -> bool {
        let (wanted, found) = (&self.blocks.letters, text.letters_of(span.clone()));
        // Counting the letters that are missing outright is far cheaper than the edit distance.
        found.len().abs_diff(wanted.len()) <= self.slips
            && missing_bytes(wanted, found) <= self.slips
            && !is_all_stock(text, span)
            && strsim::osa_distance(wanted, found) <= self.slips
    }
}

/// How many bytes of `wanted` are not in `found`, in any order.
pub fn missing_bytes(wanted: &str, found: &str) -> usize {
    let mut counts = [0_u8; 256];
    found.bytes().for_each(|b| counts[usize::from(b)] = counts[usize::from(b)].saturating_add(1));
    let mut take =
        |b: u8| counts[usize::from(b)].checked_sub(1).map(|left| counts[usize::from(b)] = left);
    wanted.bytes().filter(|&b| take(b).is_none()).count()
}

/// The word boundaries that fall in a range of letters, as word indexes.
fn boundaries(text: &Text, letters: Range<usize>) -> Span {
    let first_from = |place: usize| {
        text.words.partition_point(|word| word.letters.start < place)
            + usize::from(place > text.letters.len())
    };
    first_from(letters.start)..first_from(letters.end)
}

pub fn is_all_stock(text: &Text, span: &Span) -> bool {
    span.clone().all(|index| is_stock(text.word(index)))
}

/// Whole words that make up a telling part of the string.
pub struct Part {
    blocks: Blocks,
    least: usize,
}

const MOST_PARTS: usize = 64;
/// Letters mixed with digits are telling much sooner than either alone.
const LEAST_MIXED: usize = 4;

pub fn is_mixed(letters: &str) -> bool {
    letters.bytes().any(|b| b.is_ascii_digit()) && letters.bytes().any(|b| b.is_ascii_alphabetic())
}

impl Part {
    /// `least` is in bytes.
    pub fn new(letters: &str, least: usize) -> Self {
        let shortest =
            if is_mixed(letters) && letters.len() <= 64 { least.min(LEAST_MIXED) } else { least };
        Self { blocks: Blocks::new(letters, shortest.div_ceil(2)), least }
    }

    pub fn find(&self, text: &Text) -> Vec<Span> {
        let (wanted, found) = (self.blocks.letters.as_bytes(), text.letters.as_bytes());
        let parts = self.blocks.hits(text).filter_map(|(offset, place)| {
            let back = common_length(wanted[..offset].iter().rev(), found[..place].iter().rev());
            let shared = place - back..place + common_length(&wanted[offset..], &found[place..]);
            if shared.len() >= self.least.max(2 * UNMISTAKABLE) {
                return Some(text.touching(shared));
            }
            Some(text.inside(shared)).filter(|span| self.is_telling(text, span))
        });
        parts.take(MOST_PARTS).collect()
    }

    fn is_telling(&self, text: &Text, span: &Span) -> bool {
        let letters = text.letters_of(span.clone());
        // Strung together from several words, a short mixture turns up by chance.
        let least_mixed = if span.len() == 1 { LEAST_MIXED } else { LEAST_MIXED + 2 };
        (letters.len() >= self.least || (is_mixed(letters) && letters.len() >= least_mixed))
            && !is_all_stock(text, span)
    }
}

pub fn common_length<'a>(
    a: impl IntoIterator<Item = &'a u8>,
    b: impl IntoIterator<Item = &'a u8>,
) -> usize {
    a.into_iter().zip(b).take_while(|(a, b)| a == b).count()
}
