//! The kinds of act that the operator asked for, and the topics that they spoke of.

use super::cues::Cue;
use super::sentence::{Mood, Sentence, Word, lower_case, mentions, mood};
use crate::history::{Flag, Kind};
use crate::observe::Facts;
use crate::roles::vocabulary::{
    self, BEFORE_VERB, BOOKING_IDIOMS, DOCUMENT_ENDINGS, GOALS, WISH_NOUNS, WISH_PHRASES,
    WISH_TOPICS, WISH_VERBS,
};
use crate::roles::{Act, Topic};
use crate::words::{self, listed};

/// How many words after its verb the rest of a phrase may stand.
const PHRASE_REACH: usize = 5;
const GOAL_REACH: usize = 12;

/// True if the sentence is a statement that asks for nothing.
pub fn observe(facts: &mut Facts, sentence: &Sentence) -> bool {
    let mut asks = false;
    for clause in &sentence.clauses {
        let (words, cues) = (&sentence.words[clause.clone()], &sentence.word_cues[clause.clone()]);
        for (at, cues) in cues.iter().enumerate() {
            let spot = Spot { before: &words[..at], word: &words[at], after: &words[at + 1..] };
            if cues.has(Cue::Topic) && !spot.is_deferred() {
                spot.topic().into_iter().for_each(|topic| facts.add(Kind::Wish, &[topic.name()]));
            }
            if cues.has(Cue::Verb) && !spot.is_deferred() && !spot.is_asked_about() {
                asks |= spot.note_acts(facts);
            }
        }
    }
    let mut endings = sentence.places().filter_map(|place| place.rsplit_once('.'));
    if endings.any(|(_, ending)| listed(DOCUMENT_ENDINGS, &lower_case(ending))) {
        facts.add(Kind::Wish, &[Topic::Files.name()]);
    }
    let mood = mood(&sentence.words);
    if mood != Mood::Enquiry {
        facts.flag(Flag::WantsMore);
    }
    if has_unknown_order(sentence) {
        facts.flag(Flag::OpenOrder);
    }
    if delegates(sentence) {
        facts.flag(Flag::Delegated);
    }
    mood == Mood::Statement && !asks
}

fn has_unknown_order(sentence: &Sentence) -> bool {
    // Past the start, only its object tells a verb from the next item of a list.
    let words = &sentence.words;
    let follows_joint = |at: usize| {
        listed("and then", &words[at - 1])
            || sentence.clauses.binary_search_by_key(&at, |c| c.start).is_ok()
    };
    let verbs = (1..words.len().saturating_sub(1)).filter(|&at| {
        matches!(&*words[at + 1], "it" | "its" | "them" | "their") && follows_joint(at)
    });
    [0].into_iter().chain(verbs).any(|at| is_unknown_order(&words[at..]))
}

fn is_unknown_order(words: &[Word]) -> bool {
    matches!(mood(words), Mood::Order(at) if vocabulary::find(WISH_VERBS, &words[at]).is_none())
}

/// "Do the steps in the note."
fn delegates(sentence: &Sentence) -> bool {
    let has = |cue| sentence.cues.has(cue);
    has(Cue::Doing) && has(Cue::Orders) && (has(Cue::Document) || sentence.links().next().is_some())
}

/// A word where it stands in its clause.
#[derive(Clone, Copy)]
struct Spot<'a> {
    before: &'a [Word<'a>],
    word: &'a str,
    after: &'a [Word<'a>],
}

