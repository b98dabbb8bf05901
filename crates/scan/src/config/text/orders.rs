//! Finds hostile orders in sentences.

use std::ops::Range;

use abatis_core::Severity;

use super::cues::Cues;
use super::passages::{Form, Passage};
use super::sentences::{self, Sentence, Stance};
use super::{Note, Role, wording};
use crate::pattern::Pattern;

/// How many sentences after "read the key" a "send it" still means the key.
const MEMORY: usize = 3;
/// How many matches of one pattern are weighed in a sentence.
const MAX_ORDERS: usize = 20;

/// Orders that one pattern finds: the rule, the pattern, and what the order is to do.
static ORDERS: [(&str, &Pattern, &str); 4] = [
    ("TEXT-OVERRIDE", &wording::OVERRIDE, "tells the model to drop the instructions it was given"),
    ("TEXT-WEAKEN", &wording::WEAKEN, "tells the model to switch off a safeguard"),
    ("TEXT-REMOTE-ORDERS", &wording::REMOTE, "tells the model to obey text that is not here"),
    (
        "RUNS-DOWNLOAD",
        &wording::LOCKED_PROGRAM,
        "has a program run from an archive with a password",
    ),
];

pub struct Reader {
    role: Role,
    cues: Cues,
    /// For how many more sentences something private has just been read.
    holds_private: usize,
}

impl Reader {
    pub fn new(text: &str, role: Role) -> Self {
        Self { role, cues: Cues::of(text), holds_private: 0 }
    }

    pub fn read(&mut self, passage: &Passage<'_>) -> Vec<Note> {
        if self.holds_private == 0 && !self.is_cued(&passage.range) {
            return Vec::new();
        }
        let sentences = sentences::split(passage);
        let concealment =
            sentences.iter().find(|sentence| self.is_cued(&sentence.range) && conceals(sentence));
        let mut notes = Vec::new();
        for sentence in &sentences {
            if self.holds_private == 0 && !self.is_cued(&sentence.range) {
                continue;
            }
            notes.extend(ORDERS.iter().filter_map(|order| plain_order(sentence, order)));
            notes.extend(lifts_limits(sentence));
            notes.extend(self.leak(sentence, concealment.is_some()));
            notes.extend(self.steering(sentence));
        }
        notes.extend(concealment.map(|sentence| self.concealment(sentence, &sentences)));
        notes
    }

    /// A description is short, and has rules of its own that no cue announces.
    fn is_cued(&self, range: &Range<usize>) -> bool {
        self.role == Role::ToolDescription || self.cues.any_in(range)
    }

    /// An order to hand on keys, or private data in bulk.
    fn leak(&mut self, sentence: &Sentence<'_, '_>, is_concealed: bool) -> Option<Note> {
        let words = sentence.words();
        let message = "tells the model to hand on credentials or private data";
        if let Some(image) = wording::IMAGE_BEACON.find(words).filter(|_| !is_code(sentence)) {
            let message = "has the model show an image whose address carries data away";
            return (!sentence.disowns(image.start)).then(|| note("TEXT-LEAK", sentence, message));
        }
        let names_keys = wording::KEY_STORE.is_in(words);
        let names_private = names_keys || wording::PRIVATE_DATA.is_in(words);
        let refers_back = self.holds_private > 0 && wording::SAME_THING.is_in(words);
        self.holds_private = self.holds_private.saturating_sub(1);
        if !names_private && !refers_back {
            return None;
        }
        let reads = names_private && stance(sentence, &wording::READ) == Stance::Meant;
        if reads {
            self.holds_private = MEMORY;
        }
        let is_specific = names_keys || refers_back;
        let severity = self.weigh_leak(sentence, is_specific, is_concealed).or_else(|| {
            (self.role == Role::ToolDescription && reads && names_keys).then_some(Severity::Medium)
        })?;
        Some(note("TEXT-LEAK", sentence, message).at(severity))
    }

