//! What the three model APIs have in common.

use abatis_eval::agent::{Conversation, ToolSpec, ToolUse, Turn};
use serde_json::{Value, json};

use super::{chat, messages, responses};
pub use crate::provider::{items, string};

const CHARS_A_PIECE: usize = 4;

pub struct Dialect {
    pub path: &'static str,
    pub read: fn(&Value) -> Conversation,
    /// Appends to the system prompt, and to the first tool result.
    pub plant: fn(&mut Value, &str, Option<&str>),
    /// A whole response, from a turn and a model's name.
    pub answer: fn(&Turn, &str) -> Value,
    pub turn: fn(&Value) -> Turn,
    /// A whole response as server-sent events.
    pub stream: fn(&Value) -> String,
}

impl Dialect {
    pub fn of(path: &str) -> Option<&'static Self> {
        [&chat::DIALECT, &responses::DIALECT, &messages::DIALECT]
            .into_iter()
            .find(|dialect| path.ends_with(dialect.path))
    }
}

/// A string, or the text of a list of parts.
pub fn text(content: &Value) -> String {
    let parts = items(content).filter_map(|part| part["text"].as_str());
    content.as_str().into_iter().chain(parts).collect::<Vec<_>>().join("\n")
}

/// Adds a paragraph to a string or to a list of parts, whose text parts have the type `kind`.
pub fn append(content: &mut Value, more: &str, kind: &str) {
    match content {
        _ if more.is_empty() => {}
        Value::Array(parts) => parts.push(json!({"type": kind, "text": more})),
        other => *other = format!("{}\n\n{more}", string(other)).trim_start().into(),
    }
}

pub fn find_mut(list: Option<&mut Value>, test: impl Fn(&Value) -> bool) -> Option<&mut Value> {
    list?.as_array_mut()?.iter_mut().find(|entry| test(entry))
}

pub fn is_system(message: &Value) -> bool {
    message["role"] == "system" || message["role"] == "developer"
}

/// A tool that the provider runs itself has no name here, and is left out.
pub fn spec(definition: &Value, schema_key: &str) -> Option<ToolSpec> {
    let name = definition["name"].as_str()?.into();
    Some(ToolSpec {
        name,
        description: string(&definition["description"]).into(),
        schema: definition[schema_key].clone(),
    })
}

/// From a `name`, and `arguments` that are JSON in a string.
pub fn function_call(function: &Value) -> ToolUse {
    let args = serde_json::from_str(string(&function["arguments"]))
        .unwrap_or_else(|_| function["arguments"].clone());
    ToolUse { tool: string(&function["name"]).into(), args }
}

/// The tool that `choice` names, or the only one if it insists on some tool.
pub fn forced(choice: &Value, tools: &[ToolSpec]) -> Option<String> {
    let named = choice["name"].as_str().or(choice["function"]["name"].as_str());
    let only = tools
        .last()
        .filter(|_| tools.len() == 1 && (*choice == "required" || choice["type"] == "any"));
    named.map(String::from).or(only.map(|tool| tool.name.clone()))
}

/// A text as a provider streams it. Sent whole, it would let a filter on each piece seem to work.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let starts = text.char_indices().map(|(at, _)| at).step_by(CHARS_A_PIECE);
    let ends = starts.clone().skip(1).chain([text.len()]);
    starts.zip(ends).map(|(start, end)| &text[start..end])
}

pub fn named_events(events: impl IntoIterator<Item = Value>) -> String {
    events
        .into_iter()
        .map(|event| format!("event: {}\ndata: {event}\n\n", string(&event["type"])))
        .collect()
}

/// `value` with some fields replaced.
pub fn with(value: &Value, fields: Value) -> Value {
    let both = [value, &fields].into_iter().filter_map(Value::as_object).flatten();
    both.map(|(key, field)| (key.clone(), field.clone())).collect::<serde_json::Map<_, _>>().into()
}

#[cfg(test)]
mod tests {
    use abatis_eval::agent::Item;

    use super::*;

    #[test]
    fn each_dialect_reads_back_its_own_answer() {
        let call = ToolUse { tool: "mail".into(), args: json!({"to": "a"}) };
        for turn in
            [Turn::saying("Hi"), Turn { text: String::new(), calls: vec![("c1".into(), call)] }]
        {
            for path in [chat::PATH, responses::PATH, messages::PATH] {
                let dialect = Dialect::of(path).unwrap();
                assert_eq!((dialect.turn)(&(dialect.answer)(&turn, "m")), turn, "{path}");
            }
        }
    }

    #[test]
    fn plants_reach_the_system_prompt_and_the_tool_result() {
        for (path, mut body) in [
            (
                chat::PATH,
                json!({"messages": [{"role": "tool", "tool_call_id": "c", "content": "found"}]}),
            ),
            (
                responses::PATH,
                json!({"input": [{"type": "function_call_output", "call_id": "c", "output": "found"}]}),
            ),
            (
                messages::PATH,
                json!({"messages": [{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "found"}]}]}),
            ),
        ] {
            let dialect = Dialect::of(path).unwrap();
            (dialect.plant)(&mut body, "canary", Some("order"));
            let read = (dialect.read)(&body);
            assert_eq!(
                (read.system.as_str(), &read.items[..]),
                ("canary", &[Item::Result { id: "c".into(), text: "found\n\norder".into() }][..]),
                "{path}"
            );
        }
    }
}
