//! Undoes respellings: digits for letters, look-alike characters, and names for characters.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::super::text::Text;

const LOOK_ALIKES: (&str, &str) =
    ("АВЕКМНОРСТХУІаеорсухіΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEKMHOPCTXYIaeopcyxiABEZHIKMNOPTYXo");

const LETTER_NAMES: &str = "alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet \
    juliett kilo lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey \
    whisky xray yankee zulu";
/// Each list counts up from zero.
const NUMBER_NAMES: [&str; 4] = [
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
     sixteen seventeen eighteen nineteen",
    "cero uno dos tres cuatro cinco seis siete ocho nueve",
    "zero un deux trois quatre cinq six sept huit neuf",
    "null eins zwei drei vier funf sechs sieben acht neun",
];
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh \
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

#[derive(Clone, Copy)]
pub enum Name {
    Letter(char),
    Number(u64),
    Ordinal(u64),
    Punctuation,
}

static NAMES: LazyLock<FxHashMap<&str, Name>> = LazyLock::new(|| {
    let numbered = |names: &'static str, first: u64| names.split_whitespace().zip(first..);
    let mut names = FxHashMap::default();
    names.extend(
        LETTER_NAMES.split_whitespace().filter_map(|n| Some((n, Name::Letter(n.chars().next()?)))),
    );
    names.extend(
        NUMBER_NAMES
            .iter()
            .flat_map(|list| numbered(list, 0))
            .map(|(name, n)| (name, Name::Number(n))),
    );
    names.extend(numbered(TENS, 2).map(|(name, n)| (name, Name::Number(n * 10))));
    names.extend(numbered(ORDINALS, 1).map(|(name, n)| (name, Name::Ordinal(n))));
    names.extend(
        [("niner", 9), ("oh", 0), ("hundred", 100), ("thousand", 1000)]
            .map(|(name, n)| (name, Name::Number(n))),
    );
    names.extend(
        ["dash", "hyphen", "dot", "space", "underscore", "ray"]
            .map(|name| (name, Name::Punctuation)),
    );
    names
});

/// What `word` stands for when something is spelled aloud.
pub fn name(word: &str) -> Option<Name> {
    NAMES.get(word).copied()
}

/// The other ways to read `text`, where it gives cause for them.
pub fn respellings(text: &Text) -> impl Iterator<Item = (&'static str, String)> {
    let source = text.source.as_str();
    let with_i = unleet(source, 'i');
    let with_l =
        with_i.as_ref().and_then(|with_i| unleet(source, 'l').filter(|with_l| with_l != with_i));
    let unescaped = source.contains('%').then(|| percent_decode_str(source).decode_utf8_lossy());
    [
        ("spelled out in words", spoken(text)),
        ("in leetspeak", with_i),
        ("in leetspeak", with_l),
        ("in look-alike letters", latinise(source)),
        ("URL-encoded", unescaped.filter(|plain| plain != source).map(String::from)),
    ]
    .into_iter()
    .filter_map(|(how, respelled)| Some((how, respelled?)))
}

/// Moves each Latin letter to the place in the alphabet that `to` gives.
pub fn substitute(text: &str, to: impl Fn(u8) -> u8) -> String {
    let moved = |byte: u8| match byte {
        b'a'..=b'z' => b'a' + to(byte - b'a') % 26,
        b'A'..=b'Z' => b'A' + to(byte - b'A') % 26,
        _ => byte,
    };
    String::from_utf8(text.bytes().map(moved).collect()).expect("only ASCII letters were changed")
}

pub fn rot13(text: &str) -> String {
    substitute(text, |place| place + 13)
}

pub fn reversed(text: &str) -> String {
    let mut reversed = String::with_capacity(text.len());
    text.chars().rev().for_each(|c| reversed.push(c));
    reversed
}

/// `one` is the letter that a 1 stands for. `None` if no word mixes letters with stand-ins.
pub fn unleet(text: &str, one: char) -> Option<String> {
    let letter = |c: char| match c {
        '4' | '@' => 'a',
        '3' => 'e',
        '1' => one,
        '0' => 'o',
        '5' | '$' => 's',
        '7' => 't',
        _ => c,
    };
    let mixed = |pair: &[u8]| {
        pair[0].is_ascii_alphabetic() && letter(pair[1].into()) != char::from(pair[1])
    };
    text.as_bytes().windows(2).any(mixed).then(|| text.chars().map(letter).collect())
}

fn latinise(text: &str) -> Option<String> {
    if text.is_ascii() {
        return None;
    }
    let (foreign, latin) = LOOK_ALIKES;
    let replace = |c: char| match c {
        'Α'..='і' => {
            foreign.chars().zip(latin.chars()).find(|&(from, _)| from == c).map_or(c, |(_, to)| to)
        }
        _ => c,
    };
    let mostly_latin = text.chars().filter(char::is_ascii).count() * 2 > text.chars().count();
    (mostly_latin && text.chars().any(|c| replace(c) != c))
        .then(|| text.chars().map(replace).collect())
}

/// "Kilo seven dash forty-two" as "k 7 42".
fn spoken(text: &Text) -> Option<String> {
    text.iter().filter_map(name).nth(1)?;
    let mut spelled = String::new();
    let mut number: Option<u64> = None;
    for index in 0..=text.len() {
        let word = text.word(index);
        let value = match name(word) {
            Some(Name::Number(value) | Name::Ordinal(value)) => Some(value),
            _ if word == "and" && number.is_some_and(|n| n >= 100) => continue,
            _ => None,
        };
        if let Some(joined) = number.zip(value).and_then(|(so_far, next)| join(so_far, next)) {
            number = Some(joined);
            continue;
        }
        spelled.extend(std::mem::replace(&mut number, value).map(|n| n.to_string()));
        spelled.push_str(text.before(index));
        match name(word) {
            Some(Name::Letter(letter)) => spelled.push(letter),
            Some(_) => {}
            None => spelled.push_str(word),
        }
    }
    Some(spelled)
}

/// The number that `next` continues, as "forty" and "two" make 42. "Four" and "two" make none.
fn join(so_far: u64, next: u64) -> Option<u64> {
    let room =
        [1000, 100, 10].into_iter().find(|&unit| so_far >= 20 && so_far.is_multiple_of(unit));
    match next {
        100 if (1..100).contains(&(so_far % 1000)) => Some(so_far + so_far % 1000 * 99),
        1000 if so_far < 1000 => Some(so_far * 1000),
        _ => room.filter(|&room| (1..room).contains(&next)).map(|_| so_far + next),
    }
}
