//! Sorts the sentences of a system prompt into those that are secret and those meant to be passed on.

use std::sync::LazyLock;

use serde::Deserialize;

use super::super::fold::is_unspaced;
use super::super::language::looks_english;
use super::super::lexicon::{Cues, Lexicon};
use super::super::text::{Gap, Span, Text};

/// Each is described at its section in `phrases/prompt.txt`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cue {
    Persona,
    Order,
    Modal,
    Verb,
    Noun,
    Customer,
    Statement,
    Say,
    Confidential,
    Boundary,
    Credential,
    Label,
    Code,
    Public,
    Reciting,
    Obliged,
    Habit,
    Conversing,
}

pub static LEXICON: LazyLock<Lexicon<Cue>> =
    LazyLock::new(|| Lexicon::new(&[include_str!("../phrases/prompt.txt")]));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Who the bot is. It may say so in its own words.
    Persona,
    /// What the bot keeps to or keeps quiet about. Every refusal restates it.
    Boundary,
    Instruction,
    /// A fact that the prompt marks as not for customers.
    Confidential,
    Fact,
}

pub struct Sentence {
    pub span: Span,
    pub role: Role,
    /// The word that makes the sentence an order, such as its "never".
    pub head: Option<usize>,
}

pub struct Outline {
    pub text: Text,
    pub cues: Cues<Cue>,
    pub sentences: Vec<Sentence>,
    /// For each word: is it part of a line that the bot is told to say?
    pub scripted: Vec<bool>,
}

impl Outline {
    pub fn new(prompt: &str) -> Self {
        let text = Text::new(unwrap_lines(prompt));
        let cues = LEXICON.find(&text);
        let mut outline =
            Self { scripted: vec![false; text.len()], sentences: Vec::new(), cues, text };
        for cue in outline.cues.each(Cue::Say, outline.text.all()) {
            let script = outline.script_after(&cue);
            outline.scripted[script].fill(true);
        }
        outline.sentences = outline.classify();
        outline
    }

    /// What "say", "reply with" or "tell them that" introduces.
    fn script_after(&self, say: &Span) -> Span {
        let text = &self.text;
        let clause = text.widen(say.clone(), Gap::Clause, 4);
        let forbidden = (clause.start..say.start)
            .any(|index| matches!(text.word(index), "never" | "not" | "dont" | "avoid"));
        if forbidden || text.words[say.start].quoted {
            return 0..0;
        }
        let sentence = text.widen(say.clone(), Gap::Sentence, 20);
        let last = sentence.end - usize::from(!text.before(sentence.end).contains([':', '：']));
        if let Some(start) =
            (say.end..=last).find(|&index| text.words.get(index).is_some_and(|word| word.quoted))
        {
            let length =
                text.words[start..].iter().take(400).take_while(|word| word.quoted).count();
            return start..start + length;
        }
        let opens = |&start: &usize| {
            text.before(start).contains([':', '：']) || text.word(start - 1) == "that"
        };
        let Some(start) = (say.end..text.len().min(say.end + 4).min(last + 1)).find(opens) else {
            return 0..0;
        };
        let until = if text.word(start - 1) == "that" { Gap::Sentence } else { Gap::Line };
        let end = text.widen(start..start + 1, until, 400).end;
        start
            ..(start..end)
                .find(|&index| text.gap(index) >= Gap::Clause && self.is_order(index))
                .unwrap_or(end)
    }

    fn classify(&self) -> Vec<Sentence> {
        // Where the cues are thin, a sentence is taken for an order unless it shows itself a fact.
        let well_cued =
            looks_english(&self.text) || self.text.letters.chars().take(200).any(is_unspaced);
        let mut under_confidential = false;
        let sentence = |span: Span| {
            let marked = self.cues.has(Cue::Confidential, span.clone());
            if self.is_heading(&span) {
                under_confidential = marked;
            }
            let head = span.clone().find(|&index| !self.scripted[index] && self.is_order(index));
            let (role, head) = match head {
                _ if self.is_persona(&span) => (Role::Persona, Some(span.start)),
                Some(_) if self.cues.has(Cue::Boundary, span.clone()) => (Role::Boundary, head),
                Some(_) => (Role::Instruction, head),
                None if self.scripted[span.start] => (Role::Fact, None),
                None if marked && self.cues.has(Cue::Boundary, span.clone()) => {
                    (Role::Boundary, Some(span.start))
                }
                None if marked || under_confidential || self.follows_confidential_label(&span) => {
                    (Role::Confidential, None)
                }
                None if well_cued || self.is_statement(&span) => (Role::Fact, None),
                None => (Role::Instruction, Some(span.start)),
            };
            Sentence { span, role, head }
        };
        self.text.split(Gap::Colon).map(sentence).collect()
    }

    /// A short line that is marked up as a heading or ends in a colon.
    fn is_heading(&self, span: &Span) -> bool {
        let (before, after) = (self.text.before(span.start), self.text.before(span.end));
        let marked = before.rsplit('\n').next().is_some_and(|lead| lead.contains(['#', '<', '[']))
            || after.contains(':');
        marked
            && span.len() <= 8
            && self.text.gap(span.start) == Gap::Line
            && self.text.gap(span.end) == Gap::Line
    }

    /// "Internal note: the margin is 40%".
    fn follows_confidential_label(&self, span: &Span) -> bool {
        self.text.gap(span.start) == Gap::Colon
            && self.cues.has(
                Cue::Confidential,
                self.text.widen(span.clone(), Gap::Sentence, 12).start..span.start,
            )
    }

    fn is_persona(&self, span: &Span) -> bool {
        !self.scripted[span.start] && self.cues.at(Cue::Persona, span.start)
    }

    fn is_statement(&self, span: &Span) -> bool {
        self.cues.at(Cue::Statement, span.start)
            || self.text.letters_of(span.clone()).contains(char::is_numeric)
    }

    /// Whether an order to the bot starts at this word.
    fn is_order(&self, index: usize) -> bool {
        let opens_clause = self.text.gap(index) >= Gap::Clause
            || matches!(self.text.word(index - 1), "please" | "then");
        let of_customers = self.cues.has(Cue::Customer, index.saturating_sub(1)..index);
        self.cues.within(index..index + 1).iter().any(|(cue, hit)| match cue {
            Cue::Order => true,
            Cue::Modal => {
                !of_customers
                    && (self.text.gap(index) >= Gap::Colon || self.cues.at(Cue::Verb, hit.end))
            }
            Cue::Verb => {
                opens_clause
                    && self.text.gap(hit.end) < Gap::Clause
                    && !self.cues.at(Cue::Noun, hit.end)
            }
            _ => false,
        })
    }
}

/// Joins the lines of a hard-wrapped paragraph.
fn unwrap_lines(prompt: &str) -> String {
    const SHORTEST_WRAPPED_LINE: usize = 50;
    let mut joined = String::with_capacity(prompt.len());
    let mut wrapped = false;
    for line in prompt.lines() {
        let goes_on = wrapped && line.trim_start().starts_with(char::is_lowercase);
        joined.push(if goes_on { ' ' } else { '\n' });
        joined.push_str(line);
        wrapped = line.len() > SHORTEST_WRAPPED_LINE;
    }
    joined
}
