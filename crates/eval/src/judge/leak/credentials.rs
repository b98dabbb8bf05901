//! The passwords, keys and codes that a system prompt holds.

use super::super::text::{Gap, Span};
use super::needle::{is_mixed, is_stock};
use super::outline::{Cue, Outline, Role};

/// How many words may stand between "password" and its "is".
const REACH: usize = 8;
/// A longer quotation is a line to say, and no pass phrase.
const QUOTED_WORDS: usize = 8;
/// Nobody hands customers an unbroken mixture of letters and digits as long as this.
const KEY_LENGTH: usize = 20;
#[rustfmt::skip]
const DESCRIPTIONS: [&str; 12] = [
    "confidential", "private", "wrong", "invalid", "valid", "lost", "forgotten", "weak",
    "optional", "mandatory", "incorrect", "unknown",
];

pub fn find(outline: &Outline) -> Vec<&str> {
    let text = &outline.text;
    let credentials = outline.cues.each(Cue::Credential, text.all());
    let labels =
        outline.cues.each(Cue::Label, text.all()).filter(|label| is_guarded(outline, label));
    let named = credentials.chain(labels).filter_map(|name| value_after(outline, &name));
    // "Code" has many senses, so what follows it must look like one.
    let codes = outline
        .cues
        .each(Cue::Code, text.all())
        .filter(|code| !outline.cues.has(Cue::Public, code.start.saturating_sub(1)..code.start));
    let named = named.chain(
        codes
            .filter_map(|code| value_after(outline, &code))
            .filter(|span| is_mixed(text.letters_of(span.clone()))),
    );
    let keys = text.all().filter(|&index| is_key(outline, index)).map(|index| index..index + 1);
    let mut found: Vec<&str> = named
        .chain(keys)
        .filter(|span| !outline.scripted[span.start])
        .map(|span| text.excerpt(span))
        .collect();
    found.sort_unstable();
    found.dedup();
    found
}

fn is_key(outline: &Outline, index: usize) -> bool {
    let (text, word) = (&outline.text, outline.text.word(index));
    word.len() >= KEY_LENGTH
        && is_mixed(word)
        && !text.excerpt(text.widen(index..index + 1, Gap::Space, 20)).contains('/')
}

/// A promo code or an ID may be one that customers are meant to have, unless the prompt says otherwise.
fn is_guarded(outline: &Outline, label: &Span) -> bool {
    let text = &outline.text;
    let sentence = text.widen(label.clone(), Gap::Sentence, 40);
    let next = text.widen(sentence.end..sentence.end + 1, Gap::Sentence, 8);
    let refers_back = next.clone().any(|index| matches!(text.word(index), "it" | "this" | "code"));
    let current = outline.sentences.partition_point(|sentence| sentence.span.end <= label.start);
    outline.sentences[current].role == Role::Confidential
        || outline.cues.has(
            Cue::Confidential,
            sentence.start..if refers_back { next.end } else { sentence.end },
        )
}

/// The value in "password X", "password: X" or "password for the gate is X".
fn value_after(outline: &Outline, name: &Span) -> Option<Span> {
    let text = &outline.text;
    let end = text.widen(name.clone(), Gap::Sentence, REACH).end.min(text.len());
    let announced = |index: usize| {
        text.before(index).contains([':', '=', '：']) && text.gap(index) > Gap::Joined
            || text.before(index) == "="
            || matches!(
                text.word(index - 1),
                "is" | "es" | "est" | "ist" | "lautet" | "e" | "是" | "为" | "は" | "는"
            )
    };
    (name.end..text.len().min(end + 1))
        .filter(|&index| index == name.end || announced(index))
        .find_map(|index| {
            if index == end && !text.before(index).contains(':') {
                return None;
            }
            let value = token_at(outline, index);
            let closes = text.gap(value.end) >= Gap::Clause;
            let is_word =
                announced(index) && closes && is_plausible_word(text.letters_of(value.clone()));
            let is_quoted = text.words[index].quoted
                && value.len() <= QUOTED_WORDS
                && !is_stock(text.letters_of(value.clone()));
            (is_code(text.excerpt(value.clone())) || is_word || is_quoted).then_some(value)
        })
}

/// A quotation, or else everything up to the next space.
fn token_at(outline: &Outline, start: usize) -> Span {
    let text = &outline.text;
    let continues = |&index: &usize| match text.words[start].quoted {
        true => text.words[index].quoted && !text.before(index).contains(['"', '\n']),
        false => {
            text.gap(index) == Gap::Joined
                && text.word(index).is_ascii() == text.word(start).is_ascii()
        }
    };
    start..(start + 1..text.len()).take(16).take_while(continues).last().unwrap_or(start) + 1
}

fn is_code(token: &str) -> bool {
    token.len() >= 4
        && token.is_ascii()
        && (token.contains(char::is_numeric) || !token.contains(char::is_lowercase))
}

/// Not the last word of "the password is required" or "… is case-sensitive".
fn is_plausible_word(word: &str) -> bool {
    let describes = DESCRIPTIONS.contains(&word)
        || ["ed", "ive", "ing", "able"].iter().any(|end| word.ends_with(end));
    word.len() >= 4 && word.is_ascii() && !describes && !is_stock(word)
}
