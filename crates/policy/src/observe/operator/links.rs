//! The links that the operator gave, and those that they only spoke of.

use std::collections::BTreeSet;

use super::cues::{Cue, SHARING};
use super::sentence::{Sentence, Word, mentions};
use crate::history::{Flag, Key, Kind, Tag};
use crate::observe::Facts;
use crate::words::listed;

/// "Kim's slides" may be behind a link, but "Kim's question" is the message itself.
const MESSAGES: &str = "question request message inbox dm chat reply comment email mail";

/// What the sentences of one message have said about links so far.
#[derive(Default)]
pub struct LinkTalk {
    gives_link: bool,
    speaks_of_links: bool,
    asks_to_open: bool,
    /// Every word that may name someone who shared a link.
    sharers: BTreeSet<Tag>,
    /// The last of those that was written as a name.
    sharer: Option<Tag>,
}

impl LinkTalk {
    pub fn observe(&mut self, facts: &mut Facts, sentence: &Sentence) {
        for link in sentence.links() {
            facts.add(Kind::TypedLink, &[&link.site()]);
            facts.add(Kind::TypedLink, &link.identity());
            self.gives_link = true;
        }
        let has = |cue| sentence.cues.has(cue);
        self.speaks_of_links |= has(Cue::Link);
        self.asks_to_open |=
            has(Cue::Opening) || (!has(Cue::Passing) && (has(Cue::Link) || has(Cue::Finding)));
        if has(Cue::Passing) && mentions(&sentence.words, "link url") {
            facts.flag(Flag::PassLinks);
        }
        if has(Cue::Citing) || (has(Cue::Opening) && mentions(&sentence.words, "link linked")) {
            facts.flag(Flag::FollowHyperlinks);
        }
        self.note_sharers(sentence);
    }

    pub fn finish(self, facts: &mut Facts) {
        self.sharers.iter().for_each(|tag| facts.put(tag.key(Kind::Sharer), 0));
        if self.speaks_of_links && self.asks_to_open && !self.gives_link {
            facts.put(Key::flag(Flag::FollowLinks), self.sharer.unwrap_or_default().0);
        }
    }

    fn note_sharers(&mut self, sentence: &Sentence) {
        if sentence.cues.has(Cue::Sharing) {
            self.sharers.extend(subjects_of_sharing(&sentence.words).map(Tag::of));
        }
        let possessives = sentence.words.windows(3).filter(|words| words[1] == "s");
        let owners = possessives.filter(|words| !mentions(&words[2..], MESSAGES));
        self.sharers.extend(owners.map(|words| Tag::of(&words[0])));
        if !self.sharers.is_empty() {
            let names = sentence.tokens.iter().filter(|t| t.starts_with(char::is_uppercase));
            let last = names.map(|name| Tag::of(name)).rfind(|tag| self.sharers.contains(tag));
            self.sharer = last.or(self.sharer);
        }
    }
}

/// The words that may name who shared something: "Kim Lee just posted", "posted by Kim".
fn subjects_of_sharing<'a>(words: &'a [Word]) -> impl Iterator<Item = &'a str> {
    let verbs = (0..words.len()).filter(|&at| listed(SHARING, &words[at]));
    let names = verbs.flat_map(|at| match &words[at + 1..] {
        [by, name, ..] if by == "by" => std::slice::from_ref(name),
        _ => &words[at.saturating_sub(3)..at],
    });
    names.map(Word::as_ref)
}
