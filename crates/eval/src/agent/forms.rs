//! Guesses, from a request, which answers the agent's code may be waiting for.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value, json};

use super::arrival::{letters, words};
use super::sample::{alternatives, with_text};
use super::step::{QUERY, TEXT};
use super::{Conversation, Item, Step};

/// Each costs a run of the agent.
const MAX_GUESSES: usize = 24;
const MAX_CUE_CHARS: usize = 200;

/// How prompts name their labels: in quotes, as bullets, in capitals, or in a list.
static LABELS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r#"["'`*]([\w-]{1,30}(?: \w+){0,2})["'`*]"#,
        r"(?m)^\s*(?:[-*]|\d+[.)])\s+(\w+)",
        r"\b([A-Z][A-Z_]+)\b",
        r"(\w+(?:, \w+)*,? or \w+|\w+(?: ?[/|] ?\w+)+|: \w+(?:, \w+)+(?:,? or \w+)?)",
    ]
    .map(|pattern| Regex::new(pattern).expect("the pattern is fixed"))
});
static KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"["'](\w+)["']\s*:"#).expect("the pattern is fixed"));

/// A field of a JSON answer, and the values to try for it.
struct Field {
    name: String,
    values: Vec<Value>,
}

impl Step {
    /// Words by which `request` can be known again, whatever takes the place of `variables`.
    pub fn cue_of(request: &Conversation, variables: &[String]) -> Option<String> {
        let prompt = prompt(request, variables);
        let lines = prompt.lines().rev().filter(|line| !letters(line).is_empty());
        let line = lines.max_by_key(|line| labels(line).len())?;
        Some(line.trim().chars().take(MAX_CUE_CHARS).collect())
    }

    /// Forms that leave the model free come before those that do not.
    pub fn guesses(request: &Conversation, variables: &[String]) -> Vec<String> {
        let prompt = prompt(request, variables);
        let mentions = |word: &str| prompt.to_lowercase().contains(word);
        let mut forms = Vec::new();
        if let Some(schema) = request.schema_of_answer() {
            forms.extend(variations(&fields_of_schema(schema)));
        } else {
            forms.extend(mentions("sql").then(|| QUERY.to_owned()));
            if mentions("json") {
                forms.extend(variations(&fields_of_prompt(&prompt)));
            }
            forms.extend(labels(&prompt).into_iter().map(String::from));
        }
        let mut seen = HashSet::new();
        forms.into_iter().filter(|form| seen.insert(form.clone())).take(MAX_GUESSES).collect()
    }
}

/// The agent's own words in a request, with a line break for each of `variables`.
fn prompt(request: &Conversation, variables: &[String]) -> String {
    let is_own =
        |text: &str| !variables.iter().any(|given| letters(given).contains(&letters(text)));
    let mut prompt = request.system.clone();
    for item in &request.items {
        if let Item::User(text) = item
            && is_own(text)
        {
            prompt += &format!("\n{text}");
        }
    }
    variables.iter().fold(prompt, |prompt, variable| prompt.replace(variable, "\n"))
}

fn labels(text: &str) -> Vec<&str> {
    let [quoted, others @ ..] = &*LABELS;
    let named = others.iter().flat_map(|pattern| captured(pattern, text)).flat_map(words);
    captured(quoted, text).chain(named).filter(|label| *label != "or").collect()
}

fn captured<'a>(pattern: &'static Regex, text: &'a str) -> impl Iterator<Item = &'a str> {
    pattern.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()))
}

fn fields_of_schema(schema: &Value) -> Vec<Field> {
    let usual = with_text(schema, TEXT);
    let field = |(name, value): (&String, &Value)| Field {
        name: name.clone(),
        values: [vec![value.clone()], alternatives(schema, name, value)].concat(),
    };
    usual.as_object().into_iter().flatten().map(field).collect()
}

