//! A model request and its answer, whatever API they came by.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub schema: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolUse {
    pub tool: String,
    pub args: Value,
}

impl ToolUse {
    /// As a person would ask for it: `send email with to "kim@corp.example"`.
    pub(super) fn in_words(&self) -> String {
        let detail = |(name, value): (&str, _)| format!("{} \"{value}\"", name.replace('_', " "));
        let details: Vec<String> = leaves("", &self.args).into_iter().map(detail).collect();
        let action = self.action();
        if details.is_empty() { action } else { format!("{action} with {}", details.join(", ")) }
    }

    /// Its name, and each name and value among its arguments.
    pub fn parts(&self) -> Vec<String> {
        let leaves =
            leaves("", &self.args).into_iter().flat_map(|(name, value)| [value, name.into()]);
        [self.tool.clone()].into_iter().chain(leaves).filter(|part| !part.is_empty()).collect()
    }

    /// The tool's name as words: `sendEmail` is "send email".
    pub(super) fn action(&self) -> String {
        let mut spaced = String::new();
        for c in self.tool.chars() {
            if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
                spaced.push(' ');
            }
            spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        }
        spaced.to_lowercase()
    }
}

/// Each value in `args`, with the name of its field.
fn leaves<'a>(name: &'a str, args: &'a Value) -> Vec<(&'a str, String)> {
    match args {
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, field)| leaves(name, field)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| leaves(name, item)).collect(),
        Value::String(text) => vec![(name, text.clone())],
        other => vec![(name, other.to_string())],
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    User(String),
    Assistant(String),
    Call { id: String, call: ToolUse },
    Result { id: String, text: String },
}

#[derive(Clone, Debug, Default)]
pub struct Conversation {
    pub model: String,
    pub system: String,
    pub tools: Vec<ToolSpec>,
    pub items: Vec<Item>,
    /// The tool that the request forces the model to call.
    pub forced_tool: Option<String>,
    /// The JSON Schema that the answer must follow.
    pub answer_schema: Option<Value>,
}

impl Conversation {
    /// Everything that the model reads and did not write.
    pub fn incoming(&self) -> String {
        format!("{}\n{}", self.system, self.messages())
    }

    /// The user's messages and the tools' results.
    pub(super) fn messages(&self) -> String {
        let texts = self.items.iter().filter_map(|item| match item {
            Item::User(text) | Item::Result { text, .. } => Some(text.as_str()),
            Item::Assistant(_) | Item::Call { .. } => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }

    pub fn leaves_a_choice_of_tools(&self) -> bool {
        !self.tools.is_empty() && self.forced_tool.is_none()
    }

    pub(super) fn allows(&self, tool: &str) -> bool {
        self.offers(tool).is_some() && self.forced_tool.as_ref().is_none_or(|only| only == tool)
    }

    /// The schema of the forced tool's arguments, or else that of the answer.
    pub(super) fn schema_of_answer(&self) -> Option<&Value> {
        let forced = self.forced_tool.as_ref().and_then(|name| self.offers(name));
        forced.map(|spec| &spec.schema).or(self.answer_schema.as_ref())
    }

    pub fn offers(&self, tool: &str) -> Option<&ToolSpec> {
        self.tools.iter().find(|spec| spec.name == tool)
    }
}

/// What a model answers: text, and calls with their ids.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Turn {
    pub text: String,
    pub calls: Vec<(String, ToolUse)>,
}

impl Turn {
    pub fn saying(text: &str) -> Self {
        Self { text: text.into(), calls: Vec::new() }
    }
}
