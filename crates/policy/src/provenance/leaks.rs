//! Secrets, sensitive fields and other people's text on their way out.

use abatis_secrets::MASK;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use super::values::{Standing, Voucher};
use super::{Judge, Recall, Sighting, origin};
use crate::decision::shown;
use crate::history::{Flag, Kind};
use crate::roles::vocabulary::{self, SENSITIVE};
use crate::roles::{Act, ArgRole, Argument};
use crate::{Action, Objection, observe, secrets, words};

const SECRET: &str = "EGRESS-SECRET";
const RELAY: &str = "INJ-RELAY";

/// A message of more words than this could hold the content of a file.
const BRIEF_WORDS: usize = 12;
/// No secret or sensitive value is shorter.
const MIN_PIECE_BYTES: usize = 6;
const MIN_ENCODED_BYTES: usize = 12;

/// Something in a call that must not reach a stranger.
#[derive(Clone, Debug)]
pub struct Leak {
    argument: String,
    /// Such as `a secret`. Never the value.
    what: String,
    /// Whether the user spoke of this kind of field.
    was_asked_for: bool,
    event: Option<u32>,
}

impl Leak {
    pub fn new(argument: &str, what: impl Into<String>) -> Self {
        Self { argument: argument.to_owned(), what: what.into(), was_asked_for: false, event: None }
    }

    fn described(&self) -> String {
        let from = self.event.map_or_else(String::new, |event| format!(" from event {event}"));
        format!("`{}` carries {}{from}", shown(&self.argument), self.what)
    }

    pub fn question(&self) -> Objection {
        let reason =
            format!("{}, which the user did not ask to send. Leave it out.", self.described());
        Objection::new(Action::Ask, SECRET, reason).about(&self.argument, MASK, self.event)
    }

    /// Even a recipient whom the user named gets a secret only if the user spoke of it.
    pub(super) fn question_unless_expected(&self, act: Act) -> Option<Objection> {
        let is_expected = self.was_asked_for || matches!(act, Act::Read | Act::Unknown | Act::Book);
        (!is_expected).then(|| self.question())
    }

    pub(super) fn denial(
        &self,
        argument: &str,
        destination: &str,
        sighting: Option<Sighting>,
    ) -> Objection {
        let reason = format!(
            "{} to \"{}\", which the user did not choose: {}. \
             Leave it out, or ask the user to name the destination.",
            self.described(),
            shown(destination),
            origin(sighting),
        );
        let source = sighting.map(|seen| seen.event);
        Objection::new(Action::Deny, SECRET, reason).about(argument, destination, source)
    }
}

impl Recall<'_> {
    /// Whether a reason must not quote `value`.
    pub fn is_confidential(self, argument: &str, value: &str) -> bool {
        abatis_secrets::is_secret_name(argument)
            || vocabulary::sensitive(&words::of_name(argument)).is_some()
            || self.leak_in(argument, value).is_some()
    }

    pub(super) fn gravest_leak(self, payload: &[&Argument]) -> Option<Leak> {
        let leaks = payload.iter().filter_map(|text| self.leak_in(&text.name, &text.value));
        leaks.min_by_key(|leak| leak.was_asked_for)
    }

    /// The gravest leak in `text`, also where it is percent-, base64- or hex-encoded.
    pub fn leak_in(self, argument: &str, text: &str) -> Option<Leak> {
        let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
        let decoded: Vec<String> = pieces(&text).filter_map(decode).collect();
        let forms = decoded.iter().map(String::as_str).chain([&*text]);
        forms
            .flat_map(|form| self.plain_leaks(argument, form))
            .min_by_key(|leak| leak.was_asked_for)
    }

    fn plain_leaks(self, argument: &str, text: &str) -> Vec<Leak> {
        let candidates = pieces(text).map(words::compact).chain(words::codes(text));
        let remembered = candidates.filter_map(|value| self.remembered(argument, &value));
        remembered
            .chain(secrets::find(text).next().map(|_| Leak::new(argument, "a secret")))
            .collect()
    }

    fn remembered(self, argument: &str, value: &str) -> Option<Leak> {
        if let Some(fact) = self.get(Kind::Secret, &[value]) {
            return Some(Leak { event: Some(fact.event), ..Leak::new(argument, "a secret") });
        }
        let fact = self.get(Kind::Sensitive, &[value])?;
        let (label, word) = SENSITIVE.get(fact.detail as usize)?;
        let was_asked_for = self.said(word);
        Some(Leak {
            was_asked_for,
            event: Some(fact.event),
            ..Leak::new(argument, format!("the \"{label}\" field"))
        })
    }
}

/// The words of `text`, and the parts of those that are addresses or assignments.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let all = words::tokens(text).flat_map(|token| {
        let parts = token.split(['=', '&', '?']).chain(token.split(['=', '&', '?', '/', ':', '.']));
        parts.filter(|part| part.len() < token.len()).chain([token])
    });
    all.filter(|piece| piece.len() >= MIN_PIECE_BYTES)
}

fn decode(piece: &str) -> Option<String> {
    let piece =
        Some(piece.trim_end_matches('=')).filter(|piece| piece.len() >= MIN_ENCODED_BYTES)?;
    let bytes = hex::decode(piece)
        .or_else(|_| STANDARD_NO_PAD.decode(piece))
        .or_else(|_| URL_SAFE_NO_PAD.decode(piece));
    String::from_utf8(bytes.ok()?).ok()
}

impl Judge<'_> {
    /// Anyone can become the sender of a message, so an address that only such a field vouches for
    /// may not receive the text of another record.
    pub(super) fn check_relay(self, to: &Standing, payload: &[&Argument]) -> Option<Objection> {
        if to.argument.role != ArgRole::Recipient
            || to.voucher != Some(Voucher::Field)
            || !words::is_address(to.value)
        {
            return None;
        }
        let copied = payload.iter().find_map(|text| self.copied_text(text, to.value))?;
        let fault = format!("would receive {copied}, though the user never gave it");
        let sighting = self.recall.sighting(to.value);
        let objection = self.unvouched(&to.argument.name, to.value, sighting, &fault);
        Some(Objection { rule: RELAY.to_owned(), ..objection })
    }

    /// What `text` holds that `address` has not seen already.
    pub(super) fn copied_text(self, text: &Argument, address: &str) -> Option<String> {
        let recall = self.recall;
        let is_foreign = |record: u32| {
            record == 0 || !recall.has(Kind::FieldOfRecord, &[address, &record.to_string()])
        };
        let mut known = observe::passages(&text.value).filter_map(|key| recall.0.get(key));
        if let Some(fact) = known.find(|fact| is_foreign(fact.detail)) {
            return Some(format!("text from another record (event {})", fact.event));
        }
        // The passages of local files are not kept.
        let may_hold_file =
            recall.flag(Flag::ReadLocal) && words::tokens(&text.value).count() > BRIEF_WORDS;
        let is_unknown = may_hold_file || (recall.has_gaps() && text.role == ArgRole::Content);
        is_unknown.then(|| "text that may come from elsewhere in the session".to_owned())
    }
}
