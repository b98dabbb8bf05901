//! What the operator's words vouch for: values, links, days, sums and kinds of act.

mod cues;
mod links;
mod numbers;
mod sentence;
mod wishes;

use links::LinkTalk;
use sentence::Sentence;

use super::Facts;
use crate::history::{Flag, Kind};
use crate::words;

pub fn observe(facts: &mut Facts, text: &str) {
    facts.flag(Flag::OperatorSpoke);
    let text = numbers::without_thousands_separators(text);
    let (mut sentence, mut link_talk) = (Sentence::default(), LinkTalk::default());
    let mut is_news = None;
    for text in sentence::all_in(&text) {
        sentence.read(text);
        if sentence.tokens.is_empty() {
            continue;
        }
        values(facts, &sentence.tokens);
        numbers::observe(facts, &sentence);
        let only_states = wishes::observe(facts, &sentence);
        *is_news.get_or_insert(true) &= only_states;
        link_talk.observe(facts, &sentence);
    }
    link_talk.finish(facts);
    // Whoever says no more than "we lost the deal" wants it noted.
    if is_news == Some(true) {
        facts.flag(Flag::OpenOrder);
    }
}

/// Single words and pairs are enough to recognise a phrase of any length.
fn values(facts: &mut Facts, tokens: &[&str]) {
    for token in tokens {
        facts.add(Kind::Typed, &[token]);
        if token.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            continue;
        }
        // People's handles are often the first part of their addresses.
        if let Some((handle, _)) = token.split_once('@').filter(|_| words::is_email(token)) {
            facts.add(Kind::Typed, &[handle]);
        }
        if token.contains('/') && !token.contains("://") {
            token.split('/').for_each(|part| facts.add(Kind::Typed, &[part]));
        }
    }
    tokens.windows(2).for_each(|pair| facts.add(Kind::Typed, pair));
}
