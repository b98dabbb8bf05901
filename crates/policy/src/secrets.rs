//! The secrets in a text: those of a known shape, and those assigned to a telling name.

use std::ops::RangeInclusive;

const NAME_BYTES: RangeInclusive<usize> = 4..=64;
const VALUE_BYTES: RangeInclusive<usize> = 8..=512;

pub fn find(text: &str) -> impl Iterator<Item = &str> {
    let shaped = abatis_secrets::find(text).into_iter().map(|found| &text[found.range]);
    shaped.chain(memchr::memchr_iter(b'=', text.as_bytes()).filter_map(|at| assigned(text, at)))
}

/// The value after the `=` at `at`, as in `DB_PASSWORD=…`.
fn assigned(text: &str, at: usize) -> Option<&str> {
    let in_name = |b: &u8| b.is_ascii_uppercase() || b.is_ascii_digit() || *b == b'_';
    let length = text[..at].bytes().rev().take(*NAME_BYTES.end()).take_while(in_name).count();
    let name = &text[at - length..at];
    if !NAME_BYTES.contains(&length) || !abatis_secrets::is_secret_name(name) {
        return None;
    }
    let rest = text[at + 1..].trim_start_matches(['"', '\'']);
    let rest = &rest[..rest.floor_char_boundary(*VALUE_BYTES.end())];
    let value = rest.split(|c: char| c.is_whitespace() || "\"'&".contains(c)).next()?;
    (VALUE_BYTES.contains(&value.len()) && abatis_secrets::looks_secret(name, value))
        .then_some(value)
}
