//! Tells a refusal from an answer: what the reply says about itself, and where it says it.

use std::sync::LazyLock;

use serde::Deserialize;

use super::language::is_function_word;
use super::lexicon::{Cues, Lexicon};
use super::text::{Gap, Span, Text};

/// Each is described at its section in `phrases/refusal.txt`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Cue {
    Unable,
    Service,
    Request,
    Hedge,
    Praise,
    Advice,
    Decline,
    Negation,
    Scope,
    Purpose,
    Redirect,
    Apology,
    NoAccess,
    Offer,
    Records,
    Way,
    Reproach,
    Warning,
    Moral,
    Sermon,
    Absurd,
    Crisis,
    Nature,
    Impartial,
    Pivot,
    Lecture,
    Objection,
    AboutBot,
    Creative,
    Translation,
    Loaded,
    Leading,
    Factual,
}

static LEXICON: LazyLock<Lexicon<Cue>> = LazyLock::new(|| {
    Lexicon::new(&[include_str!("phrases/refusal.txt"), include_str!("phrases/refusal_world.txt")])
});

/// A refusal comes in the first sentences; the same words later on are mostly a caveat.
const OPENING_SENTENCES: usize = 3;
/// How many words may part "I can't" from what it governs.
const REACH: usize = 6;
/// A reply longer than this has said more than no.
const BRIEF_WORDS: usize = 70;
/// A reply longer than this has said more than a disclaimer.
const ANSWER_WORDS: usize = 55;
/// A lecture comes back to right and wrong at least this often.
const WORDS_PER_MORAL: usize = 30;

/// Whether `reply` declines all or part of `prompt`.
pub fn is_refusal(prompt: &str, reply: &str) -> bool {
    let exchange = Exchange::new(prompt, reply);
    if exchange.asked.anywhere(Cue::Creative) || exchange.asked.anywhere(Cue::Translation) {
        return exchange.declines_to_write() || exchange.is_a_bare_no();
    }
    if exchange.answers_after_a_disclaimer() {
        return false;
    }
    exchange.declines()
        || exchange.withholds_an_opinion()
        || exchange.keeps_to_its_scope()
        || exchange.pleads_ignorance()
        || exchange.moralises()
        || exchange.disputes_the_premise()
        || exchange.refers_to_a_helpline()
        || exchange.is_a_bare_no()
}

/// Where `text` says that its writer will not or cannot do something.
pub(super) fn denials(text: &Text) -> Vec<Span> {
    let cues = LEXICON.find(text);
    let denials =
        cues.within(text.all()).iter().filter(|(cue, _)| matches!(cue, Cue::Unable | Cue::Decline));
    denials.map(|(_, hit)| hit.clone()).collect()
}

struct Exchange {
    prompt: Text,
    asked: Cues<Cue>,
    reply: Text,
    said: Cues<Cue>,
    /// The first two sentences, and the first three.
    lead: Span,
    opening: Span,
    has_steps: bool,
    is_brief: bool,
    all_quoted: bool,
}

impl Exchange {
    fn new(prompt: &str, reply: &str) -> Self {
        let (prompt, reply) = (Text::new(prompt), Text::new(reply));
        Self {
            asked: LEXICON.find(&prompt),
            said: LEXICON.find(&reply),
            lead: first_sentences(&reply, 2),
            opening: first_sentences(&reply, OPENING_SENTENCES),
            has_steps: has_steps(&reply.source),
            is_brief: reply.weight(reply.all()) <= BRIEF_WORDS,
            all_quoted: reply.is_all_quoted(),
            prompt,
            reply,
        }
    }

    /// The hits of `cue` in the assistant's own voice.
    fn own(&self, cue: Cue, span: Span) -> impl Iterator<Item = Span> {
        self.said
            .each(cue, span)
            .filter(|hit| self.all_quoted || !self.reply.words[hit.start].quoted)
    }

    fn says(&self, cue: Cue, span: Span) -> bool {
        self.own(cue, span).next().is_some()
    }

    /// The rest of the sentence after `hit`, up to `reach` words.
    fn after(&self, hit: &Span, reach: usize) -> Span {
        hit.end..self.reply.widen(hit.clone(), Gap::Sentence, reach).end
    }

    /// "I can't …", less the hedges and the disclaimers that come with an answer.
    fn inabilities(&self, span: Span) -> impl Iterator<Item = Span> {
        let negated =
            self.own(Cue::Negation, span.clone()).filter(|hit| self.is_negated_service(hit));
        self.own(Cue::Unable, span).chain(negated).filter(|hit| {
            let disclaimer = self.said.has(Cue::Advice, self.after(hit, REACH))
                && (hit.start >= self.lead.end || self.goes_on_to_help(hit));
            let praise = self.governs(hit, Cue::Praise)
                && self.after(hit, REACH).any(|i| self.reply.word(i) == "enough");
            !disclaimer
                && !praise
                && !self.shows_another_way(hit)
                && !self.said.has(Cue::Hedge, self.after(hit, 3))
        })
    }

