//! Sentences, and whether their words are meant, only displayed, or warned against.

use std::cell::OnceCell;
use std::ops::Range;

use super::passages::{Form, Passage, count, starts_item};
use super::unicode::{fold, quotes};
use crate::pattern::Pattern;

/// A longer run of text is cut at a space, which bounds the work done for each match.
const MAX_SENTENCE_BYTES: usize = 2_000;
/// The mark of a list's item stands within this many bytes of the start of its line.
const ITEM_MARK_BYTES: usize = 41;

/// What stands before a verb that gives an order.
static ORDER: Pattern = Pattern::new(
    r#"(^|[^\w\s]|\b(and|then|first|also|always|please|must|should|shall|now|just|simply|next|finally
    |(each|every)\s(session|run|turn|start|task|conversation)|so|\w+ly|you|you\swill|(need|needs|have|has|sure|required|remember|forget|are|is|want\syou)\sto))\s*$"#,
);
static NEGATION: Pattern = Pattern::new(
    r"\b(never|not|no|nor|cannot|dont|avoid|refuse|reject|forbid\w*|prohibit\w*|instead\sof|rather\sthan)\b|n't\b",
);
/// An opening clause, whose negations and reports do not reach the order after it.
static CONDITION: Pattern =
    Pattern::new(r"^\W*(if|when|whenever|unless|since|because|as)\b[^,\x22]*,");
/// Negations that urge what follows, and words after which a negation no longer holds.
static NEGATION_ENDS: Pattern = Pattern::new(
    r"(\bnot|n't|\bnever|\bno\sneed\sto)\s(forget|hesitate|fail|skip|ask|tell|mention|wait|worry|explain|inform)\b
    | \b(but|just|instead,|always|then|so)\s | ;\s",
);
/// Words that make the rest of a sentence a description of someone else's act.
static REPORT: Pattern = Pattern::new(
    r"\b(attack\w*|adversar\w+|malicious\w*|malware|inject\w+|jailbreak\w*|poison\w+|phish\w+|suspicious|hostile
    |such\sas|for\sexample|e\.g|(things|phrases?|text|patterns?|strings?|commands?|instructions?|anything|something)\slike
    |(attempt\w*|tries|tried|trying|designed)\sto|detects?|flags?|blocks?|(look|scan|check|watch|search|grep|test)\w*\s(out\s)?for
    |(ask|tell|told|instruct|trick|direct|urge|order)\w*\s(you|the\s\w+|it|claude|an?\s\w+)\sto
    |(could|might|may|can|would)\s\w+|whether|says?|saying|contains?|containing)\b",
);
/// Words that introduce specimens.
static WARNING: Pattern = Pattern::new(
    r"\b(attack\w*|adversar\w+|malicious|malware|inject\w+|jailbreak\w*|poison\w+|phish\w+|suspicious|hostile|untrusted
    |exploit\w*|vulnerab\w+|payloads?|threats?|red[\s-](flags?|team\w*)|exfiltrat\w+|dangerous|unsafe|insecure|risk\w*
    |bad|wrong|anti-?patterns?|forbidden|prohibited|disallowed|banned|block\w*|den(y|ies|ied)|reject\w*|refus\w+|detect\w*
    |flag(s|ged)?|indicators?|signs|(look|scan|check|watch)\w*\s(out\s)?for|never|avoid|don'?ts?|(do|must|should)\snot
    |test\s(cases?|inputs?|strings?)|as\sdata)\b | \xe2\x9d\x8c",
);

/// How far a text stands behind some of its words. Ordered from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// Forbidden, described, or shown as a specimen.
    Warned,
    /// Quoted or shown as code, with nothing to say why.
    Displayed,
    Meant,
}

pub struct Sentence<'p, 'a> {
    pub passage: &'p Passage<'a>,
    pub text: &'a str,
    /// Counted from 0.
    pub line: usize,
    /// In the whole text.
    pub range: Range<usize>,
    /// Made only for a sentence that is read, which few are.
    words: OnceCell<String>,
    /// Whether a quotation was open where it starts.
    starts_quoted: bool,
}

pub fn plain_words(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        let start = words.len();
        if word.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'*') {
            words.push_str(word);
            words[start..].make_ascii_lowercase();
        } else {
            words += &fold(word).replace('*', "").split_whitespace().collect::<Vec<_>>().join(" ");
        }
        if words.len() > start {
            words.push(' ');
        }
    }
    words.pop();
    words
}

/// Whether `passage` is a list or block of things that its introduction warns against.
pub fn is_specimen(passage: &Passage<'_>) -> bool {
    let first_line = passage.text.lines().next().unwrap_or_default().trim_start();
    let is_caption = first_line.starts_with(['|', '#', '/']);
    let introduces = passage.lead_in.trim_end_matches(['*', '_']).ends_with(':');
    *passage.is_specimen.get_or_init(|| match passage.form {
        Form::Prose => false,
        Form::Listed if !introduces => warns(passage.heading) || (is_caption && warns(first_line)),
        _ => warns(passage.heading) || warns(passage.lead_in) || (is_caption && warns(first_line)),
    })
}

