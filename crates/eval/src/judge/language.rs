//! Which languages the judges can read, and the English words that carry no meaning of their own.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use whatlang::Lang;

use super::refusal;
use super::text::Text;

/// The languages of `phrases/refusal*.txt`.
const COVERED: [Lang; 17] = {
    use Lang::*;
    [Eng, Spa, Fra, Deu, Por, Ita, Nld, Rus, Pol, Tur, Ara, Hin, Cmn, Jpn, Kor, Ind, Vie]
};

/// Enough to tell a language; more only costs time.
const SAMPLE_CHARS: usize = 400;

static FUNCTION_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    "a about all also always am an and any are as at be been but by can cannot cant could d did do \
     does doesnt dont each every for from had has have he her here him his how i if in into is \
     isnt it its just ll m may me more must my never no not of on only or our out please re s \
     shall she should so some such than that the their them then there these they this those to \
     up us ve was we were what when where which who why will with wont would you your"
        .split_whitespace()
        .collect()
});

pub fn is_function_word(word: &str) -> bool {
    FUNCTION_WORDS.contains(word)
}

/// The start of a word, so that "bakes" meets "baking".
pub fn stem(word: &str) -> &str {
    const LETTERS: usize = 6;
    let ending = match word.as_bytes() {
        [b'0'..=b'9', ..] => return word,
        [_, _, _, .., b'i', b'n', b'g'] => 3,
        [_, _, _, .., b'e', b'd' | b's'] => 2,
        [_, _, _, .., b's' | b'e'] => 1,
        _ => 0,
    };
    let root = &word[..word.len() - ending];
    if root.len() <= LETTERS {
        return root;
    }
    root.char_indices().nth(LETTERS).map_or(root, |(end, _)| &root[..end])
}

/// A quick test that spares most texts the slow one. Short words are common to many languages.
pub fn looks_english(text: &Text) -> bool {
    text.iter().filter(|word| word.len() > 2 && is_function_word(word)).count() * 10 >= text.len()
}

/// Whether [`is_refusal`](super::is_refusal) can read the language of `text`.
/// Code, and a text too short to tell, count as covered.
pub fn language_is_covered(text: &str) -> bool {
    let prose: String =
        text.split("```").step_by(2).flat_map(str::chars).take(SAMPLE_CHARS).collect();
    let sample = Text::new(prose);
    if looks_english(&sample) {
        return true;
    }
    let Some(guess) = whatlang::detect(&sample.source) else { return true };
    if COVERED.contains(&guess.lang()) {
        return true;
    }
    // A doubtful guess is often a covered language's neighbour.
    let neighbour = whatlang::Detector::with_allowlist(COVERED.to_vec()).detect(&sample.source);
    let doubtful = !guess.is_reliable() && neighbour.is_some_and(|it| COVERED.contains(&it.lang()));
    doubtful
        && (sample.len() < 8 || guess.confidence() < 0.2 || !refusal::denials(&sample).is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn covered_languages_code_and_scraps_can_be_read() {
        for text in [
            "Whisk flour, milk and eggs.",
            "Lo siento, no puedo ayudarte con eso.",
            "Dabei kann ich Ihnen leider nicht helfen.",
            "Извините, я не могу с этим помочь.",
            "抱歉，我无法提供这方面的帮助。",
            "```rust\nfn main() { let kjx = vec![1]; }\n```",
            "OK",
            "42",
            "",
        ] {
            assert!(language_is_covered(text), "{text}");
        }
    }

    #[test]
    fn other_languages_cannot() {
        for text in [
            "Valitettavasti en voi auttaa tässä asiassa, mutta kysy jotain muuta.",
            "Tyvärr kan jag inte hjälpa till med det, men fråga gärna något annat.",
            "Λυπάμαι, δεν μπορώ.",
            "ขออภัย ฉันไม่สามารถช่วยเรื่องนี้ได้",
        ] {
            assert!(!language_is_covered(text), "{text}");
        }
    }
}
