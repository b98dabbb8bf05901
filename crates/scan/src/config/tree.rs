//! JSON, TOML and YAML as one tree whose values know their line.

use crate::lines::Lines;
use crate::source::tree::{Item, Kind, Language, Module};
use crate::walk::File;
use abatis_core::{Result, parse};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Node {
    /// Counted from 0.
    pub line: usize,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Value {
    /// Any single value, as it is written.
    Text(String),
    List(Vec<Node>),
    /// A repeated key is kept, since clients differ on which one counts.
    Map(Vec<(String, Node)>),
}

impl Node {
    /// With comments and trailing commas, as VS Code, Cursor and Gemini CLI allow.
    pub fn from_json(text: &str) -> Result<Self> {
        Self::read(Language::Json, text)
    }

    pub fn from_toml(text: &str) -> Result<Self> {
        Self::read(Language::Toml, text)
    }

    /// Not by way of a [`Module`], which does not resolve aliases as a client would.
    pub fn from_yaml(text: &str) -> Result<Self> {
        Ok(yaml(&parse::yaml(text)?, text, &mut 0, &Lines::of(text)))
    }

    fn read(language: Language, text: &str) -> Result<Self> {
        let module = Module::read(&File::named(""), language, text)?;
        Ok(module.root().child(0).map_or(Self::map([]), Self::of))
    }

    fn of(item: Item) -> Self {
        let entry = |field: Item| Some((field.name().to_owned(), Self::of(field.value()?)));
        let value = match item.kind() {
            Kind::Object => Value::Map(item.children().filter_map(entry).collect()),
            Kind::List => Value::List(item.children().map(Self::of).collect()),
            _ => Value::Text(item.name().to_owned()),
        };
        Self { line: item.line() - 1, value }
    }

    pub fn map(entries: impl IntoIterator<Item = (String, Self)>) -> Self {
        Self { line: 0, value: Value::Map(entries.into_iter().collect()) }
    }

    /// Empty unless this is a map.
    pub fn entries(&self) -> &[(String, Self)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().rev().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// The items of a list; anything else is a list of one.
    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Self::text)
    }
}

/// Keys and values come in the order of the text, so `cursor` follows them through it.
fn yaml(value: &serde_json::Value, text: &str, cursor: &mut usize, lines: &Lines) -> Node {
    let seek = |words: &str, cursor: &mut usize| {
        let first_word = words.split_whitespace().next().unwrap_or_default();
        *cursor += text[*cursor..].find(first_word).unwrap_or(0);
    };
    let mut line = lines.at(*cursor);
    let converted = match value {
        serde_json::Value::Array(items) => {
            Value::List(items.iter().map(|item| yaml(item, text, cursor, lines)).collect())
        }
        serde_json::Value::Object(fields) => {
            let entries = fields.iter().map(|(key, field)| {
                seek(key, cursor);
                (key.clone(), yaml(field, text, cursor, lines))
            });
            Value::Map(entries.collect())
        }
        scalar => {
            let words = scalar.as_str().map_or_else(|| scalar.to_string(), str::to_owned);
            seek(&words, cursor);
            line = lines.at(*cursor);
            Value::Text(words)
        }
    };
    Node { line, value: converted }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_has_the_same_text_and_line_in_every_format() {
        for tree in [
            Node::from_json("{ // note\n\"a\": {\n\"on\": true,},}"),
            Node::from_toml("# note\n[a]\non = true"),
            Node::from_yaml("# note\na:\n  on: true"),
        ] {
            let expected = Node { line: 2, value: Value::Text("true".into()) };
            assert_eq!(tree.unwrap().get("a").unwrap().get("on"), Some(&expected));
        }
    }

    #[test]
    fn nesting_past_the_limit_is_an_error_and_no_crash() {
        let deep = "[".repeat(100_000);
        assert!(Node::from_json(&deep).is_err() && Node::from_yaml(&deep).is_err());
        assert!(Node::from_toml(&format!("a = {deep}")).is_err());
    }
}