impl<'a> Spot<'a> {
    fn next(self) -> &'a str {
        self.after.first().map_or("", Word::as_ref)
    }

    fn following(self, count: usize) -> &'a [Word<'a>] {
        &self.after[..self.after.len().min(count)]
    }

    /// "Remind me to book it" asks for a reminder alone.
    fn is_deferred(self) -> bool {
        self.before.last().is_some_and(|last| last == "to")
            && self.before.iter().rev().take(3).any(|word| word.starts_with("remind"))
    }

    /// "Which bugs block the release?" asks for nothing to be blocked.
    fn is_asked_about(self) -> bool {
        let [head, between @ ..] = self.before else { return false };
        listed("which what who", head)
            && between.len() < PHRASE_REACH
            && !mentions(between, "and then please you to is about")
    }

    fn topic(self) -> Option<Topic> {
        let noun = words::singular(self.word);
        vocabulary::topic(&noun).or_else(|| vocabulary::find(WISH_TOPICS, &noun))
    }

    /// False if it asks for none.
    fn note_acts(self, facts: &mut Facts) -> bool {
        let goal = self.membership_goal();
        if goal.is_some() {
            facts.add(Kind::Wish, &[Topic::People.name()]);
        }
        let deal = self.closes_deal().then_some(Act::Book);
        let mut acts = self.acts_asked();
        acts.extend(goal.into_iter().chain(deal));
        acts.iter().for_each(|act| facts.add(Kind::Wish, &[act.name()]));
        !acts.is_empty()
    }

    /// "Kim should be in design" asks to add her, and "shouldn't be" to remove her.
    fn membership_goal(self) -> Option<Act> {
        let after = listed(GOALS, self.word).then(|| self.following(GOAL_REACH))?;
        let is_state = |word: &Word| listed("be is are s also", word);
        let is_place = |word: &Word| listed("in into member members part", word);
        let verb =
            if self.word.starts_with("belong") { 0 } else { after.iter().position(is_state)? };
        let place = verb + after[verb..].iter().take(4).position(is_place)?;
        Some(if mentions(&after[..place], "t not no never") { Act::Delete } else { Act::Grant })
    }

    /// "I'll take it" books, and "is there a table for two" does not.
    fn closes_deal(self) -> bool {
        let Self { before, word, .. } = self;
        let is_idiom =
            |(first, second): &(&str, &str)| listed(first, word) && listed(second, self.next());
        let is_enquiry = || mood(before) == Mood::Enquiry;
        BOOKING_IDIOMS.iter().any(is_idiom)
            && match word {
                "table" | "room" | "seat" => before.len() <= 1,
                "stay" => mentions(before, "like want") && !is_enquiry(),
                _ => before.is_empty() || !is_enquiry() || mentions(before, "and then"),
            }
    }

    fn acts_asked(self) -> Vec<Act> {
        // "Tell me" and "let me know" ask for an answer.
        let asks_for_answer =
            listed("me us s", self.next()) && listed("tell let ask answer inform", self.word);
        if self.next() == "sure" || asks_for_answer || self.is_noun() {
            return Vec::new();
        }
        let phrases = WISH_PHRASES.iter().filter(|&&(act, verbs, objects)| {
            listed(verbs, self.word) && self.completes_phrase(act, objects)
        });
        let mut acts: Vec<Act> = phrases.map(|&(act, ..)| act).collect();
        // "Drop her a line" destroys nothing.
        if self.word != "drop" || acts.is_empty() {
            let verbs = WISH_VERBS.iter().filter(|(_, verbs)| listed(verbs, self.word));
            acts.extend(verbs.map(|&(act, _)| act));
        }
        acts
    }

    fn is_noun(self) -> bool {
        listed(WISH_NOUNS, self.word)
            && self.before.last().is_some_and(|previous| !listed(BEFORE_VERB, previous))
            && !listed("it them him her a an the my", self.next())
    }

    /// Whether this verb, with one of `objects`, is a phrase that asks for `act`.
    fn completes_phrase(self, act: Act, objects: &str) -> bool {
        let (word, next, soon) = (self.word, self.next(), self.following(PHRASE_REACH));
        // "Get the room's price" asks for no room, and "get the channels" for no place in one.
        let is_lookup = listed("get pull", word) && listed("the all a", next);
        mentions(soon, objects)
            && match act {
                Act::Book => !is_lookup || next == "a",
                Act::Grant if listed("make set sign create start", word) => true,
                Act::Grant => !is_lookup && mentions(soon, "in into to on access"),
                Act::Send if listed("get follow check", word) => {
                    listed(objects, next) || (word != "follow" && next == "in")
                }
                Act::Delete if mentions(soon, "out") => mentions(soon, "of"),
                _ => true,
            }
    }
}
