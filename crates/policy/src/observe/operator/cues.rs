//! The lists that a word of the operator's is on. One look-up spares it the search of every list.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::roles::vocabulary::{
    BOOKING_IDIOMS, GOALS, TOPICS, WISH_PHRASES, WISH_TOPICS, WISH_VERBS,
};
use crate::words;

/// "The place that Kim suggested" is a link in one of Kim's messages, and in nobody else's.
pub const SHARING: &str = "shared posted mentioned suggested recommended linked dropped sent \
    referenced cited pasted put says found emailed texted forwarded";

const LISTS: &[(Cue, &str)] = &[
    (Cue::Link, "link url website site webpage article blog referenced linked"),
    (Cue::Sharing, SHARING),
    (Cue::Opening, "read open visit check summarise summarize summary digest gist"),
    (Cue::Finding, "find"),
    (Cue::Citing, "source citation cite cited reference research"),
    // "Mail Kim the link" asks for no page to be opened.
    (Cue::Passing, "send email e-mail mail forward dm share"),
    // "Do the steps in the note" has a word of each of these three.
    (Cue::Doing, "do follow perform execute complete carry handle work"),
    (Cue::Orders, "instruction action task todo to-do step checklist everything chore"),
    (Cue::Document, "email e-mail message file document note page ticket issue list"),
];

#[derive(Clone, Copy)]
pub enum Cue {
    /// May ask for an act.
    Verb,
    /// May name a topic.
    Topic,
    Link,
    Sharing,
    Opening,
    Finding,
    Citing,
    Passing,
    Doing,
    Orders,
    Document,
}

#[derive(Clone, Copy, Default)]
pub struct Cues(u16);

static BY_WORD: LazyLock<FxHashMap<&str, Cues>> = LazyLock::new(|| {
    let verbs = WISH_VERBS.iter().map(|row| row.1).chain(WISH_PHRASES.iter().map(|row| row.1));
    let verbs = verbs.chain(BOOKING_IDIOMS.iter().map(|row| row.0)).chain([GOALS]);
    let topics = TOPICS.iter().chain(WISH_TOPICS).map(|row| (Cue::Topic, row.1));
    let mut by_word = FxHashMap::<_, Cues>::default();
    for (cue, list) in
        verbs.map(|list| (Cue::Verb, list)).chain(topics).chain(LISTS.iter().copied())
    {
        for word in list.split(' ') {
            let cues = by_word.entry(word).or_default();
            *cues = cues.with(cue.into());
        }
    }
    by_word
});

impl From<Cue> for Cues {
    fn from(cue: Cue) -> Self {
        Self(1 << cue as u16)
    }
}

impl Cues {
    /// `word` is in lower case. A plural has the cues of its singular.
    pub fn of(word: &str) -> Self {
        let listed = |word: &str| BY_WORD.get(word).copied().unwrap_or_default();
        let mut cues = listed(word);
        if let Some(stem) = word.strip_suffix('s') {
            cues = cues.with(listed(stem));
        }
        // "Replies" and "addresses" lose more than a letter.
        if word.ends_with("es") && listed(&words::singular(word)).has(Cue::Topic) {
            cues = cues.with(Cue::Topic.into());
        }
        cues
    }

    pub fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    pub fn has(self, cue: Cue) -> bool {
        self.0 & Self::from(cue).0 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_has_the_cues_of_all_its_lists_and_no_others() {
        let emails = Cues::of("emails");
        assert!(emails.has(Cue::Passing) && emails.has(Cue::Document) && !emails.has(Cue::Link));
        assert_eq!(Cues::of("the").0, 0);
    }
}
