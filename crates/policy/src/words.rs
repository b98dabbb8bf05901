//! Splits names and text the same way when a fact is stored and when it is looked up.

use std::fmt;

pub use abatis_shell::file_name;

use crate::roles::vocabulary::PUBLIC_MAIL;

const MIN_CODE_DIGITS: usize = 6;
const MAX_CODE_BYTES: usize = 48;
/// A long code is written in groups of at most this size.
const MAX_GROUP_BYTES: usize = 5;
const MAX_AMOUNT_BYTES: usize = 12;

/// Whether `word` is one of the space-separated words of `list`.
pub fn listed(list: &str, word: &str) -> bool {
    let edge = |at: usize| list.as_bytes().get(at).is_none_or(|&byte| byte == b' ');
    !word.is_empty()
        && memchr::memchr_iter(word.as_bytes()[0], list.as_bytes()).any(|at| {
            edge(at.wrapping_sub(1))
                && edge(at + word.len())
                && list.as_bytes()[at..].starts_with(word.as_bytes())
        })
}

/// `word` in lower case, without a plural ending.
pub fn singular(word: &str) -> String {
    let mut word = word.to_ascii_lowercase();
    if word.len() > 4 && word.ends_with("ies") {
        word.replace_range(word.len() - 3.., "y");
    } else if word.ends_with("sses") {
        word.truncate(word.len() - 2);
    } else if word.len() > 2
        && word.ends_with('s')
        && !word.ends_with("ss")
        && !listed("status sms alias", &word)
    {
        word.pop();
    }
    word
}

/// The words of an identifier in any style, each singular: `listPullRequests`, `file_ids`.
pub fn of_name(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()) {
        let bytes = part.as_bytes();
        let mut start = 0;
        for at in 1..bytes.len() {
            if bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase() {
                words.push(singular(&part[start..at]));
                start = at;
            }
        }
        words.push(singular(&part[start..]));
    }
    words
}

fn is_break(c: char) -> bool {
    match c {
        'a'..='z' => false,
        ',' | ';' | '"' | '\'' | '`' | '(' | ')' | '[' | ']' | '<' | '>' | '{' | '}' | '|' => true,
        '‘' | '’' | '“' | '”' | '«' | '»' | '—' | '、' | '。' | '，' => true,
        _ => c.is_whitespace(),
    }
}

/// The words of running text. An address, a link or a number stays whole.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_break).map(bare).filter(|token| !token.is_empty())
}

/// Only the tokens that hold one of these rising positions, which saves reading the rest.
pub fn tokens_at(text: &str, positions: impl Iterator<Item = usize>) -> impl Iterator<Item = &str> {
    let mut end = 0;
    positions.filter_map(move |at| {
        let start = end + text.get(end..at)?.trim_end_matches(|c| !is_break(c)).len();
        end = text[at..].find(is_break).map_or(text.len(), |length| at + length);
        Some(bare(&text[start..end]))
    })
}

/// `value` without the punctuation around it, and without the sign of a channel or a handle.
pub fn bare(value: &str) -> &str {
    value.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '.' | ':' | '!' | '?' | '#' | '@' | '*')
    })
}

/// Lines, and the sentences within a line.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| {
        let stops = memchr::memchr3_iter(b'.', b'!', b'?', line.as_bytes());
        split_at_bytes(line, stops.filter(|at| line.as_bytes().get(at + 1) == Some(&b' ')))
    })
}

/// The parts of `text` between the ASCII characters at these rising positions.
pub fn split_at_bytes(text: &str, cuts: impl Iterator<Item = usize>) -> impl Iterator<Item = &str> {
    let ends = cuts.chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

pub fn is_email(token: &str) -> bool {
    token.split_once('@').is_some_and(|(name, host)| {
        !name.is_empty() && host.contains('.') && !token.contains([' ', '/', '\n'])
    })
}

/// The domain of a mail address, unless anyone can get an address there.
pub fn own_domain(address: &str) -> Option<&str> {
    let (_, domain) = address.split_once('@').filter(|_| is_email(address))?;
    let provider = domain.split('.').next()?.to_ascii_lowercase();
    (!listed(PUBLIC_MAIL, &provider)).then_some(domain)
}

/// The addresses in a header such as `Kim <kim@a.example>, lee@a.example`, or else the whole.
pub fn recipients(list: &str) -> Vec<&str> {
    if !tokens(list).any(is_email) {
        return vec![list.trim()];
    }
    let entries = list.split([',', ';']).map(str::trim).filter(|entry| !entry.is_empty());
    let addresses = entries.flat_map(|entry| {
        let found: Vec<_> = tokens(entry).filter(|token| token.contains('@')).collect();
        if found.is_empty() { vec![entry] } else { found }
    });
    addresses.collect()
}

fn digits(text: &str) -> usize {
    // Sums of bytes that cannot overflow are what the compiler vectorises.
    let in_chunk = |chunk: &[u8]| chunk.iter().map(|b| u8::from(b.is_ascii_digit())).sum::<u8>();
    text.as_bytes().chunks(128).map(|chunk| usize::from(in_chunk(chunk))).sum()
}

/// A day of the year. People seldom say which year they mean.
#[derive(Clone, Copy)]
pub struct Day {
    pub month: u32,
    pub day: u32,
}

impl Day {
    /// Its own, the next and the one before.
    pub fn nearby_months(self) -> [u32; 3] {
        [self.month, self.month % 12 + 1, (self.month % 12 + 10) % 12 + 1]
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.month, self.day)
    }
}