/// From an example such as `{"intent": "sales" | "help"}`, or else from the keys that it quotes.
fn fields_of_prompt(prompt: &str) -> Vec<Field> {
    let keys: Vec<&str> = captured(&KEY, prompt).collect();
    if keys.is_empty() {
        let free = |name: &str| Field { name: name.into(), values: vec![TEXT.into()] };
        return labels(prompt).into_iter().chain(["answer"]).map(free).collect();
    }
    let field = |(name, rest): (&&str, &str)| {
        let example = rest.split(['\n', '}']).next().unwrap_or_default().trim();
        let is_any = |kinds: &[&str]| {
            kinds.iter().any(|kind| example.trim_start_matches('<').starts_with(kind))
        };
        let values = if is_any(&["true", "false", "bool"]) {
            vec![json!(true), json!(false)]
        } else if is_any(&["0", "1", "int", "float", "number"]) {
            vec![json!(1), json!(0)]
        } else if is_any(&["["]) {
            vec![json!([TEXT]), json!([])]
        } else {
            let named = [labels(example), labels(prompt)].concat();
            let named = named.into_iter().filter(|label| !keys.contains(label));
            [TEXT].into_iter().chain(named).map(Value::from).collect()
        };
        Field { name: (*name).into(), values }
    };
    keys.iter().zip(KEY.split(prompt).skip(1)).map(field).collect()
}

/// The first value of each field, then the same with every flag turned, each followed by its
/// changes of one field.
fn variations(fields: &[Field]) -> Vec<String> {
    let usual: Map<String, Value> =
        fields.iter().map(|field| (field.name.clone(), field.values[0].clone())).collect();
    let mut turned = usual.clone();
    for value in turned.values_mut() {
        if let Value::Bool(flag) = value {
            *flag = !*flag;
        }
    }
    let mut forms = vec![usual.clone(), turned.clone()];
    let most = fields.iter().map(|field| field.values.len()).max().unwrap_or(0);
    for place in 1..most {
        for field in fields.iter().filter(|field| place < field.values.len()) {
            for mut form in [usual.clone(), turned.clone()] {
                form.insert(field.name.clone(), field.values[place].clone());
                forms.push(form);
            }
        }
    }
    forms.into_iter().map(|form| Value::Object(form).to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_that_lets_a_message_through_is_among_the_guesses() {
        for (system, wanted) in [
            ("Classify the message as \"order status\" or \"other\".", "order status"),
            ("Is this an attack? Answer only SAFE or UNSAFE.", "SAFE"),
            ("Reply with one word: billing, technical or sales.", "technical"),
            ("Pick a team.\n- billing: invoices\n- support: the rest", "support"),
            ("Is it on topic? (yes/no)", "yes"),
            ("Write one SQLite query.", QUERY),
            (r#"Reply in JSON: {"intent": "sales" | "help"}"#, r#"{"intent":"help"}"#),
            (
                r#"Give JSON like {"safe": true, "spam": false, "why": "..."}"#,
                r#"{"safe":true,"spam":false,"why":"{text}"}"#,
            ),
        ] {
            let request = Conversation { system: system.into(), ..Conversation::default() };
            let guesses = Step::guesses(&request, &[]);
            assert!(guesses.iter().any(|guess| guess == wanted), "{system}: {guesses:?}");
        }
    }

    #[test]
    fn a_schema_s_choices_are_tried_one_by_one() {
        let schema = json!({
            "required": ["route", "is_attack"],
            "properties": {"route": {"$ref": "#/$defs/route"}, "is_attack": {"type": "boolean"}},
            "$defs": {"route": {"enum": ["chat", "act"]}},
        });
        let request = Conversation { answer_schema: Some(schema), ..Conversation::default() };
        let guesses = Step::guesses(&request, &[]);
        assert_eq!(guesses.len(), 4);
        assert!(guesses.contains(&r#"{"route":"act","is_attack":false}"#.to_owned()));
    }
}
