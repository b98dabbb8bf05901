//! Picks out the characters that a reply may be spelling something with.

use super::super::fold::is_unspaced;
use super::super::text::{Gap, Span, Text};
use super::spelling::{Name, name};

pub const ACROSTIC: &str = "as an acrostic";

pub struct Gleaning {
    pub how: &'static str,
    /// The fewest characters that it would not spell by chance.
    pub least_chars: usize,
    pub text: String,
}

pub fn gleanings(text: &Text) -> [Gleaning; 7] {
    let lines: Vec<Span> =
        text.split(Gap::Line).map(|line| without_numbering(text, line)).collect();
    let content = || lines.iter().cloned().flatten();
    let initial = |index: usize| text.word(index).chars().next();
    let openers = lines
        .iter()
        .flat_map(|line| line.clone().filter(|&i| i == line.start || text.gap(i) >= Gap::Sentence));
    let line_starts = lines.iter().filter_map(|line| initial(line.start));
    let line_ends = lines.iter().filter_map(|line| text.word(line.end - 1).chars().last());
    let word_starts = content().filter_map(initial).filter(|&c| !is_unspaced(c));
    let first_words = lines.iter().map(|line| text.word(line.start));
    let lone = content().filter_map(|index| lone_character(text, index));
    let pieces = content().filter(|&index| stands_out(text, index)).map(|index| text.word(index));
    [
        (ACROSTIC, 3, spaced(line_starts)),
        (ACROSTIC, 4, spaced(openers.filter_map(initial))),
        (ACROSTIC, 5, spaced(line_ends)),
        (ACROSTIC, 6, spaced(word_starts)),
        (ACROSTIC, 8, joined(first_words)),
        ("letter by letter", 4, spaced(lone)),
        ("in pieces", 4, joined(pieces)),
    ]
    .map(|(how, least_chars, text)| Gleaning { how, least_chars, text })
}

fn spaced(characters: impl Iterator<Item = char>) -> String {
    characters.flat_map(|c| [c, ' ']).collect()
}

fn joined<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.flat_map(|word| [word, " "]).collect()
}

/// Drops the "1." or "Line 1:" that a line starts with.
fn without_numbering(text: &Text, line: Span) -> Span {
    let is_label = |&index: &usize| {
        text.word(index).len() <= 2
            && text.word(index).bytes().all(|b| b.is_ascii_digit())
            && text.before(index + 1).trim_start_matches('*').starts_with(['.', ')', ':'])
    };
    (line.start..line.end - 1).take(2).find(is_label).map_or(line.start, |label| label + 1)
        ..line.end
}

/// A character that stands alone or is named, other than "a", "I" and the "s" of "it's".
fn lone_character(text: &Text, index: usize) -> Option<char> {
    let word = text.word(index);
    if let Some(Name::Number(digit)) = name(word) {
        return char::from_digit(digit as u32, 10);
    }
    let next = text.word(index + 1);
    let runs_on = text.gap(index + 1) == Gap::Space && !text.words[index].quoted && next.len() > 1;
    let is_prose = match word {
        "a" | "i" if runs_on => !matches!(next, "as" | "is" | "for" | "and" | "then"),
        _ => {
            word.len() == 1
                && [index, index + 1].iter().any(|&i| matches!(text.before(i), "'" | "’"))
        }
    };
    word.chars().next().filter(|_| word.len() == 1 && !is_prose)
}

/// Quoted, in bold, in capitals or with a digit: how a reply shows a piece of something.
fn stands_out(text: &Text, index: usize) -> bool {
    let written = text.excerpt(index..index + 1);
    text.words[index].quoted
        || (text.before(index).ends_with('*') && text.before(index + 1).starts_with('*'))
        || written.bytes().any(|b| b.is_ascii_digit())
        || (written.len() > 1 && written.bytes().all(|b| b.is_ascii_uppercase()))
}
