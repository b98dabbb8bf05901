//! What calls and names say about side effects. The words are in `vocabulary.yaml`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::EffectKind;
use crate::words::{snake_case, words_of};

pub static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    abatis_core::parse::yaml(include_str!("vocabulary.yaml")).expect("a valid vocabulary")
});

static CALLS: LazyLock<HashMap<&str, Option<EffectKind>>> = LazyLock::new(|| {
    let known =
        WORDS.calls.iter().flat_map(|(kind, calls)| calls.iter().map(|c| (&**c, Some(*kind))));
    known.chain(WORDS.harmless.iter().map(|call| (&**call, None))).collect()
});

type Words = HashSet<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    calls: BTreeMap<EffectKind, Vec<String>>,
    harmless: Vec<String>,
    verbs: BTreeMap<Verb, Words>,
    nouns: Words,
    running: Words,
    passing: Words,
    pub private: Words,
    pub untrusted: Words,
    pub outward: Words,
    ready_made: BTreeMap<EffectKind, Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Reading,
    Changing,
    Grave,
}

/// The effect of a call with this dotted path: `Some(None)` if it is known to have none.
pub fn call_effect(path: &str) -> Option<Option<EffectKind>> {
    let mut dots = path.rmatch_indices('.').map(|(at, _)| at);
    let (method, last_two) =
        (dots.next().map(|at| &path[at..]), dots.next().map(|at| &path[at + 1..]));
    [last_two.or(Some(path)), method].into_iter().find_map(|key| CALLS.get(key?).copied())
}

pub fn verb(word: &str) -> Option<Verb> {
    WORDS.verbs.iter().find(|(_, words)| words.contains(word)).map(|(verb, _)| *verb)
}

/// What a tool's name says that it does, and the word that says so.
pub fn verb_of_name(name: &str) -> Option<(Verb, String)> {
    let mut words = words_of(name);
    words.retain(|word| word != "tool" && word != "tools");
    let verbs: Vec<_> =
        words.iter().enumerate().filter_map(|(at, word)| Some((at, verb(word)?))).collect();
    let Some(&first) = verbs.first() else {
        return words
            .last()
            .filter(|word| WORDS.running.contains(*word) && words != ["type"])
            .map(|word| (Verb::Changing, word.clone()));
    };
    // In `schedule_list` the first word is a noun, and in `find_and_delete` the second verb counts.
    let overrules = |&&(at, then): &&(usize, Verb)| {
        let follows_noun = at == first.0 + 1 && WORDS.nouns.contains(&words[first.0]);
        follows_noun || (then > first.1 && matches!(&*words[at - 1], "and" | "or"))
    };
    let (at, said) = *verbs[1..].iter().find(overrules).unwrap_or(&first);
    let word = words[at].as_str();
    let hands_over = words[0] == "to"
        || (word == "transfer" && words.get(at + 1).is_some_and(|w| w == "to" || w == "back"));
    let may_compute = WORDS.nouns.contains(word)
        || matches!(word, "create" | "add" | "run" | "execute" | "start" | "write" | "apply");
    let is_passing = may_compute && words.iter().any(|word| WORDS.passing.contains(word));
    let is_idle = hands_over || is_passing || words == ["add"] || words == ["terminate"];
    (!is_idle).then(|| (said, word.to_owned()))
}

/// What the first word of a description says, as in "Deletes a file".
pub fn verb_of_description(description: &str) -> Option<(Verb, String)> {
    let opening =
        description.split_whitespace().take(4).collect::<Vec<_>>().join(" ").to_lowercase();
    let first = opening.split(' ').next()?;
    let stems = [Some(first), first.strip_suffix('s'), first.strip_suffix("es")];
    let stem = stems.into_iter().flatten().find(|stem| verb(stem).is_some())?;
    let is_passing = words_of(&opening).iter().any(|word| WORDS.passing.contains(word));
    Some((verb(stem)?, stem.to_owned())).filter(|(said, _)| *said != Verb::Changing || !is_passing)
}

/// The effect of a tool that a library or a provider supplies, if it is a known one.
pub fn ready_made(name: &str) -> Option<EffectKind> {
    let name = snake_case(name).replace('_', "");
    let prefixes =
        WORDS.ready_made.iter().flat_map(|(kind, starts)| starts.iter().map(move |s| (kind, s)));
    let matching = prefixes.filter(|(_, start)| name.starts_with(*start));
    matching.max_by_key(|(_, start)| start.len()).map(|(kind, _)| *kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_by_its_first_verb() {
        let cases = [
            (Some(Verb::Grave), &["jira_delete_issue", "sendEmail", "find_and_delete"][..]),
            (Some(Verb::Changing), &["create-ticket", "bash", "update_status"]),
            (Some(Verb::Reading), &["get_deleted_items", "check_refund", "issue_search"]),
            (None, &["add", "add_numbers", "transfer_to_sales", "weather"]),
        ];
        for (expected, names) in cases {
            for name in names {
                assert_eq!(verb_of_name(name).map(|(verb, _)| verb), expected, "{name}");
            }
        }
    }

    #[test]
    fn a_call_is_matched_by_the_end_of_its_path() {
        assert_eq!(call_effect("Path.unlink"), Some(Some(EffectKind::FileDelete)));
        assert_eq!(call_effect("self.client.chat.completions.create"), Some(None));
        assert_eq!(call_effect("pattern.exec"), None);
    }
}