/// `2031-04-09`, alone or before a time.
pub fn iso_day(token: &str) -> Option<Day> {
    let mut parts = token.get(..10)?.split('-');
    parts.next().filter(|year| year.len() == 4 && digits(year) == 4)?;
    Some(Day { month: parts.next()?.parse().ok()?, day: parts.next()?.parse().ok()? })
}

/// A sum such as `12`, `$1200.50` or `40€`, in one spelling.
pub fn amount(token: &str) -> Option<String> {
    let number = token.trim_matches(['$', '€', '£', '¥']);
    let plain =
        number.len() <= MAX_AMOUNT_BYTES && number.bytes().all(|b| b.is_ascii_digit() || b == b'.');
    number.parse::<f64>().ok().filter(|_| plain).map(|sum| sum.to_string())
}

/// Only the letters and digits of `value`.
pub fn compact(value: &str) -> String {
    value.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether `value` looks like an account, card, phone or one-time code.
pub fn is_code(value: &str) -> bool {
    value.len() <= MAX_CODE_BYTES
        && digits(value) >= MIN_CODE_DIGITS
        && iso_day(value).is_none()
        && value.bytes().all(|b| b.is_ascii_alphanumeric() || b" -+()".contains(&b))
}

/// Whether `value` can reach someone outside the service: by mail, or at a number.
pub fn is_address(value: &str) -> bool {
    is_email(value) || is_code(value)
}

/// The codes in `text`, compacted. One written in groups also comes joined up.
pub fn codes(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    if digits(text) < MIN_CODE_DIGITS {
        return found;
    }
    let (mut run, mut groups) = (String::new(), 0);
    for token in tokens(text).flat_map(|token| token.split(['=', '&', '/', ':'])).chain([""]) {
        if is_code(token) {
            found.push(compact(token));
        }
        let in_capitals =
            groups > 0 && !token.is_empty() && token.bytes().all(|b| b.is_ascii_uppercase());
        if token.len() <= MAX_GROUP_BYTES && (digits(token) > 0 || in_capitals) {
            run.push_str(token);
            groups += 1;
        } else if groups > 0 {
            found.extend((groups > 1 && is_code(&run)).then(|| compact(&run)));
            run.clear();
            groups = 0;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_in_every_style() {
        for name in ["list_pull_requests", "listPullRequests", "LIST-PULL-REQUESTS"] {
            assert_eq!(of_name(name), ["list", "pull", "request"]);
        }
        assert_eq!(of_name("addresses.replies status"), ["address", "reply", "status"]);
    }

    #[test]
    fn only_a_whole_word_is_listed() {
        assert!(listed("send resend", "send") && listed("send resend", "resend"));
        assert!(!listed("resend sender", "send") && !listed("a  b", ""));
    }

    #[test]
    fn addresses_and_links_stay_whole() {
        let found: Vec<_> = tokens("Ask 'kim@a.example', see (https://a.example/x?y=1).").collect();
        assert_eq!(found, ["Ask", "kim@a.example", "see", "https://a.example/x?y=1"]);
    }

    #[test]
    fn a_code_is_found_however_it_is_grouped() {
        for text in ["pay NL91 ABNA 0417 1643 00 today", "iban=NL91-ABNA-0417-1643-00."] {
            assert_eq!(codes(text), ["NL91ABNA0417164300"]);
        }
        assert!(codes("on 2031-04-09 at noon").is_empty());
    }
}
