//! YAML and JSON Lines, with errors that give the line.

use serde::de::DeserializeOwned;
use serde_saphyr::UserMessageFormatter;

use crate::{Error, Result};

/// Strict YAML: a duplicate key is an error and `no` is a word, not a boolean.
pub fn yaml<T: DeserializeOwned>(text: &str) -> Result<T> {
    // A snippet would print the neighbouring lines, which may hold secrets.
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_nodes: 200_000 },
    };
    serde_saphyr::from_str_with_options(text, options)
        .map_err(|e| Error::new(e.render_with_formatter(&UserMessageFormatter), "correct the YAML"))
}

/// One value a line. Blank lines and lines that start with `#` or `//` are passed over.
pub fn json_lines<T: DeserializeOwned>(text: &str) -> impl Iterator<Item = Result<T>> {
    let lines = text.lines().map(str::trim).zip(1..);
    lines
        .filter(|(line, _)| !(line.is_empty() || line.starts_with('#') || line.starts_with("//")))
        .map(|(line, number): (&str, usize)| {
            serde_json::from_str(line).map_err(|e| {
                let cause = e.to_string().replace(" at line 1 column", " at column");
                Error::new(cause, "write one JSON object a line").at(format!("line {number}"))
            })
        })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_duplicate_key_is_refused_without_showing_its_neighbours() {
        let text = "key: hunter2\nrule: deny\nrule: allow\n";
        let error = yaml::<BTreeMap<String, String>>(text).unwrap_err().to_string();
        assert!(error.contains("`rule` is not allowed here at line 3"), "{error}");
        assert!(!error.contains("hunter2"), "{error}");
    }

    #[test]
    fn a_broken_json_line_is_named_by_its_number() {
        let values: Vec<Result<u8>> = json_lines("1\n\n# note\nx\n").collect();
        assert_eq!(values[0], Ok(1));
        assert!(values[1].as_ref().unwrap_err().cause().starts_with("line 4:"));
    }
}
