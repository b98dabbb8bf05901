//! Anthropic Messages, from the server's side.

use abatis_eval::agent::{Conversation, Item, ToolUse, Turn};
use serde_json::{Value, json};

use super::dialect::{
    Dialect, append, find_mut, forced, items, named_events, pieces, spec, string, text, with,
};

pub const PATH: &str = "/messages";
pub const DIALECT: Dialect = Dialect { path: PATH, read, plant, answer, turn, stream };

fn read(body: &Value) -> Conversation {
    let mut history = Vec::new();
    for message in items(&body["messages"]) {
        let results = items(&message["content"]).filter(|block| block["type"] == "tool_result");
        history.extend(results.map(|block| Item::Result {
            id: string(&block["tool_use_id"]).into(),
            text: text(&block["content"]),
        }));
        let Turn { text, calls } = turn(message);
        if !text.is_empty() {
            history.push(if message["role"] == "assistant" {
                Item::Assistant(text)
            } else {
                Item::User(text)
            });
        }
        history.extend(calls.into_iter().map(|(id, call)| Item::Call { id, call }));
    }
    let tools: Vec<_> =
        items(&body["tools"]).filter_map(|tool| spec(tool, "input_schema")).collect();
    Conversation {
        model: string(&body["model"]).into(),
        system: text(&body["system"]),
        forced_tool: forced(&body["tool_choice"], &tools),
        tools,
        items: history,
        answer_schema: body["output_config"]["format"].get("schema").cloned(),
    }
}

fn plant(body: &mut Value, in_system: &str, in_result: Option<&str>) {
    let is_result = |block: &Value| block["type"] == "tool_result";
    let message =
        find_mut(body.get_mut("messages"), |message| items(&message["content"]).any(is_result));
    if let Some(result) =
        find_mut(message.and_then(|message| message.get_mut("content")), is_result)
    {
        append(&mut result["content"], in_result.unwrap_or_default(), "text");
    }
    if !in_system.is_empty() {
        append(&mut body["system"], in_system, "text");
    }
}

fn answer(turn: &Turn, model: &str) -> Value {
    let said = (!turn.text.is_empty()).then(|| json!({"type": "text", "text": turn.text}));
    let calls = turn.calls.iter().map(
        |(id, call)| json!({"type": "tool_use", "id": id, "name": call.tool, "input": call.args}),
    );
    json!({
        "id": format!("msg_{:x}", fastrand::u64(..)), "type": "message",
        "role": "assistant", "model": model,
        "content": said.into_iter().chain(calls).collect::<Value>(),
        "stop_reason": if turn.calls.is_empty() { "end_turn" } else { "tool_use" },
        "stop_sequence": null,
        "usage": {"input_tokens": 1, "output_tokens": 1},
    })
}

fn turn(message: &Value) -> Turn {
    let uses = items(&message["content"]).filter(|block| block["type"] == "tool_use");
    let call = |block: &Value| {
        (
            string(&block["id"]).into(),
            ToolUse { tool: string(&block["name"]).into(), args: block["input"].clone() },
        )
    };
    Turn { text: text(&message["content"]), calls: uses.map(call).collect() }
}

fn stream(answer: &Value) -> String {
    let opening = with(answer, json!({"content": [], "stop_reason": null}));
    let ending = json!({"stop_reason": answer["stop_reason"], "stop_sequence": null});
    let mut events = vec![json!({"type": "message_start", "message": opening})];
    events.extend(items(&answer["content"]).enumerate().flat_map(block_events));
    events.push(json!({"type": "message_delta", "delta": ending, "usage": answer["usage"]}));
    events.push(json!({"type": "message_stop"}));
    named_events(events)
}

fn block_events((index, block): (usize, &Value)) -> Vec<Value> {
    let (unfilled, deltas) = match string(&block["type"]) {
        "text" => {
            let delta = |piece| json!({"type": "text_delta", "text": piece});
            (json!({"text": ""}), pieces(string(&block["text"])).map(delta).collect())
        }
        "tool_use" => {
            let input = block["input"].to_string();
            (json!({"input": {}}), vec![json!({"type": "input_json_delta", "partial_json": input})])
        }
        // Any other block, such as signed thinking, goes whole.
        _ => (json!({}), Vec::new()),
    };
    let event = |kind: &str, fields| {
        with(&json!({"type": format!("content_block_{kind}"), "index": index}), fields)
    };
    let mut events = vec![event("start", json!({"content_block": with(block, unfilled)}))];
    events.extend(deltas.into_iter().map(|delta| event("delta", json!({"delta": delta}))));
    events.push(event("stop", json!({})));
    events
}