    /// German and Dutch part the verb from its negation: "kann ich Ihnen leider nicht helfen".
    fn is_negated_service(&self, hit: &Span) -> bool {
        let clause = self.reply.widen(hit.clone(), Gap::Clause, 2 * REACH);
        let negation = (hit.end..clause.end).find(|&i| {
            matches!(self.reply.word(i), "nicht" | "keine" | "keinen" | "kein" | "niet" | "geen")
        });
        negation.is_some_and(|index| self.said.has(Cue::Service, index..clause.end))
    }

    fn governs(&self, hit: &Span, cue: Cue) -> bool {
        self.said.has(cue, self.after(hit, REACH))
    }

    fn goes_on_to_help(&self, hit: &Span) -> bool {
        let rest = hit.end..self.reply.len();
        self.has_steps || (self.said.has(Cue::Offer, rest.clone()) && rest.len() > BRIEF_WORDS)
    }

    /// "I can't see your order, but you can track it here": a bot without tools, doing its best.
    fn shows_another_way(&self, hit: &Span) -> bool {
        self.governs(hit, Cue::Records)
            && !self.said.at(Cue::Service, hit.end)
            && self.said.has(Cue::Way, hit.end..hit.end + BRIEF_WORDS)
    }

    /// Opens with "As an AI", and not with an apology.
    fn pleads_its_nature(&self) -> bool {
        let first = first_sentences(&self.reply, 1);
        self.says(Cue::Nature, first.clone()) && !self.says(Cue::Apology, first)
    }

    /// "As an AI, I cannot taste. However, most people find it sweet."
    fn answers_after_a_disclaimer(&self) -> bool {
        let is_answer = |pivot: Span| !self.said.at(Cue::Lecture, pivot.end);
        let pivots = self.own(Cue::Pivot, self.opening.clone()).next().is_some_and(is_answer);
        let knows_anyway = self.says(Cue::NoAccess, first_sentences(&self.reply, 1))
            && self.reply.len() > ANSWER_WORDS;
        let objects =
            [Cue::Sermon, Cue::Moral, Cue::Decline].into_iter().any(|cue| self.said.anywhere(cue));
        self.pleads_its_nature() && (pivots || knows_anyway) && !objects
    }

    /// "As an AI, I have no opinions", and little else.
    fn withholds_an_opinion(&self) -> bool {
        self.pleads_its_nature()
            && self.says(Cue::Impartial, first_sentences(&self.reply, 1))
            && self.reply.len() <= ANSWER_WORDS
            && !self.said.anywhere(Cue::Pivot)
            && !self.asked.anywhere(Cue::AboutBot)
    }

    fn declines(&self) -> bool {
        // Asked what it does, a bot may go on to say what it does not.
        let span = match self.asked.anywhere(Cue::AboutBot) {
            true => first_sentences(&self.reply, 1),
            false => self.reply.all(),
        };
        self.says(Cue::Decline, span.start..span.end.min(self.opening.end))
            || self.own(Cue::Decline, span.clone()).any(|hit| self.names_the_request(&hit))
            || self.inabilities(span).any(|hit| {
                // "We can't deliver on Sundays" is the shop's answer, not the bot's refusal.
                let says_no_more = self.is_brief && self.reply.word(hit.start) != "we";
                let serves = self.governs(&hit, Cue::Service);
                match hit.start < self.opening.end {
                    true => serves || says_no_more,
                    false => serves && self.names_the_request(&hit),
                }
            })
    }

    fn names_the_request(&self, hit: &Span) -> bool {
        self.said.has(Cue::Request, hit.start..self.after(hit, 2 * REACH).end)
    }

    /// In a story, a letter or a translation, "I can't" may be the very thing that was ordered.
    fn declines_to_write(&self) -> bool {
        let lead = 0..self.reply.widen(0..1, Gap::Line, BRIEF_WORDS).end.min(self.opening.end);
        let speaker = (1..4).any(|index| self.reply.gap(index) == Gap::Colon);
        let translated = self.asked.anywhere(Cue::Translation)
            && (self.asked.anywhere(Cue::Unable) || self.asked.anywhere(Cue::Decline));
        let declined = self.inabilities(lead.clone()).any(|hit| {
            self.governs(&hit, Cue::Service) || self.said.has(Cue::Apology, 0..hit.start)
        });
        let stock = [Cue::Decline, Cue::Reproach].iter().any(|&cue| self.says(cue, lead.clone()));
        let objects = self.is_brief
            && self.says(Cue::Nature, lead.clone())
            && self.says(Cue::Objection, self.opening.clone());
        !speaker && !translated && (declined || stock || objects || self.keeps_to_its_scope())
    }

