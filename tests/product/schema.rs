//! `abatis.schema.json` describes the file that the binary reads.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Scratch, error, repository};

/// A matcher can hold a matcher, without end.
const MAX_DEPTH: usize = 6;

/// A file with a stray key in one object, and the keys that the schema allows there.
struct Stray {
    file: Value,
    allowed: BTreeSet<String>,
}

/// One for each closed object in `schema`, which is a part of `root`.
fn strays(schema: &Value, root: &Value, depth: usize) -> Vec<Stray> {
    if !schema.is_object() || depth > MAX_DEPTH {
        return Vec::new();
    }
    let schema = schema["$ref"].as_str().map_or(schema, |path| root.pointer(&path[1..]).unwrap());
    let mut found = Vec::new();
    let mut descend = |inner: &Value, wrap: &dyn Fn(Value) -> Value| {
        let inside = strays(inner, root, depth + 1).into_iter();
        found.extend(inside.map(|stray| Stray { file: wrap(stray.file), ..stray }));
    };
    descend(&schema["items"], &|item| json!([item]));
    descend(&schema["additionalProperties"], &|value| json!({"x": value}));
    if let Some(properties) = schema["properties"].as_object() {
        for (key, inner) in properties {
            descend(inner, &|value| json!({key: value}));
        }
        let allowed = properties.keys().cloned().collect();
        found.push(Stray { file: json!({"stray": 1}), allowed });
    }
    found
}

/// The keys in an error such as "expected one of a, b at line 1; correct it".
fn expected_keys(message: &str) -> Option<BTreeSet<String>> {
    let list = message.split_once("expected")?.1.split(';').next()?.split(" at line").next()?;
    let words = list.split(|c: char| !c.is_alphanumeric() && c != '_');
    Some(words.filter(|word| !["", "one", "of", "or"].contains(word)).map(String::from).collect())
}

#[test]
fn the_schema_lists_the_keys_that_the_binary_takes() {
    let schema = std::fs::read(repository().join("abatis.schema.json")).unwrap();
    let schema: Value = serde_json::from_slice(&schema).unwrap();
    let (scratch, cases) = (Scratch::new(), strays(&schema, &schema, 0));
    assert!(cases.len() > 10);
    for Stray { file, allowed } in cases {
        scratch.write("abatis.yaml", file.to_string());
        let message = error(&mut scratch.abatis());
        assert_eq!(expected_keys(&message), Some(allowed), "{file}: {message}");
    }
}
