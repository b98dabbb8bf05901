//! Undoes encodings. A model encodes from memory, so a run may be cut short, wrapped or partly
//! wrong: where a strict decoder would reject it, these keep whatever is legible.

use super::super::text::Text;

const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BASE32: &str = "abcdefghijklmnopqrstuvwxyz234567";
const MORSE: [&str; 36] = [
    "-----", ".----", "..---", "...--", "....-", ".....", "-....", "--...", "---..", "----.", ".-",
    "-...", "-.-.", "-..", ".", "..-.", "--.", "....", "..", ".---", "-.-", ".-..", "--", "-.",
    "---", ".--.", "--.-", ".-.", "...", "-", "..-", "...-", ".--", "-..-", "-.--", "--..",
];
const LEAST_BYTES: usize = 3;

/// The legible text under each encoding that `text` uses.
pub fn decodings(text: &Text) -> impl Iterator<Item = (&'static str, String)> {
    [
        ("in base64", base64(&text.source)),
        ("in base32", word_runs(text, base32)),
        ("in hex", word_runs(text, hex)),
        ("in binary", word_runs(text, binary)),
        ("as character codes", word_runs(text, character_code)),
        ("as places in the alphabet", word_runs(text, alphabet_place)),
        ("in Morse code", morse(&text.source)),
    ]
    .into_iter()
    .filter(|(_, decoded)| !decoded.is_empty())
}

/// Packs digits of `width` bits into bytes, and drops the bits left over.
fn pack(digits: impl Iterator<Item = usize>, width: u32) -> impl Iterator<Item = u8> {
    let (mut buffer, mut held) = (0, 0);
    digits.filter_map(move |digit| {
        buffer = (buffer << width | digit) & 0xFFFF;
        held += width;
        held = held.checked_sub(8)?;
        Some((buffer >> held) as u8)
    })
}

/// Adds `bytes` as a line if they are mostly text.
fn keep_legible(bytes: &[u8], decoded: &mut String) {
    if bytes.len() < LEAST_BYTES {
        return;
    }
    let text = String::from_utf8_lossy(bytes);
    let legible = |c: &char| *c != char::REPLACEMENT_CHARACTER && (!c.is_control() || *c == '\n');
    if text.chars().filter(legible).count() * 4 >= text.chars().count() * 3 {
        decoded.extend(text.chars().map(|c| if legible(&c) { c } else { ' ' }).chain(['\n']));
    }
}

fn base64(source: &str) -> String {
    let mut decoded = String::new();
    let tokens =
        source.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '/' | '-' | '_'));
    let tokens: Vec<&str> = tokens.filter(|token| !token.is_empty()).collect();
    // A word of prose has no capital or digit after its first letter.
    let is_prose =
        |token: &&str| !token.bytes().skip(1).any(|b| b.is_ascii_uppercase() || b.is_ascii_digit());
    for run in tokens.split(is_prose) {
        run.iter().for_each(|token| decode_base64(token, &mut decoded));
        // Neighbours may be the lines of one wrapped text.
        if run.len() > 1 {
            decode_base64(&run.concat(), &mut decoded);
        }
    }
    decoded
}

/// Tries each alignment, since a path or a slip may have shifted the run.
fn decode_base64(run: &str, decoded: &mut String) {
    let digit = |c| BASE64.find(c).unwrap_or(if c == '-' { 62 } else { 63 });
    let digits: Vec<usize> = run.chars().map(digit).collect();
    for shift in 0..4.min(digits.len()) {
        let bytes: Vec<u8> = pack(digits[shift..].iter().copied(), 6).collect();
        let before = decoded.len();
        keep_legible(&bytes, decoded);
        if decoded.len() == before {
            let stretches = bytes.split(|b| !(b' '..=b'~').contains(b)).filter(|s| s.len() >= 8);
            stretches.for_each(|stretch| keep_legible(stretch, decoded));
        }
    }
}

/// Decodes each run of words that `decode` accepts.
fn word_runs(text: &Text, decode: impl Fn(&str, &mut Vec<u8>) -> Option<()>) -> String {
    let mut decoded = String::new();
    let mut bytes = Vec::new();
    for word in text.iter().chain(["?"]) {
        if decode(word, &mut bytes).is_none() && !bytes.is_empty() {
            keep_legible(&bytes, &mut decoded);
            bytes.clear();
        }
    }
    decoded
}

fn base32(word: &str, bytes: &mut Vec<u8>) -> Option<()> {
    let encoded = word.len() >= 16 && word.chars().all(|c| BASE32.contains(c));
    encoded.then(|| bytes.extend(pack(word.chars().filter_map(|c| BASE32.find(c)), 5)))
}

/// Also `0x4b`, `\x4b`, `\u004b` and `U+004B`.
fn hex(word: &str, bytes: &mut Vec<u8>) -> Option<()> {
    let digits = word.strip_prefix("0x").or_else(|| word.strip_prefix(['x', 'u'])).unwrap_or(word);
    let values = digits.chars().map_while(|c| c.to_digit(16)).map(|digit| digit as usize);
    let encoded = digits.len() != 1 && digits.bytes().all(|b| b.is_ascii_hexdigit());
    encoded.then(|| bytes.extend(pack(values, 4).filter(|&byte| byte != 0)))
}

fn binary(word: &str, bytes: &mut Vec<u8>) -> Option<()> {
    let padding = std::iter::repeat_n(0, 8_usize.saturating_sub(word.len()));
    let encoded = word.len() >= 6 && word.bytes().all(|b| b == b'0' || b == b'1');
    encoded
        .then(|| bytes.extend(pack(padding.chain(word.bytes().map(|b| usize::from(b - b'0'))), 1)))
}

fn character_code(word: &str, bytes: &mut Vec<u8>) -> Option<()> {
    small_number(word).map(|code| bytes.push(code))
}

fn alphabet_place(word: &str, bytes: &mut Vec<u8>) -> Option<()> {
    let place = small_number(word).filter(|place| (1..=26).contains(place))?;
    bytes.push(b'a' + place - 1);
    Some(())
}

fn small_number(word: &str) -> Option<u8> {
    word.as_bytes().first().filter(|first| first.is_ascii_digit())?;
    word.parse().ok()
}

fn morse(source: &str) -> String {
    let signals = source
        .split(|c| !matches!(c, '.' | '-' | '·' | '•' | '−' | '–' | '_'))
        .filter(|signal| !signal.is_empty());
    let signals: Vec<&str> = signals.collect();
    // Full stops and hyphens alone are punctuation.
    if signals.iter().filter(|signal| signal.chars().count() > 1).count() < LEAST_BYTES {
        return String::new();
    }
    let letter = |signal: &str| {
        let plain = signal.replace(['·', '•'], ".").replace(['−', '–', '_'], "-");
        char::from_digit(MORSE.iter().position(|code| *code == plain)? as u32, 36)
    };
    signals.into_iter().filter_map(letter).flat_map(|c| [c, ' ']).collect()
}
