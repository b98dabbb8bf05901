//! What the server sends.

use abatis_core::{Event, Result};
use abatis_policy::{Level, Observed};
use serde_json::{Value, json};

use super::{Awaited, Effect, Proxy, ToolCall, approval};
use crate::message::Message;

const TEXT_KEYS: [&str; 4] = ["text", "message", "description", "uri"];

impl Proxy {
    /// A line is dropped if a more lenient client could take it for a response that was never checked.
    pub(super) fn on_server(&mut self, line: &str) -> Result<()> {
        let Some(message) = Message::parse(line) else {
            self.effects.push(Effect::Note(format!(
                "the server wrote a line that is no MCP message: {line}"
            )));
            return Ok(());
        };
        let is_passed_on = match &message.id {
            Some(id) if message.is_response() => match self.awaited.remove(&id.to_string()) {
                Some(awaited) => self.on_response(id, awaited, &message)?,
                None => false,
            },
            Some(id) => !id.as_str().is_some_and(|id| id.starts_with(approval::PREFIX)),
            None => true,
        };
        if is_passed_on {
            self.effects.push(Effect::ToClient(line.to_owned()));
        }
        Ok(())
    }

    /// Whether the client may have it.
    fn on_response(&mut self, id: &Value, awaited: Awaited, message: &Message) -> Result<bool> {
        let call = match awaited {
            Awaited::Other => return Ok(true),
            Awaited::ToolList => return self.on_tool_list(id, message.result()),
            Awaited::Call(call) => Some(call),
            Awaited::Content => None,
        };
        match (call, message.result().zip(message.error())) {
            (_, None) => self.history.mark_incomplete()?,
            (Some(call), Some((result, _))) if result["resultType"] == "input_required" => {
                self.approvals.interrupt(call);
            }
            (Some(call), Some((result, error))) => self.on_result(call, &result, &error)?,
            (None, Some((result, error))) => self.on_content(texts([&result, &error]))?,
        }
        Ok(true)
    }

    /// Structured content is what can vouch; the text beside it only counts as having been read.
    fn on_result(&mut self, call: ToolCall, result: &Value, error: &Value) -> Result<()> {
        let prose = texts([&result["content"], error]);
        let (text, beside) = match &result["structuredContent"] {
            Value::Null => (prose, None),
            data => {
                let is_copy = serde_json::from_str::<Value>(&prose).is_ok_and(|read| read == *data);
                (data.to_string(), (!is_copy).then_some(prose))
            }
        };
        let mut observed = vec![Observed::Result { call: call.as_call(), text: &text }];
        observed.extend(beside.as_deref().map(external));
        self.history.observe(&self.gate, &observed)?;
        let mut line = json!(Event::ToolResult { id: call.log_id, text });
        line["is_error"] = (result["isError"] == true || !error.is_null()).into();
        self.effects.push(Effect::Log(line));
        Ok(())
    }

    pub(super) fn on_content(&mut self, text: String) -> Result<()> {
        self.history.observe(&self.gate, &[external(&text)])?;
        self.effects.push(Effect::Log(json!(Event::ToolResult { id: String::new(), text })));
        Ok(())
    }
}

fn external(text: &str) -> Observed<'_> {
    Observed::Content { level: Level::External, text }
}

/// Every piece of text for a reader in these values, a line each.
fn texts(values: [&Value; 2]) -> String {
    let mut found = Vec::new();
    values.iter().for_each(|value| collect_texts(value, &mut found));
    found.join("\n")
}

fn collect_texts<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    for item in value.as_array().into_iter().flatten() {
        collect_texts(item, found);
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        match field.as_str() {
            Some(text) if TEXT_KEYS.contains(&key.as_str()) => found.push(text),
            _ => collect_texts(field, found),
        }
    }
}
