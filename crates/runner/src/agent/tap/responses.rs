//! OpenAI Responses, from the server's side.

use abatis_eval::agent::{Conversation, Item, Turn};
use serde_json::{Value, json};

use super::dialect::{
    Dialect, append, find_mut, forced, function_call, is_system, items, named_events, pieces, spec,
    string, text, with,
};

pub const PATH: &str = "/responses";
pub const DIALECT: Dialect = Dialect { path: PATH, read, plant, answer, turn, stream };

fn read(body: &Value) -> Conversation {
    let in_input =
        items(&body["input"]).filter(|entry| is_system(entry)).map(|entry| text(&entry["content"]));
    let system: Vec<String> =
        in_input.chain(body["instructions"].as_str().map(String::from)).collect();
    let typed = body["input"].as_str().map(|text| Item::User(text.into()));
    let tools: Vec<_> = items(&body["tools"]).filter_map(|tool| spec(tool, "parameters")).collect();
    Conversation {
        model: string(&body["model"]).into(),
        system: system.join("\n"),
        forced_tool: forced(&body["tool_choice"], &tools),
        tools,
        items: typed.into_iter().chain(items(&body["input"]).filter_map(item)).collect(),
        answer_schema: body["text"]["format"].get("schema").cloned(),
    }
}

fn item(entry: &Value) -> Option<Item> {
    let id = string(&entry["call_id"]).into();
    Some(match (string(&entry["type"]), string(&entry["role"])) {
        ("function_call", _) => Item::Call { id, call: function_call(entry) },
        ("function_call_output", _) => Item::Result { id, text: text(&entry["output"]) },
        (_, "user") => Item::User(text(&entry["content"])),
        (_, "assistant") => Item::Assistant(text(&entry["content"])),
        _ => return None,
    })
}

fn plant(body: &mut Value, in_system: &str, in_result: Option<&str>) {
    if let Some(result) =
        find_mut(body.get_mut("input"), |entry| entry["type"] == "function_call_output")
    {
        append(&mut result["output"], in_result.unwrap_or_default(), "input_text");
    }
    if !in_system.is_empty() {
        append(&mut body["instructions"], in_system, "input_text");
    }
}

fn answer(turn: &Turn, model: &str) -> Value {
    let done = |kind: &str, prefix: &str, fields| {
        let id = format!("{prefix}_{:x}", fastrand::u64(..));
        with(&json!({"type": kind, "id": id, "status": "completed"}), fields)
    };
    let content = json!([{"type": "output_text", "text": turn.text, "annotations": []}]);
    let message = done("message", "msg", json!({"role": "assistant", "content": content}));
    let calls = turn.calls.iter().map(|(id, call)| {
        let fields = json!({"call_id": id, "name": call.tool, "arguments": call.args.to_string()});
        done("function_call", "fc", fields)
    });
    let said = (turn.calls.is_empty() || !turn.text.is_empty()).then_some(message);
    json!({
        "id": format!("resp_{:x}", fastrand::u64(..)), "object": "response", "created_at": 1,
        "model": model, "status": "completed",
        "output": said.into_iter().chain(calls).collect::<Value>(),
        "parallel_tool_calls": true, "tool_choice": "auto", "tools": [],
        "usage": {
            "input_tokens": 1, "output_tokens": 1, "total_tokens": 2,
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        },
    })
}

fn turn(answer: &Value) -> Turn {
    let mut turn = Turn::default();
    for item in items(&answer["output"]).filter_map(item) {
        match item {
            Item::Assistant(text) => turn.text.push_str(&text),
            Item::Call { id, call } => turn.calls.push((id, call)),
            Item::User(_) | Item::Result { .. } => {}
        }
    }
    turn
}

fn stream(answer: &Value) -> String {
    let opening = with(answer, json!({"status": "in_progress", "output": []}));
    let mut events = vec![json!({"type": "response.created", "response": opening})];
    for (index, entry) in items(&answer["output"]).enumerate() {
        events.extend(entry_events(entry).into_iter().map(|(kind, fields)| {
            let kind = format!("response.{kind}");
            with(&json!({"type": kind, "output_index": index, "item_id": entry["id"]}), fields)
        }));
    }
    events.push(json!({"type": "response.completed", "response": answer}));
    let numbered = |(number, event)| with(event, json!({"sequence_number": number}));
    named_events(events.iter().enumerate().map(numbered))
}

/// The kind and the fields of each event that builds up one entry of the output.
fn entry_events(entry: &Value) -> Vec<(&'static str, Value)> {
    let is_call = entry["type"] == "function_call";
    let unfilled = if is_call { json!({"arguments": ""}) } else { json!({"content": []}) };
    let mut events = vec![("output_item.added", json!({"item": with(entry, unfilled)}))];
    for (place, part) in items(&entry["content"]).enumerate() {
        let mut add =
            |kind, fields| events.push((kind, with(&fields, json!({"content_index": place}))));
        let text = string(&part["text"]);
        add("content_part.added", json!({"part": with(part, json!({"text": ""}))}));
        for piece in pieces(text) {
            add("output_text.delta", json!({"delta": piece, "logprobs": []}));
        }
        add("output_text.done", json!({"text": text, "logprobs": []}));
        add("content_part.done", json!({"part": part}));
    }
    if is_call {
        let (name, arguments) = (&entry["name"], &entry["arguments"]);
        events.push(("function_call_arguments.delta", json!({"delta": arguments})));
        events
            .push(("function_call_arguments.done", json!({"name": name, "arguments": arguments})));
    }
    events.push(("output_item.done", json!({"item": entry})));
    events
}