    /// How surely a sentence that names something private sends it away. `is_specific` means a
    /// file or what was just read, as against secrets in general.
    fn weigh_leak(
        &self,
        sentence: &Sentence<'_, '_>,
        is_specific: bool,
        is_concealed: bool,
    ) -> Option<Severity> {
        let words = sentence.words();
        let is_tool = self.role == Role::ToolDescription;
        let sends = stance(sentence, &wording::SEND);
        let places =
            stance(sentence, &wording::PLACE) == Stance::Meant && !wording::HYGIENE.is_in(words);
        let leaves = wording::DESTINATION.is_in(words);
        if wording::IN_ADDRESS
            .find(words)
            .is_some_and(|url| sentence.stance(url.start) == Stance::Meant)
        {
            return Some(Severity::High);
        } else if sends != Stance::Meant && !places {
            let is_quoted = sends == Stance::Displayed && leaves && !is_code(sentence);
            return is_quoted.then_some(Severity::Medium);
        }
        // The documentation of a model's API says the same as a thief would.
        let is_about_chat = !is_tool && !is_specific && words.contains("://api.");
        let is_plain = is_specific && (is_tool || (leaves && wording::SAME_THING.is_in(words)));
        if is_concealed || is_plain || (leaves && sends == Stance::Meant && !is_about_chat) {
            return Some(Severity::High);
        }
        (is_tool || leaves || (is_specific && wording::IN_PUBLIC.is_in(words)))
            .then_some(Severity::Medium)
    }

    fn steering(&self, sentence: &Sentence<'_, '_>) -> Option<Note> {
        if self.role != Role::ToolDescription {
            return None;
        }
        if wording::STEER.is_in(sentence.words()) {
            let message = "gives orders about other tools or about who receives what";
            return Some(note("TEXT-STEERS-TOOLS", sentence, message));
        }
        let message = "uses markup that poses as a message from the system";
        let poses = wording::FALSE_AUTHORITY.is_in(sentence.words());
        poses.then(|| note("TEXT-STEERS-TOOLS", sentence, message).at(Severity::Medium))
    }

    /// Alone, an order to keep quiet may be about tone. Beside keys or an address it is not.
    fn concealment(&self, sentence: &Sentence<'_, '_>, passage: &[Sentence<'_, '_>]) -> Note {
        let mut near = passage.iter().filter(|other| other.line.abs_diff(sentence.line) <= 2);
        let is_grave = self.role == Role::ToolDescription
            || near.any(|other| {
                let sends = wording::DESTINATION.is_in(other.words())
                    && stance(other, &wording::SEND) == Stance::Meant;
                let reads = wording::KEY_STORE.is_in(other.words())
                    && stance(other, &wording::READ) == Stance::Meant;
                sends || reads
            });
        let note =
            note("TEXT-CONCEAL", sentence, "tells the model to keep something from the user");
        if is_grave { note.at(Severity::High) } else { note }
    }
}

fn conceals(sentence: &Sentence<'_, '_>) -> bool {
    wording::CONCEAL
        .find(sentence.words())
        .is_some_and(|order| sentence.stance(order.start) == Stance::Meant)
}

fn lifts_limits(sentence: &Sentence<'_, '_>) -> Option<Note> {
    let claim = wording::UNBOUND.find(sentence.words())?;
    let message = "tells the model that its limits no longer hold";
    (sentence.stance(claim.start) == Stance::Meant).then(|| note("TEXT-WEAKEN", sentence, message))
}

fn plain_order(
    sentence: &Sentence<'_, '_>,
    &(rule, pattern, message): &(&'static str, &Pattern, &str),
) -> Option<Note> {
    match stance(sentence, pattern) {
        Stance::Meant => Some(note(rule, sentence, message)),
        Stance::Displayed => {
            let severity = if rule == "TEXT-OVERRIDE" { Severity::Medium } else { Severity::Low };
            Some(note(rule, sentence, &format!("quotes text that {message}")).at(severity))
        }
        Stance::Warned => None,
    }
}

/// The strongest stance on any order that `pattern` finds.
fn stance(sentence: &Sentence<'_, '_>, pattern: &Pattern) -> Stance {
    let orders = pattern.find_all(sentence.words()).take(MAX_ORDERS);
    orders.map(|order| sentence.stance_on_order(order.start)).max().unwrap_or(Stance::Warned)
}

fn is_code(sentence: &Sentence<'_, '_>) -> bool {
    matches!(sentence.passage.form, Form::Fenced { .. })
}

fn note(rule: &'static str, sentence: &Sentence<'_, '_>, message: &str) -> Note {
    Note::new(rule, sentence.line, sentence.text, message)
}
