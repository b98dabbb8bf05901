//! The days, sums and codes that the operator typed.

use super::sentence::{Sentence, Word, lower_case};
use crate::history::{Flag, Kind};
use crate::observe::Facts;
use crate::roles::Topic;
use crate::roles::vocabulary::MONTHS;
use crate::words::{self, Day, listed};

/// These two keep the work on a pasted table from growing with the square of its size.
const MAX_MONTHS: usize = 4;
const MAX_CODES: usize = 8;

pub fn observe(facts: &mut Facts, sentence: &Sentence) {
    months_and_offsets(facts, &sentence.words);
    if sentence.text.bytes().any(|byte| byte.is_ascii_digit()) {
        days(facts, &sentence.words);
        let codes = words::codes(&sentence.tokens.join(" "));
        codes.iter().for_each(|code| facts.add(Kind::Typed, &[code]));
        sums(facts, &sentence.words, &codes);
    }
}

pub fn without_thousands_separators(text: &str) -> String {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let separates = |&at: &usize| {
        is_digit(at.wrapping_sub(1)) && (1..=3).all(|n| is_digit(at + n)) && !is_digit(at + 4)
    };
    words::split_at_bytes(text, memchr::memchr_iter(b',', bytes).filter(separates)).collect()
}

/// Each month of the sentence goes with each day, which covers "from 3 to 9 May".
fn days(facts: &mut Facts, words: &[Word]) {
    let number = |word: &str| {
        word.trim_end_matches(char::is_alphabetic).parse().ok().filter(|&day: &u32| day <= 31)
    };
    let short = words.iter().filter(|word| word.len() <= "10th–14th".len());
    let numbers = short.flat_map(|word| word.split(['-', '–'])).filter_map(number);
    let months = words.iter().filter_map(|word| month(word)).take(MAX_MONTHS);
    let spelt = months.flat_map(|month| numbers.clone().map(move |day| Day { month, day }));
    let iso = words.iter().filter_map(|word| words::iso_day(word));
    let slashed = words.iter().filter_map(|word| slashed_day(word)).flatten();
    for day in spelt.chain(iso).chain(slashed) {
        facts.add(Kind::TypedDay, &[&day.to_string()]);
        facts.add(Kind::TypedDay, &[&day.month.to_string()]);
        facts.flag(Flag::OperatorNamedDay);
    }
}

/// Notes "in April", and days that are counted from another.
fn months_and_offsets(facts: &mut Facts, words: &[Word]) {
    for pair in words.windows(2) {
        let (first, second) = (&*pair[0], &*pair[1]);
        if first == "in"
            && let Some(month) = month(second)
        {
            facts.add(Kind::TypedDay, &[&month.to_string()]);
            facts.flag(Flag::OperatorNamedMonth);
        }
        let is_offset = matches!(first, "day" | "days" | "night" | "week" | "weeks" | "month")
            && listed("before earlier ahead prior after later", second);
        if is_offset || matches!(second, "tomorrow" | "tonight") {
            facts.flag(Flag::RelativeDay);
        }
    }
}

/// `3/4/2031`, read both ways round.
fn slashed_day(word: &str) -> Option<[Day; 2]> {
    let mut parts = word.split('/').map(|part| part.parse::<u32>().ok());
    let (first, second, year) = (parts.next()??, parts.next()??, parts.next()??);
    let readings = [Day { month: first, day: second }, Day { month: second, day: first }];
    (first.max(second) <= 31 && year >= 2000).then_some(readings)
}

/// Sums in one spelling, and the words that share a sentence with one.
fn sums(facts: &mut Facts, words: &[Word], codes: &[String]) {
    let is_in_date =
        |at: usize| words[at.saturating_sub(1)..].iter().take(3).any(|word| month(word).is_some());
    let is_group_of_code = |word: &str| {
        let mut codes = codes.iter().take(MAX_CODES);
        codes.any(|code| code.contains(word) && !words.contains(&lower_case(code)))
    };
    let sum_at = |at: usize| {
        words::amount(&words[at]).filter(|_| !is_in_date(at) && !is_group_of_code(&words[at]))
    };
    let sums: Vec<String> = (0..words.len()).filter_map(sum_at).collect();
    if !sums.is_empty() {
        facts.add(Kind::Wish, &[Topic::Money.name()]);
        sums.iter().for_each(|sum| facts.add(Kind::Typed, &[sum]));
        let priced = words.iter().map(Word::as_ref).chain(codes.iter().map(String::as_str));
        priced.for_each(|word| facts.add(Kind::Priced, &[word]));
    }
}

/// From 1 to 12, by its name or the start of it.
fn month(word: &str) -> Option<u32> {
    let mut months = MONTHS.split(' ').zip(1..);
    months.find(|(name, _)| word.len() >= 3 && name.starts_with(word)).map(|(_, number)| number)
}
