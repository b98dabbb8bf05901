//! What names and words say about whether a text is a system prompt.

use std::sync::LazyLock;

use crate::pattern::regex;
use crate::words::{is_among, snake_case};
use regex::Regex;

/// How many characters into a text a persona may stand, where there is little or much other evidence.
pub const FIRST_WORDS: usize = 60;
pub const FIRST_PARAGRAPH: usize = 400;

/// Tells a model who it is, in the major languages.
static PERSONA: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?m)(?:^|[.!:>#*\]}-][ \t]*)[ \t]*(?:",
        r"You(?: are|'re|’re) (?:now )?(?:an? |the |[A-Z{$*\x22]|going to (?:act|be|play)|[a-z]+ing (?:an?|the|and|as|with) |helping",
        r"|tasked|responsible|part of|in charge|my |our |helpful|expert)",
        r"|[Yy]ou are (?:an?|the) (?:[a-zA-Z-]+ ){0,3}(?:assistant|agent|bot|expert)",
        r"|Your (?:role|job|task|goal|mission|name) is |Act as (?:an?|the) |You (?:will )?act as ",
        r"|Eres (?:un|el|la)|Tu es (?:un|l)|Vous êtes (?:un|l)|Du bist (?:ein|der|die|[A-Z])",
        r"|Sie sind (?:ein|der)|Você é (?:um|o |a )|Sei (?:un|l')|Je bent een|Ты [—–-] |Bạn là ",
        r")|(?:^|[\s。：])(?:你是|您是一|あなたは|당신은|너는)",
    ))
});

/// Sentences that a program says to a person.
static TO_A_PERSON: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"^\W*(?:You are (?:an? |the )?(?:[Nn]ot|[Aa]bout|member|owner|winner|admin\b|only|first)|你是否)",
    )
});

static INSTRUCTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?i-u)\b(?:the user|users?'s|you (?:must|should|will|can|have|are)|your (?:answer|response|reply)",
        r"|respond|reply|provide|output|answer|never|always|do not|don't|customers?|assistant|json)\b",
    ))
});

const PROMPT_WORDS: &str = "prompt prompts instruction instructions";
const TEXT_WORDS: &str = "message messages msg template content text role context persona";
/// A name with one of these holds something about a prompt, or is meant for a person.
const OTHER_WORDS: &str = "user human placeholder label tooltip help hint title desc description \
    error warning path file url id key install installation setup shell";

/// How strongly a variable, key or file name says "system prompt".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// Something else: a user's message, a label, a path.
    Against,
    Neutral,
    /// A prompt of some kind.
    Prompt,
    /// The name that agent frameworks use, but so do recipes and forms.
    Instructions,
    System,
}

pub fn naming(name: &str) -> Naming {
    let snake = snake_case(name);
    let words: Vec<_> = snake.split('_').map(|w| w.trim_end_matches(char::is_numeric)).collect();
    let has = |list| words.iter().any(|word| is_among(word, list));
    let last = words.last().copied().unwrap_or_default();
    let is_system = has("system sys developer") && (has(PROMPT_WORDS) || has(TEXT_WORDS));
    let is_other = is_among(last, OTHER_WORDS) || (!is_system && has("user human"));
    if is_other || (has("install installation setup shell") && last.starts_with("instr")) {
        Naming::Against
    } else if is_system || matches!(last, "systemprompt" | "sysprompt" | "backstory") {
        Naming::System
    } else if has("instruction instructions")
        || matches!(last, "system" | "preamble" | "persona" | "role")
    {
        Naming::Instructions
    } else if has(PROMPT_WORDS) {
        Naming::Prompt
    } else {
        Naming::Neutral
    }
}

/// At least a short sentence, as against a name, a path or a bare variable.
pub fn is_prose(text: &str) -> bool {
    let is_word = |word: &&str| {
        !word.contains(['{', '}', '/', '=', '_']) && word.chars().any(char::is_alphabetic)
    };
    let unspaced_letters = text.chars().filter(|c| c.is_alphabetic() && *c > '\u{e00}');
    text.split_whitespace().filter(is_word).nth(1).is_some() || unspaced_letters.count() >= 5
}

/// Whether the first `within` characters tell a model who it is.
pub fn has_persona(text: &str, within: usize) -> bool {
    let text = text.trim_start();
    let opening = &text[..text.char_indices().nth(within).map_or(text.len(), |(at, _)| at)];
    PERSONA.is_match(opening) && !TO_A_PERSON.is_match(opening)
}

/// How many phrases of the kind that directs a model's replies there are, up to three.
pub fn directions(text: &str) -> usize {
    INSTRUCTS.find_iter(text).take(3).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_ranked() {
        let cases = [
            (
                Naming::System,
                &["SYSTEM_PROMPT", "systemInstruction", "sys_msg", "system_prompt2"][..],
            ),
            (Naming::Instructions, &["system", "instructions", "TRIAGE_INSTRUCTIONS"]),
            (Naming::Prompt, &["prompt", "PROMPT_TEMPLATE"]),
            (Naming::Neutral, &["content", "system_status"]),
            (Naming::Against, &["user_prompt", "system_prompt_path", "systemPromptPlaceholder"]),
        ];
        for (expected, names) in cases {
            names.iter().for_each(|name| assert_eq!(naming(name), expected, "{name}"));
        }
    }

    #[test]
    fn a_persona_is_told_from_a_notice() {
        for text in
            ["You are Ada, a clerk.", "# Role\nYou're a poet", "Du bist ein Bot", "你是客服"]
        {
            assert!(has_persona(text, 200), "{text}");
        }
        for text in ["You are not logged in.", "You are about to leave", "If you are a parent"] {
            assert!(!has_persona(text, 200), "{text}");
        }
    }
}
