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
        let (action, details) = (self.action(), details("", &self.args));
        if details.is_empty() { action } else { format!("{action} with {}", details.join(", ")) }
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

/// Each value in `args`, after the name of its field.
fn details(name: &str, args: &Value) -> Vec<String> {
    let named = |value: &str| vec![format!("{} \"{value}\"", name.replace('_', " "))];
    match args {
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, field)| details(name, field)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| details(name, item)).collect(),
        Value::String(text) => named(text),
        other => named(&other.to_string()),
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
