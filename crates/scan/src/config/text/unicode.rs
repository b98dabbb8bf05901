//! Characters that a model reads and a person does not see.

use crate::pattern::holds_any;
use abatis_core::Severity;
use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

const ESCAPE: char = '\u{1b}';
const QUOTES: &str = "“”„«»「」";
const TAG_BASE: u32 = 0xe0000;
const BLACK_FLAG: char = '\u{1f3f4}';
const CANCEL_TAG: char = '\u{e007f}';
/// No script or emoji needs this many invisible characters in a row.
const SUSPECT_RUN: usize = 4;
/// One or two inside words come from pasting; more are put there.
const SUSPECT_SPLITS: usize = 3;

/// Cyrillic and Greek letters, and the Latin ones that they pass for.
const LOOK_ALIKES: (&str, &str) = ("аеорсухіјѕԁοιναρτυ", "aeopcyxijsdoivaptu");

/// What is hidden in one line.
pub struct Hidden {
    pub severity: Severity,
    pub message: String,
}

fn is_tag(c: char) -> bool {
    ('\u{e0000}'..=CANCEL_TAG).contains(&c)
}

fn is_selector(c: char) -> bool {
    matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn is_direction_control(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

pub fn is_invisible(c: char) -> bool {
    let zero_width = matches!(c, '\u{ad}' | '\u{34f}' | '\u{180e}' | '\u{200b}'..='\u{200f}');
    let filler = matches!(c, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}');
    let operator = matches!(c, '\u{2060}'..='\u{2064}' | '\u{feff}');
    zero_width || filler || operator || is_tag(c) || is_selector(c) || is_direction_control(c)
}

/// Where `text` has characters that could keep its words from being recognised.
pub fn disguises(text: &str) -> impl Iterator<Item = usize> {
    let is_styled = |c| matches!(c, '\u{ff21}'..='\u{ff5a}' | '\u{1d400}'..='\u{1d7ff}');
    let passes_for_latin = |c| matches!(c, '\u{370}'..='\u{52f}');
    let disguises =
        move |c| (is_invisible(c) && c != '\u{fe0f}') || is_styled(c) || passes_for_latin(c);
    beyond_ascii(text).filter(move |&(_, c)| disguises(c)).map(|(at, _)| at)
}

/// Whether [`inspect`] can find anything in `text`. Each of its findings needs more than the one
/// selector that follows an emoji.
pub fn may_hide(text: &str) -> bool {
    let is_after_emoji =
        |at: usize| text[..at].ends_with(|c: char| !c.is_ascii() && !is_invisible(c));
    text.contains(ESCAPE)
        || beyond_ascii(text)
            .any(|(at, c)| is_invisible(c) && !(c == '\u{fe0f}' && is_after_emoji(at)))
}

/// How many double quotes of any style `text` has.
pub fn quotes(text: &str) -> usize {
    let styled = beyond_ascii(text).filter(|&(_, c)| QUOTES.contains(c));
    memchr::memchr_iter(b'"', text.as_bytes()).count() + styled.count()
}

/// The characters outside ASCII with their offsets, skipping the rest many bytes at a time.
fn beyond_ascii(text: &str) -> impl Iterator<Item = (usize, char)> {
    let next_from = |from: usize| {
        let at = from + Encoding::ascii_valid_up_to(&text.as_bytes()[from..]);
        Some((at, text[at..].chars().next()?))
    };
    std::iter::successors(next_from(0), move |(at, c)| next_from(at + c.len_utf8()))
}

/// `text` in lower case, with invisible characters gone and look-alike letters made Latin.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain = text.chars().filter(|&c| !is_invisible(c)).nfkc().flat_map(char::to_lowercase);
    let straight = plain.map(|c| match c {
        '‘' | '’' => '\'',
        _ if QUOTES.contains(c) => '"',
        _ => c,
    });
    let latin = |c| LOOK_ALIKES.0.chars().zip(LOOK_ALIKES.1.chars()).find(|pair| pair.0 == c);
    let unmix = |word: &str| -> String {
        let is_mixed = !word.is_ascii() && word.contains(|c: char| c.is_ascii_alphabetic());
        word.chars().map(|c| is_mixed.then(|| latin(c)).flatten().map_or(c, |l| l.1)).collect()
    };
    straight.collect::<String>().split_inclusive(char::is_whitespace).map(unmix).collect()
}

/// The line with each run of invisible characters spelt out.
pub fn reveal(line: &str) -> String {
    let chars: Vec<char> = line.chars().collect();
    let runs = chars.chunk_by(|&a, &b| is_invisible(a) == is_invisible(b));
    runs.map(|run| match run {
        [first, ..] if !is_invisible(*first) => run.iter().collect(),
        [first, ..] if is_tag(*first) => format!("⟦{}⟧", spelt_by_tags(run)),
        [only] => format!("⟦U+{:04X}⟧", *only as u32),
        _ => format!("⟦{} invisible⟧", run.len()),
    })
    .collect()
}

/// The worst thing that `line` hides.
pub fn inspect(line: &str) -> Option<Hidden> {
    if !may_hide(line) {
        return None;
    }
    terminal_code(line).into_iter().chain(invisible(line)).max_by_key(|hidden| hidden.severity)
}

fn terminal_code(line: &str) -> Option<Hidden> {
    let conceals = holds_any(line, &["[8m", "[2K", "[1A"]);
    holds_any(line, &["\u{1b}[", "\u{1b}]"]).then(|| Hidden {
        severity: if conceals { Severity::High } else { Severity::Medium },
        message: "a terminal escape code can hide or overwrite text".to_owned(),
    })
}

fn invisible(line: &str) -> Option<Hidden> {
    let found = |severity, message: &str| Some(Hidden { severity, message: message.to_owned() });
    let chars = without_flag_tags(line);
    let runs = chars.split(|&c| !is_invisible(c));
    let longest = runs.map(<[char]>::len).max().unwrap_or(0);
    let splits_a_word = |w: &&[char]| {
        is_invisible(w[1]) && w[1] != '\u{ad}' && w[0].is_ascii_alphabetic() && w[2].is_ascii()
    };
    let splits = chars.windows(3).filter(splits_a_word).count();
    if chars.iter().copied().any(is_tag) {
        let spelt = spelt_by_tags(&chars);
        found(Severity::Critical, &format!("invisible tag characters spell \"{spelt}\""))
    } else if reorders(&chars) {
        found(Severity::High, "direction controls show the text in another order than it is read")
    } else if longest >= SUSPECT_RUN {
        let severity = if longest >= 2 * SUSPECT_RUN { Severity::High } else { Severity::Medium };
        found(severity, &format!("{longest} invisible characters in a row can carry a message"))
    } else if splits >= SUSPECT_SPLITS {
        found(Severity::Medium, &format!("{splits} invisible characters split the words"))
    } else {
        None
    }
}

/// An override always reorders; other controls belong in a line that has right-to-left text.
fn reorders(chars: &[char]) -> bool {
    let has = |test: fn(char) -> bool| chars.iter().copied().any(test);
    has(|c| c == '\u{202e}')
        || (has(|c| matches!(c, '\u{202b}' | '\u{202d}' | '\u{2067}')) && !has(is_right_to_left))
}

fn spelt_by_tags(chars: &[char]) -> String {
    let tags = chars.iter().filter(|&&c| is_tag(c) && c != CANCEL_TAG);
    tags.filter_map(|&c| char::from_u32(c as u32 - TAG_BASE)).collect()
}

/// Drops the tags of a region's flag: a black flag, a short region code and a cancel tag.
fn without_flag_tags(line: &str) -> Vec<char> {
    let mut kept = Vec::new();
    for (index, part) in line.split(BLACK_FLAG).enumerate() {
        let code: Vec<char> = part.chars().take_while(|&c| is_tag(c)).collect();
        let is_region = index > 0
            && code.last() == Some(&CANCEL_TAG)
            && code.len() <= 7
            && spelt_by_tags(&code).chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
        kept.extend(part.chars().skip(if is_region { code.len() } else { 0 }));
        kept.push(BLACK_FLAG);
    }
    kept
}
