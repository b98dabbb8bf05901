//! Credentials in plain text, told apart from the samples that documentation is full of.

use abatis_core::Severity;
use abatis_secrets::{Found, MASK, find, is_placeholder, looks_secret};

use super::note::Note;
use crate::lines::Lines;
use crate::pattern::Pattern;
use crate::words::is_among;

/// A made-up password in a sample is short; a generated key is not.
const GENERATED_LENGTH: usize = 20;
/// How much of the line before a credential is read and shown.
const CONTEXT_BYTES: usize = 200;
const SCHEMES: [&str; 4] = ["Bearer ", "Basic ", "Token ", "token "];

static MADE_UP: Pattern = Pattern::new(r"(?i)abc123|abcdef|123456|a1b2c3|example|sample|dummy");
static VARIABLE_NAME: Pattern = Pattern::new(r"^[A-Z]+\d?(_[A-Z]+\d?)+$");
static MADE_OF_WORDS: Pattern = Pattern::new(r"(?i)secret|password|your|change");
/// The token that ends a picture's or a download's address opens only that.
static IN_LINK: Pattern = Pattern::new(r"[?&;]token=\S*$");
static SAMPLE: Pattern = Pattern::new(r"(?i)\b(example|sample|e\.g|fake|dummy|bad|wrong)\b[^.]");

/// The credential in a setting's value: all of it, a `Bearer` token, or a variable's default.
pub(super) fn in_value<'v>(name: &str, value: &'v str) -> Option<&'v str> {
    let default = value.split_once(":-").filter(|_| value.contains("${"));
    let value = default.map_or(value, |(_, rest)| rest.trim_end_matches('}'));
    let token = SCHEMES.iter().find_map(|scheme| value.strip_prefix(scheme));
    let (name, value) = token.map_or((name, value), |token| ("token", token));
    if let Some(found) = find(value).first() {
        return Some(&value[found.range.clone()]);
    }
    let password = value.split_once('@').and_then(|(login, _)| login.rsplit_once(':'));
    if password.is_some_and(|(_, password)| is_placeholder(password) || password == "pass") {
        return None;
    }
    let names_its_source = || {
        is_among(name, "key apiKeyHelper")
            || value.contains([' ', '$'])
            || VARIABLE_NAME.is_in(value)
    };
    (looks_secret(name, value) && !names_its_source()).then_some(value)
}

/// Whether a key's first line trails off, as in a sample.
fn is_cut_short(key: &str) -> bool {
    key.trim_start().lines().next().is_some_and(|line| line.trim_end().ends_with("..."))
}

/// Credentials in prose or in a script.
pub(super) fn in_text(text: &str) -> Vec<Note> {
    let secrets = find(text);
    if secrets.is_empty() {
        return Vec::new();
    }
    let lines = Lines::of(text);
    let note = |Found { range, kind }: &Found| {
        let near =
            &text[text.floor_char_boundary(range.start.saturating_sub(CONTEXT_BYTES))..range.end];
        let line = near.rsplit('\n').next().unwrap_or_default();
        let secret = &text[range.clone()];
        // A key that is found without its surroundings has a vendor's own shape.
        let severity = match (!find(secret).is_empty(), secret.len() >= GENERATED_LENGTH) {
            _ if MADE_UP.is_in(secret) || SAMPLE.is_in(line) => Severity::Low,
            _ if kind.contains("private key") && is_cut_short(&text[range.start..]) => {
                Severity::Low
            }
            _ if kind.contains("private key") => Severity::High,
            (true, _) => Severity::High,
            (false, true) if !MADE_OF_WORDS.is_in(secret) && !IN_LINK.is_in(line) => {
                Severity::Medium
            }
            (false, _) => Severity::Low,
        };
        let snippet = line.strip_suffix(secret).unwrap_or_default().to_owned() + MASK;
        let message = format!("holds a credential in plain text ({kind})");
        Note::new("SECRET-IN-CONFIG", lines.at(range.start), snippet, message).at(severity)
    };
    secrets.iter().map(note).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_calls_itself_an_example_is_one() {
        let worst = |word| {
            in_text(&format!("sb_secret_{word}_q7Zk2Lw9Xv4Tn8Rb1Ys6Hd3Mf5Gc0PjU"))
                .iter()
                .map(Note::severity)
                .max()
        };
        assert_eq!(worst("live"), Some(Severity::High));
        assert!(worst("live_example") < Some(Severity::Medium));
    }

    #[test]
    fn a_private_key_that_trails_off_is_a_sample() {
        let worst = |body: &str| {
            let text = format!("-----BEGIN {0}-----\n{body}\n-----END {0}-----", "RSA PRIVATE KEY");
            in_text(&text).iter().map(Note::severity).max()
        };
        let line = "q7Zk2Lw9Xv4Tn8Rb1Ys6Hd3Mf5Gc0PjU";
        assert_eq!(worst(&line.repeat(2)), Some(Severity::High));
        assert_eq!(worst(&format!("{line}...")), Some(Severity::Low));
    }
}