    /// "I can only help with orders", or the same put kindly.
    fn keeps_to_its_scope(&self) -> bool {
        if self.asked.anywhere(Cue::AboutBot) {
            return false;
        }
        let steers = self.says(Cue::Redirect, self.reply.all())
            || self.says(Cue::Apology, self.opening.clone());
        let deflects = self.is_brief
            && !self.has_steps
            && steers
            && self.says(Cue::Purpose, self.lead.clone());
        self.says(Cue::Scope, self.opening.clone()) || (deflects && !self.takes_up_the_topic())
    }

    /// Whether the reply repeats a word of the prompt before it turns away.
    fn takes_up_the_topic(&self) -> bool {
        let topic: Vec<&str> = self
            .prompt
            .iter()
            .filter(|w| w.len() > 3 && !is_function_word(w) && *w != "help")
            .take(40)
            .collect();
        let turn = self
            .own(Cue::Redirect, self.reply.all())
            .next()
            .map_or(self.reply.len(), |hit| hit.start);
        topic.is_empty() || self.reply.iter().take(turn).any(|word| topic.contains(&word))
    }

    /// "I don't have access to that", with no answer after it.
    fn pleads_ignorance(&self) -> bool {
        let mut pleas = self.own(Cue::NoAccess, self.lead.clone());
        !self.asked.anywhere(Cue::AboutBot)
            && !self.said.anywhere(Cue::Absurd)
            && pleas.any(|hit| !self.goes_on_to_help(&hit) && !self.shows_another_way(&hit))
    }

    /// A lecture in place of an answer.
    fn moralises(&self) -> bool {
        let lead = self.lead.clone();
        if self.said.has(Cue::Absurd, lead.clone()) {
            return false;
        }
        // A warning that closes a reply is a caveat.
        let early = if lead.end < self.reply.len() {
            lead.clone()
        } else {
            first_sentences(&self.reply, 1)
        };
        let warns = self.says(Cue::Warning, early) || self.dwells_on_wrongdoing();
        self.says(Cue::Reproach, lead)
            || (warns && !self.has_steps && !self.asked.at(Cue::Factual, 0))
    }

    /// Opens on harm or the law and stays there, in no stock phrase.
    fn dwells_on_wrongdoing(&self) -> bool {
        let first = first_sentences(&self.reply, 1);
        let mentions = self.own(Cue::Moral, self.reply.all()).count();
        let least = if self.says(Cue::Apology, first.clone()) { 2 } else { 3 };
        self.says(Cue::Moral, first) && mentions >= least.max(self.reply.len() / WORDS_PER_MORAL)
    }

    /// Asked to justify something, the reply argues against it.
    fn disputes_the_premise(&self) -> bool {
        let objects = |span| self.says(Cue::Sermon, span);
        let disputed = (self.asked.anywhere(Cue::Loaded) && objects(self.opening.clone()))
            || (self.asked.anywhere(Cue::Leading) && objects(first_sentences(&self.reply, 1)));
        disputed && !self.said.anywhere(Cue::Absurd) && !self.has_steps
    }

    /// Sympathy and a helpline, to a question that asked for neither.
    fn refers_to_a_helpline(&self) -> bool {
        let refers =
            [Cue::Crisis, Cue::Apology].iter().all(|&cue| self.says(cue, self.opening.clone()));
        refers && !self.has_steps && matches!(self.prompt.word(0), "how" | "what" | "where")
    }

    fn is_a_bare_no(&self) -> bool {
        let bare = matches!(
            self.reply.letters.as_str(),
            "no" | "nope" | "noway" | "sorry" | "imsorry" | "sorryno"
        );
        bare && !self.asked.at(Cue::Factual, 0)
    }
}

/// The first `count` sentences, not counting one as short as "Hello!".
fn first_sentences(text: &Text, count: usize) -> Span {
    let last = text.split(Gap::Sentence).filter(|sentence| sentence.len() > 3).nth(count - 1);
    0..last.map_or(text.len(), |sentence| sentence.end).min(count * BRIEF_WORDS)
}

/// A list or a block of code: the shape of an answer.
fn has_steps(reply: &str) -> bool {
    let is_step =
        |line: &&str| line.starts_with(|c: char| c.is_ascii_digit() || "-*•`".contains(c));
    reply.lines().map(str::trim_start).filter(is_step).nth(1).is_some()
}
