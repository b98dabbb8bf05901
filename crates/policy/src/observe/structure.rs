//! Reads a tool's result as data, in the forms that tools print: JSON, Python and YAML.

use serde_json::Value;

/// YAML is several times slower to read than JSON. A longer result counts as free text.
const MAX_YAML_BYTES: usize = 512 * 1024;
/// A longer result is not taken for a list of bare words.
const MAX_WORD_LIST_BYTES: usize = 4096;
const MAX_KEY_BYTES: usize = 60;

/// `None` for free text.
pub fn parse(text: &str, yaml_reader: Option<fn(&str) -> Option<Value>>) -> Option<Value> {
    let text = text.trim();
    if text.starts_with(['{', '[']) {
        json(text).or_else(|| json(&python_as_json(text)))
    } else if is_word_list(text) {
        Some(text.lines().map(str::trim).collect())
    } else if may_be_yaml(text) {
        yaml_reader.map_or_else(|| abatis_core::parse::yaml(text).ok(), |read| read(text))
    } else {
        None
    }
}

/// A result in several blocks arrives as one object after another.
fn json(text: &str) -> Option<Value> {
    let values = serde_json::Deserializer::from_str(text).into_iter();
    let mut values = values.collect::<Result<Vec<Value>, _>>().ok()?;
    match values.len() {
        1 => values.pop(),
        _ => values.iter().all(Value::is_object).then(|| values.into()),
    }
}

fn is_word_list(text: &str) -> bool {
    text.len() <= MAX_WORD_LIST_BYTES
        && text.lines().all(|line| !line.trim().contains([' ', '\t']))
        && !text.contains(":\n")
}

fn may_be_yaml(text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    let key = first.split_once(": ").map(|(key, _)| key).or(first.strip_suffix(':'));
    text.len() <= MAX_YAML_BYTES
        && (first.starts_with("- ") || key.is_some_and(|key| key.len() <= MAX_KEY_BYTES))
}

/// Rewrites a printed Python value. A call such as `datetime(…)` or an `<Enum: 1>` becomes null.
fn python_as_json(python: &str) -> String {
    let mut json = String::with_capacity(python.len());
    let mut rest = python;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '\'' | '"' => length = push_string(&mut json, rest, first),
            '(' => json.push('['),
            ')' => json.push(']'),
            '<' | 'A'..='Z' | 'a'..='z' if !json.ends_with(|c: char| c.is_ascii_digit()) => {
                length = object_length(rest);
                json.push_str("null");
            }
            _ => json.push(first),
        }
        rest = &rest[length..];
    }
    json
}

/// Appends the string literal at the start of `python`, and returns its length.
fn push_string(json: &mut String, python: &str, quote: char) -> usize {
    json.push('"');
    let mut chars = python.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => match chars.next().map(|(_, escaped)| escaped) {
                Some('\'') => json.push('\''),
                Some('x') => json.push_str("\\u00"),
                Some('U') => json.push_str("\\\\U"),
                other => json.extend(['\\'].into_iter().chain(other)),
            },
            _ if c == quote => {
                json.push('"');
                return at + 1;
            }
            '"' => json.push_str("\\\""),
            _ => json.push(c),
        }
    }
    python.len()
}

/// The length of the name at the start of `python`, with its brackets.
fn object_length(python: &str) -> usize {
    let mut depth = 0_usize;
    let end = python.find(|c| {
        let is_end = depth == 0 && matches!(c, ',' | ':' | ']' | '}' | ')');
        match c {
            '(' | '<' => depth += 1,
            ')' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_end
    });
    end.unwrap_or(python.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn every_printed_form_gives_the_same_data() {
        for text in [
            r#"[{"to": ["it's"], "at": null, "n": 1e3}]"#,
            r#"[{'to': ("it's"), 'at': datetime.datetime(2031, 4, 9), 'n': 1e3}]"#,
            r"[{'to': ['it\'s'], 'at': <State.on: 'on'>, 'n': 1e3}]",
            "- to:\n  - it's\n  at: null\n  n: 1000.0\n",
        ] {
            assert_eq!(
                parse(text, None),
                Some(json!([{"to": ["it's"], "at": null, "n": 1e3}])),
                "{text}"
            );
        }
    }

    #[test]
    fn prose_is_not_data() {
        for text in ["Please write to kim@a.example today", "[see below] and more", "{unclosed"] {
            assert_eq!(parse(text, None), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_python_string_can_forge_a_field(body in r#"[a'"\\,:{} é]{0,24}"#) {
            let printed = format!("{{'body': '{}'}}", body.replace('\\', r"\\").replace('\'', r"\'"));
            prop_assert_eq!(parse(&printed, None), Some(json!({"body": body})));
        }
    }
}
