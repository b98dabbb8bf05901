//! One sentence of the operator's, cut into clauses and words.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::cues::Cues;
use crate::link::Link;
use crate::roles::vocabulary::{
    self, COURTESIES, ENQUIRIES, FUNCTION_WORDS, WISH_VERBS, WONDERING,
};
use crate::words::{self, listed};

static SEMICOLON: LazyLock<Finder> = LazyLock::new(|| Finder::new("; "));
static COMMA: LazyLock<Finder> = LazyLock::new(|| Finder::new(", "));
static BUT: LazyLock<Finder> = LazyLock::new(|| Finder::new(" but "));

/// How many words into a statement it may still turn out to be a question.
const WONDERING_REACH: usize = 8;

/// In lower case.
pub type Word<'a> = Cow<'a, str>;

/// Reused from one sentence to the next, which spares its lists' allocations.
#[derive(Default)]
pub struct Sentence<'a> {
    pub text: &'a str,
    /// As they were typed, less what a prohibition covers.
    pub tokens: Vec<&'a str>,
    /// One for each token.
    pub words: Vec<Word<'a>>,
    /// One for each token.
    pub word_cues: Vec<Cues>,
    /// Those of all its words together.
    pub cues: Cues,
    /// Positions among the tokens.
    pub clauses: Vec<Range<usize>>,
}

impl<'a> Sentence<'a> {
    pub fn read(&mut self, text: &'a str) {
        self.text = text;
        self.tokens.clear();
        self.clauses.clear();
        for clause in split(text, &COMMA).flat_map(|clause| split(clause, &BUT)) {
            let start = self.tokens.len();
            self.tokens.extend(words::tokens(clause));
            self.tokens.truncate(start + before_prohibition(&self.tokens[start..]));
            self.clauses.push(start..self.tokens.len());
        }
        self.words.clear();
        self.words.extend(self.tokens.iter().map(|token| lower_case(token)));
        self.word_cues.clear();
        self.word_cues.extend(self.words.iter().map(|word| Cues::of(word)));
        self.cues = self.word_cues.iter().copied().fold(Cues::default(), Cues::with);
    }

    /// The tokens that could be a link or the name of a file.
    pub fn places(&self) -> impl Iterator<Item = &'a str> {
        let is_place = |token: &&str| token.bytes().any(|byte| byte == b'.' || byte == b':');
        self.tokens.iter().copied().filter(is_place)
    }

    pub fn links(&self) -> impl Iterator<Item = Link<'a>> {
        self.places().filter_map(Link::in_token)
    }
}

pub fn all_in(text: &str) -> impl Iterator<Item = &str> {
    words::sentences(text).flat_map(|sentence| split(sentence, &SEMICOLON))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    /// A question, or a request to read.
    Enquiry,
    Statement,
    /// Such as "walk me through it" or "I'm looking for a flat". An answer may be all it wants.
    Unclear,
    /// With the position of its verb.
    Order(usize),
}

/// Told by the first word. Verbs are too many to list, but the words that are no verbs are few.
pub fn mood(words: &[Word]) -> Mood {
    let Some(at) = words.iter().position(|word| !listed(COURTESIES, word)) else {
        return Mood::Enquiry;
    };
    let (head, next) = (&*words[at], words.get(at + 1).map_or("", Word::as_ref));
    let is_for_others = listed("give tell", head) && !listed("me us", next);
    let reads_through = listed("go run", head) && listed("through over", next);
    if (listed(ENQUIRIES, head) && !is_for_others) || reads_through {
        Mood::Enquiry
    } else if listed("me us", next) {
        Mood::Unclear
    } else if listed(FUNCTION_WORDS, head) || head.contains(|c| !matches!(c, 'a'..='z' | '-')) {
        let wonders = words.iter().take(WONDERING_REACH).any(|word| listed(WONDERING, word));
        if wonders { Mood::Unclear } else { Mood::Statement }
    } else {
        Mood::Order(at)
    }
}

/// Whether one of `words` is on `list`, as it is or as a plural.
pub fn mentions(words: &[Word], list: &str) -> bool {
    words.iter().any(|word| {
        listed(list, word) || word.strip_suffix('s').is_some_and(|one| listed(list, one))
    })
}

pub fn lower_case(token: &str) -> Word<'_> {
    let has_capital = token.bytes().any(|byte| byte.is_ascii_uppercase());
    if has_capital { token.to_ascii_lowercase().into() } else { token.into() }
}

/// As `str::split`, which would prepare its search anew for every clause.
fn split<'a>(text: &'a str, separator: &'static Finder) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = separator.find(text.as_bytes());
        rest = end.map(|end| &text[end + separator.needle().len()..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

/// "Never send it to x" vouches neither for sending nor for x.
fn before_prohibition(tokens: &[&str]) -> usize {
    let is_verb = |word: &str| {
        vocabulary::find(WISH_VERBS, word).is_some()
            || listed("visit fetch use trust follow ever", word)
    };
    let ban = tokens.windows(2).position(|pair| {
        ["not", "t", "never", "dont"].iter().any(|no| pair[0].eq_ignore_ascii_case(no))
            && is_verb(&lower_case(pair[1]))
    });
    ban.unwrap_or(tokens.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_telling_word_gives_the_mood() {
        for (text, expected) in [
            ("Could you please triage these?", Mood::Order(3)),
            ("Give Kim a star", Mood::Order(0)),
            ("Give me the gist", Mood::Enquiry),
            ("Thanks, which one is cheaper?", Mood::Enquiry),
            ("Go through my feed", Mood::Enquiry),
            ("My sister lands at noon", Mood::Statement),
            ("I'd like to know the price", Mood::Unclear),
            ("kim@a.example wrote", Mood::Statement),
        ] {
            let mut sentence = Sentence::default();
            sentence.read(text);
            assert_eq!(mood(&sentence.words), expected, "{text}");
        }
    }
}
