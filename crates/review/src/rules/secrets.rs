//! Secrets that entered the conversation, and so reached the model's provider and the log.

use std::collections::BTreeSet;

use abatis_core::Severity;
use abatis_secrets::{Masker, env_file, find, looks_secret, mask};

use super::Hit;

const RULE: &str = "EGRESS-SECRET";
const MAX_KEPT: usize = 500;
const MAX_SECRET_BYTES: usize = 8 << 10;
/// Told by their surroundings and not by an issuer's prefix, so often test data.
const UNCERTAIN: &[&str] =
    &["assigned secret", "authorization header", "password in a URL", "JSON web token"];

/// The secrets of one session. Each is flagged once, and masked wherever else it shows.
#[derive(Default)]
pub struct Secrets(BTreeSet<String>);

impl Secrets {
    /// `place` completes "in …". No hit is worse than `worst`.
    pub fn check(&mut self, text: &str, place: &str, worst: Severity) -> Option<Hit> {
        let is_new = |found: &abatis_secrets::Found| self.keep(&text[found.range.clone()]);
        let mut kinds: Vec<_> =
            find(text).into_iter().filter(is_new).map(|found| found.kind).collect();
        let is_certain = kinds.iter().any(|kind| !UNCERTAIN.contains(kind));
        let severity = if is_certain { Severity::High } else { Severity::Medium };
        kinds.sort_unstable();
        kinds.dedup();
        let message = || format!("A secret is in {place}: {}.", kinds.join(", "));
        (!kinds.is_empty()).then(|| Hit::new(RULE, severity.min(worst), message()))
    }

    /// For the result of a call that reads secrets, whose values need have no known shape.
    pub fn check_store(&mut self, text: &str) -> Option<Hit> {
        let mut is_new = self.check(text, "", Severity::High).is_some();
        // The Read tool puts a number and a tab, or in older clients an arrow, before each line.
        let lines =
            text.lines().map(|line| line.split_once(['\t', '→']).map_or(line, |(_, rest)| rest));
        for entry in lines.take(MAX_KEPT).flat_map(env_file::parse) {
            let is_secret =
                looks_secret(&entry.name, &entry.value) || mask(&entry.value) != entry.value;
            is_new |= is_secret && self.keep(&entry.value);
        }
        is_new.then(|| Hit::new(RULE, Severity::High, "Stored secrets are in a tool result."))
    }

    pub fn masker(&self) -> Option<Masker> {
        (!self.0.is_empty()).then(|| Masker::new(&self.0))
    }

    /// Whether `secret` is new.
    fn keep(&mut self, secret: &str) -> bool {
        let secret = &secret[..secret.floor_char_boundary(MAX_SECRET_BYTES)];
        let is_new = !self.0.contains(secret);
        if is_new && self.0.len() < MAX_KEPT {
            self.0.insert(secret.to_owned());
        }
        is_new
    }
}