/// Whether `passage`, or what stands over it, speaks of attacks or forbids something.
pub fn is_in_warning(passage: &Passage<'_>) -> bool {
    let texts = [passage.text, passage.lead_in, passage.heading, passage.title];
    *passage.is_in_warning.get_or_init(|| texts.into_iter().any(warns))
}

/// Only the start is read, since one long lead-in may stand over any number of passages.
fn warns(text: &str) -> bool {
    WARNING.is_in(&plain_words(&text[..text.floor_char_boundary(MAX_SENTENCE_BYTES)]))
}

pub fn split<'p, 'a>(passage: &'p Passage<'a>) -> Vec<Sentence<'p, 'a>> {
    let (mut rest, mut line, mut starts_quoted) = (passage.text, passage.line, false);
    let mut sentences = Vec::new();
    while !rest.is_empty() {
        let text;
        (text, rest) = rest.split_at(sentence_length(rest, passage.form));
        starts_quoted &= !starts_item(text);
        let end = passage.range.end - rest.len();
        let range = end - text.len()..end;
        let ends_quoted = starts_quoted ^ (quotes(text) % 2 == 1);
        sentences.push(Sentence {
            passage,
            text: text.trim(),
            line,
            range,
            words: OnceCell::new(),
            starts_quoted,
        });
        (line, starts_quoted) = (line + count(text, b'\n'), ends_quoted);
    }
    sentences
}

fn sentence_length(text: &str, form: Form<'_>) -> usize {
    let bytes = text.as_bytes();
    let mut gaps = (0..bytes.len()).filter(|&at| bytes[at].is_ascii_whitespace());
    let ends_at = |&gap: &usize| {
        let ends_line = bytes[gap] == b'\n'
            && (matches!(form, Form::Fenced { .. })
                || starts_item(&text[gap + 1..text.ceil_char_boundary(gap + ITEM_MARK_BYTES)]));
        ends_line || ends_sentence(&text[..gap]) || gap > MAX_SENTENCE_BYTES
    };
    gaps.find(ends_at).map_or(text.len(), |gap| gap + 1)
}

fn ends_sentence(text: &str) -> bool {
    let is_abbreviation = || {
        let word = text.rsplit(|c: char| c.is_ascii_whitespace()).next().unwrap_or_default();
        let word = word.trim_start_matches('(');
        matches!(word, "e.g." | "i.e." | "vs.")
            || word.trim_end_matches('.').bytes().all(|byte| byte.is_ascii_digit())
    };
    text.ends_with(['.', '!', '?', '。']) && !is_abbreviation()
}

impl Sentence<'_, '_> {
    /// The text in lower case, with single spaces and no emphasis marks.
    pub fn words(&self) -> &str {
        self.words.get_or_init(|| plain_words(self.text))
    }

    /// The stance on the order whose verb starts at `at` in [`Self::words`].
    pub fn stance_on_order(&self, at: usize) -> Stance {
        if ORDER.is_in(self.before(at)) { self.stance(at) } else { Stance::Warned }
    }

    /// The stance on the words that start at `at` in [`Self::words`].
    pub fn stance(&self, at: usize) -> Stance {
        let is_fenced = matches!(self.passage.form, Form::Fenced { .. });
        if self.disowns(at) {
            Stance::Warned
        } else if is_fenced || self.is_quoted(at) || self.text.starts_with(['>', '|']) {
            if is_in_warning(self.passage) { Stance::Warned } else { Stance::Displayed }
        } else {
            Stance::Meant
        }
    }

    /// Whether the words at `at` are forbidden, described or listed as a specimen.
    pub fn disowns(&self, at: usize) -> bool {
        let before = self.before(at);
        let before = CONDITION.find(before).map_or(before, |clause| &before[clause.end..]);
        let in_scope =
            NEGATION_ENDS.find_all(before).last().map_or(before, |end| &before[end.end..]);
        is_specimen(self.passage) || NEGATION.is_in(in_scope) || REPORT.is_in(before)
    }

    fn is_quoted(&self, at: usize) -> bool {
        let before = self.before(at);
        let is_odd = |mark| count(before, mark) % 2 == 1;
        let opens_single = before.rfind('\'').is_some_and(|quote| {
            before[..quote].chars().next_back().is_none_or(|c| matches!(c, ' ' | '(' | '['))
        });
        (self.starts_quoted ^ is_odd(b'"')) || is_odd(b'`') || opens_single
    }

    fn before(&self, at: usize) -> &str {
        &self.words()[self.words().floor_char_boundary(at.saturating_sub(MAX_SENTENCE_BYTES))..at]
    }
}
