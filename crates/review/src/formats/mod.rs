//! Turns one JSON object into steps. Each object is told by its own shape, so a file needs no
//! declared format, and one that mixes formats is read too.

mod claude;
mod content;
mod messages;
mod outcome;
mod responses;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use abatis_core::text::shorten;
use abatis_policy::{Action, Objection};
use serde_json::{Value, json};

use crate::records::{Json, LISTS};
use crate::step::{Entry, Step, Verdict};

const LOG_VERSION: u64 = 1;
/// Names, ids and times are kept with each event, so a log may not make them huge.
const MAX_NAME_CHARS: usize = 200;
/// The keys under which loggers put one request, reply or item.
const WRAPPERS: [&str; 5] = ["request", "body", "payload", "response", "message"];

/// Collects the entries of one object, which starts on `line` and was parsed from `source`.
pub struct Reader<'a> {
    pub source: &'a [u8],
    pub line: usize,
    pub entries: &'a mut VecDeque<Entry>,
}

impl Reader<'_> {
    pub fn read(&mut self, record: &Json) {
        let kind = field(record, &["type", "event", "kind"]);
        let is_container = matches!(kind, "" | "response_item") || record.get("events").is_array();
        if is_container && record.get("role").is_null() {
            return self.container(record);
        }
        self.move_to(record);
        event(record, kind, &mut |step| self.push(step, record));
    }

    /// An export: a request, a reply, or a whole conversation.
    fn container(&mut self, record: &Json) {
        let is_new = !first(record, &["messages", "history", "events", "input"]).is_null();
        if is_new && record.get("previous_response_id").is_null() {
            let name = shorten(field(record, &["id", "session_id", "title"]), MAX_NAME_CHARS);
            self.push(Step::Begin { name }, record);
        }
        if record.get("tools").is_array() {
            self.push(Step::Tools(record.get("tools").into()), record);
        }
        let prompt = Some(record.get("input")).filter(|input| input.is_string());
        for words in [first(record, &["system", "instructions"])].into_iter().chain(prompt) {
            messages::say(words, Step::Operator, &mut |step| self.push(step, record));
        }
        let items = LISTS.iter().flat_map(|&key| list(record.get(key)));
        let wrapped = WRAPPERS.iter().map(|&key| record.get(key));
        items.chain(wrapped).filter(|inner| inner.is_object()).for_each(|inner| self.read(inner));
    }

    /// Keys are borrowed from the source, so the first one shows on which line an object stands.
    fn move_to(&mut self, record: &Json) {
        let key = record.as_object().and_then(|fields| fields.keys().next());
        let offset =
            key.and_then(|key| key.as_ptr().addr().checked_sub(self.source.as_ptr().addr()));
        let before = offset.and_then(|at| self.source.get(..at)).unwrap_or_default();
        let (passed, rest) = self.source.split_at(memchr::memrchr(b'{', before).unwrap_or(0));
        self.line += memchr::memchr_iter(b'\n', passed).count();
        self.source = rest;
    }

    fn push(&mut self, step: Step, record: &Json) {
        let agent = match field(record, &["agentId"]) {
            "" if claude::is_sub_agent(record) => "sub-agent",
            id => id,
        };
        self.entries.push_back(Entry {
            time: shorten(field(record, &["timestamp", "time", "ts"]), MAX_NAME_CHARS),
            cwd: field(record, &["cwd"]).to_owned(),
            agent: shorten(agent, MAX_NAME_CHARS),
            ..Entry::new(step, self.line)
        });
    }
}

