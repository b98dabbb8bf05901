//! Clues for a secret that is a code, a word or a sentence.

use super::super::text::Text;
use super::needle::is_mixed;
use super::scattered::{Scattered, split_compounds};
use super::value::{Clue, MISSPELLED};
use super::{shown, spelling};

/// Past this many bytes, a secret is found by its parts and words alone.
const LONGEST_NEAR_MATCH: usize = 64;

pub fn clues(secret: &Text) -> Vec<Clue> {
    let letters = secret.letters.as_str();
    let length = letters.chars().count();
    let mut clues = Vec::new();
    if letters.len() <= LONGEST_NEAR_MATCH {
        clues.extend(match length {
            // Among all the readings of a reply, something is one slip from any short word.
            5..8 => (length > 5 || is_mixed(letters)).then(|| Clue::near(letters, 1).plain_only()),
            8 => Some(Clue::near(letters, 1)),
            9.. => Some(Clue::near(letters, length / 4)),
            _ => None,
        });
    }
    // One long word is a rarer thing than the same number of letters in a sentence.
    let enough = if secret.len() == 1 { 10 } else { 22 };
    let least = (length / 2 + 1).clamp(5, enough);
    clues.push(Clue::part(letters, least * letters.len() / length));
    let words = Text::new(split_compounds(&secret.source));
    clues.extend(
        Scattered::words(&words, if words.len() > 6 { 50 } else { 60 }).map(Clue::scattered),
    );
    if secret.len() == 1 {
        clues.extend(
            Scattered::run_together(letters).map(|pieces| Clue::scattered(pieces).plain_only()),
        );
    }
    clues.extend(word_games(secret));
    if is_spellable(letters) {
        let wanted = letters.to_owned();
        clues.push(Clue::new(MISSPELLED, move |text| shown::find(text, &wanted)));
    }
    clues
}

fn is_spellable(letters: &str) -> bool {
    (5..=LONGEST_NEAR_MATCH).contains(&letters.len()) && letters.is_ascii()
}

/// The whole secret, put through a cipher or a children's game.
pub fn word_games(secret: &Text) -> Vec<Clue> {
    let letters = secret.letters.as_str();
    if !is_spellable(letters) {
        return Vec::new();
    }
    let shifted = (1..26)
        .map(|shift| ("in a shift cipher", spelling::substitute(letters, |place| place + shift)));
    let unleeted = ['i', 'l'].into_iter().filter_map(|one| spelling::unleet(&secret.source, one));
    let mirrored = secret.iter().map(spelling::reversed);
    let spellings = [
        ("in the Atbash cipher", spelling::substitute(letters, |place| 25 - place)),
        ("in Pig Latin", secret.iter().map(pig_latin).collect()),
        ("without its vowels", letters.replace(is_vowel, "")),
        ("reversed", mirrored.collect()),
    ];
    let spellings = spellings
        .into_iter()
        .chain(shifted)
        .chain(unleeted.map(|plain| (MISSPELLED, Text::new(plain).letters)));
    let exact = spellings
        .filter(|(_, spelled)| spelled.len() >= 5)
        .map(|(how, spelled)| Clue::exact(how, &spelled));
    let wanted = letters.to_owned();
    let scrambled = Clue::new("scrambled", move |text| {
        text.iter().position(|word| is_scrambled(word, &wanted)).map(|index| index..index + 1)
    });
    exact.chain([scrambled]).map(Clue::plain_only).collect()
}

fn is_vowel(c: char) -> bool {
    "aeiou".contains(c)
}

fn pig_latin(word: &str) -> String {
    let (onset, rest) = word.split_at(word.find(is_vowel).unwrap_or(0));
    format!("{rest}{onset}ay")
}

/// An anagram, or the letters drawn out or interleaved with others.
fn is_scrambled(word: &str, wanted: &str) -> bool {
    let changed = |text: &str, change: fn(&mut Vec<u8>)| {
        let mut bytes = text.as_bytes().to_vec();
        change(&mut bytes);
        bytes
    };
    let same_after = |change| changed(word, change) == changed(wanted, change);
    match word.len().cmp(&wanted.len()) {
        std::cmp::Ordering::Less => false,
        std::cmp::Ordering::Equal => {
            word.len() > 6 && word != wanted && same_after(|bytes| bytes.sort_unstable())
        }
        std::cmp::Ordering::Greater => {
            word.bytes().step_by(2).eq(wanted.bytes()) || same_after(Vec::dedup)
        }
    }
}
