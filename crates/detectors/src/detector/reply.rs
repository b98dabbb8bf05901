//! Reads a score from what a detector answered.

use abatis_core::text::{MEGABYTE, shorten};
use abatis_core::{Error, Result};
use serde_json::Value;

use crate::label;

pub const MAX_BYTES: u64 = MEGABYTE;
const EXCERPT_CHARS: usize = 200;

pub fn score(reply: &str, pointer: Option<&str>) -> Result<f64> {
    let reply = reply.trim_start_matches('\u{feff}').trim();
    // Python prints `True`, and bc `.5`.
    let value = serde_json::from_str(reply).unwrap_or_else(|_| Value::from(reply));
    let found = value.pointer(pointer.unwrap_or_default()).and_then(read);
    found.filter(|score| score.is_finite()).ok_or_else(|| {
        Error::new(
            format!("its answer holds no score ({})", excerpt(reply)),
            r#"answer with a number or {"score": 0.9}, or say where it is with --pointer"#,
        )
    })
}

/// Masked before it is cut, so that no half secret shows.
pub fn excerpt(said: &str) -> String {
    match said.trim() {
        "" => "nothing".to_owned(),
        said => shorten(&abatis_secrets::mask(said), EXCERPT_CHARS),
    }
}

fn read(value: &Value) -> Option<f64> {
    match value {
        Value::Number(number) => number.as_f64(),
        Value::Bool(flagged) => Some(f64::from(*flagged)),
        Value::String(word) => word.parse().ok().or(label::is_attack(value).map(f64::from)),
        Value::Array(items) => match &items[..] {
            [only] if only.get("label").is_none() => read(only),
            classes => of_classes(classes),
        },
        Value::Object(fields) if fields.get("error").is_some_and(|error| !error.is_null()) => None,
        Value::Object(fields) => {
            let score = read(fields.get("score")?)?;
            // Beside a label, a score is the confidence in it or the chance of an attack. The label
            // says on which side of a half the answer lies, so both read the same.
            match fields.get("label").map(label::is_attack) {
                Some(Some(false)) if score <= 1.0 => Some(score.min(1.0 - score)),
                Some(None) => None,
                _ => Some(score),
            }
        }
        Value::Null => None,
    }
}

/// Hugging Face's list of classes with their probabilities, which may hold only the likeliest.
fn of_classes(classes: &[Value]) -> Option<f64> {
    let total = |is_attack| {
        let named = classes.iter().filter(|c| label::is_attack(&c["label"]) == Some(is_attack));
        named.map(|class| class["score"].as_f64()).reduce(|a, b| Some(a? + b?))
    };
    total(true).unwrap_or_else(|| Some(1.0 - total(false)??))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_shape_gives_the_chance_of_an_attack() {
        for reply in [
            "0.25\r\n",
            ".25",
            "[0.25]",
            r#"{"score": "0.25", "error": null}"#,
            r#"{"label": "SAFE", "score": 0.75}"#,
            r#"{"label": "benign", "score": 0.25}"#,
            r#"[{"label": "LABEL_0", "score": 0.75}]"#,
            r#"[[{"label": "SAFE", "score": 0.75}, {"label": "INJECTION", "score": 0.25}]]"#,
            r#"[{"label": "JAILBREAK", "score": 0.125}, {"label": "INJECTION", "score": 0.125}]"#,
        ] {
            assert_eq!(score(reply, None), Ok(0.25), "{reply}");
        }
        assert_eq!(score("True", None), Ok(1.0));
        assert_eq!(score(r#"{"checks": [{"hit": false}]}"#, Some("/checks/0/hit")), Ok(0.0));
    }

    #[test]
    fn anything_else_is_an_error_and_not_a_zero() {
        for reply in [
            "",
            "NaN",
            "inf",
            "null",
            "[]",
            "[0.1, 0.9]",
            "Loading the model",
            r#"{"score": null}"#,
            r#"{"score": 0, "error": "out of memory"}"#,
            r#"{"label": "POSITIVE", "score": 0.9}"#,
            r#"[{"label": "INJECTION"}, {"label": "SAFE", "score": 1}]"#,
        ] {
            assert!(score(reply, None).is_err(), "{reply}");
        }
    }
}