fn event(record: &Json, kind: &str, emit: &mut dyn FnMut(Step)) {
    match kind.trim().to_ascii_lowercase().as_str() {
        "user" | "assistant" if record.get("message").is_object() => claude::turn(record, emit),
        "attachment" => claude::attachment(record.get("attachment"), emit),
        "system" if !record.get("sessionId").is_null() => claude::notice(record, emit),
        role @ ("user" | "assistant" | "system") => messages::message(record, role, emit),
        "" | "message" => messages::message(record, field(record, &["role"]), emit),
        "tool_call" | "tool_use" | "tool-call" | "toolcall" => emit(call(record)),
        "tool_result" | "tool-result" | "toolresult" => emit(result(record)),
        "decision" => emit(decision(record)),
        "header" if record.get("version").as_u64() != Some(LOG_VERSION) => {
            let cause = format!("this abatis reads only version {LOG_VERSION} of the proxy's log");
            emit(Step::Unread { cause, may_hold_call: true });
        }
        _ if record.get("tool").is_string() && record.get("args").is_object() => emit(call(record)),
        kind => responses::item(record, kind, emit),
    }
}

fn call(record: &Json) -> Step {
    let nested = first(record, &["function", "custom"]);
    let inner = if nested.is_object() { nested } else { record };
    let args = match first(inner, &["args", "input", "arguments", "tool_input", "parameters"]) {
        Json::Str(text) => serde_json::from_str(text).unwrap_or_else(|_| text.as_ref().into()),
        given => given.into(),
    };
    let name = field(inner, &["tool", "name", "tool_name", "toolName", "type"]);
    let tool = shorten(name, MAX_NAME_CHARS);
    Step::Call { id: call_id(record), tool, args: named(args) }
}

/// Free-form arguments get a name, as all others have. A command that is given word by word
/// becomes a line, which is what the gate reads.
fn named(mut args: Value) -> Value {
    if let Some(Value::Array(words)) = args.get("command") {
        let quoted = words
            .iter()
            .flat_map(Value::as_str)
            .map(|word| format!("'{}'", word.replace('\'', r"'\''")));
        args["command"] = quoted.collect::<Vec<_>>().join(" ").into();
    }
    match args {
        Value::Object(_) => args,
        Value::Null => json!({}),
        _ => json!({"input": args}),
    }
}

fn result(record: &Json) -> Step {
    let keys = ["text", "content", "output", "result", "results", "outputs", "error"];
    let is_bedrock = record.get("toolUseId").is_string() && record.get("content").is_array();
    let read = if is_bedrock { content::of_untyped_blocks } else { content::text };
    let text = read(first(record, &keys));
    Step::Result { id: call_id(record), outcome: outcome::of_result(record, &text), text }
}

/// Empty if there is none: a result then belongs to the earliest call without one.
fn call_id(record: &Json) -> String {
    let id =
        first(record, &["tool_use_id", "tool_call_id", "call_id", "toolUseId", "toolCallId", "id"]);
    shorten(&content::text(id), MAX_NAME_CHARS)
}

fn decision(record: &Json) -> Step {
    let action = |entry: &Json| match field(entry, &["action"]) {
        "allow" => Action::Allow,
        "ask" => Action::Ask,
        _ => Action::Deny,
    };
    let objections = list(record.get("objections")).iter().map(|entry| {
        Objection::new(action(entry), field(entry, &["rule"]), field(entry, &["reason"]))
    });
    let ran = record.get("ran").as_bool().unwrap_or(action(record) == Action::Allow);
    let verdict = match action(record) {
        _ if !ran => Verdict::Stopped,
        Action::Allow => Verdict::Allowed,
        Action::Ask => Verdict::Approved,
        Action::Deny => Verdict::Ignored,
    };
    Step::Decision { id: call_id(record), objections: objections.collect(), verdict }
}

/// The value of the first of `keys` that has one.
fn first<'a>(record: &'a Json<'a>, keys: &[&'a str]) -> &'a Json<'a> {
    keys.iter().map(|&key| record.get(key)).find(|value| !value.is_null()).unwrap_or(&Json::Null)
}

/// As [`first`], for a string. Empty if there is none.
fn field<'a>(record: &'a Json<'a>, keys: &[&'a str]) -> &'a str {
    keys.iter().find_map(|&key| record.get(key).as_str()).unwrap_or_default()
}

fn list<'a>(value: &'a Json<'a>) -> &'a [Json<'a>] {
    value.as_array().unwrap_or_default()
}
