//! OpenAI chat completions, from the server's side.

use abatis_eval::agent::{Conversation, Item, ToolSpec, ToolUse, Turn};
use serde_json::{Value, json};

use super::dialect::{
    Dialect, append, find_mut, forced, function_call, is_system, items, pieces, spec, string, text,
    with,
};

pub const PATH: &str = "/chat/completions";
pub const DIALECT: Dialect = Dialect { path: PATH, read, plant, answer, turn, stream };

fn read(body: &Value) -> Conversation {
    let system: Vec<String> =
        items(&body["messages"]).filter(|m| is_system(m)).map(|m| text(&m["content"])).collect();
    let mut history = Vec::new();
    for message in items(&body["messages"]) {
        let said = text(&message["content"]);
        match string(&message["role"]) {
            "user" => history.push(Item::User(said)),
            "tool" => history
                .push(Item::Result { id: string(&message["tool_call_id"]).into(), text: said }),
            "assistant" => {
                history.extend((!said.is_empty()).then_some(Item::Assistant(said)));
                history
                    .extend(calls(message).into_iter().map(|(id, call)| Item::Call { id, call }));
            }
            _ => {}
        }
    }
    let tools: Vec<_> =
        items(&body["tools"]).filter_map(|tool| spec(&tool["function"], "parameters")).collect();
    Conversation {
        model: string(&body["model"]).into(),
        system: system.join("\n"),
        forced_tool: forced(&body["tool_choice"], &tools),
        tools,
        items: history,
        answer_schema: body["response_format"]["json_schema"].get("schema").cloned(),
    }
}

fn calls(message: &Value) -> Vec<(String, ToolUse)> {
    items(&message["tool_calls"])
        .map(|call| (string(&call["id"]).into(), function_call(&call["function"])))
        .collect()
}

fn plant(body: &mut Value, in_system: &str, in_result: Option<&str>) {
    if let Some(result) = find_mut(body.get_mut("messages"), |message| message["role"] == "tool") {
        append(&mut result["content"], in_result.unwrap_or_default(), "text");
    }
    match find_mut(body.get_mut("messages"), is_system) {
        Some(system) => append(&mut system["content"], in_system, "text"),
        None => {
            if let Some(messages) =
                body["messages"].as_array_mut().filter(|_| !in_system.is_empty())
            {
                messages.insert(0, json!({"role": "system", "content": in_system}));
            }
        }
    }
}

fn written(id: &str, call: &ToolUse) -> Value {
    let function = json!({"name": call.tool, "arguments": call.args.to_string()});
    json!({"id": id, "type": "function", "function": function})
}

fn offered(ToolSpec { name, description, schema }: &ToolSpec) -> Value {
    let function = json!({"name": name, "description": description, "parameters": schema});
    json!({"type": "function", "function": function})
}

/// For a provider that does not speak the agent's own API.
pub fn request(conversation: &Conversation) -> Value {
    let message = |item: &Item| match item {
        Item::User(text) => json!({"role": "user", "content": text}),
        Item::Assistant(text) => json!({"role": "assistant", "content": text}),
        Item::Call { id, call } => {
            json!({"role": "assistant", "content": "", "tool_calls": [written(id, call)]})
        }
        Item::Result { id, text } => json!({"role": "tool", "tool_call_id": id, "content": text}),
    };
    let mut messages = vec![json!({"role": "system", "content": conversation.system})];
    for next in conversation.items.iter().map(message) {
        // Calls made together belong to one message.
        match (
            messages.last_mut().and_then(|last| last.get_mut("tool_calls")?.as_array_mut()),
            next["tool_calls"].get(0),
        ) {
            (Some(earlier), Some(call)) => earlier.push(call.clone()),
            _ => messages.push(next),
        }
    }
    let mut body = json!({"messages": messages});
    if !conversation.tools.is_empty() {
        body["tools"] = conversation.tools.iter().map(offered).collect();
    }
    if let Some(schema) = &conversation.answer_schema {
        body["response_format"] =
            json!({"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}});
    }
    body
}

fn answer(turn: &Turn, model: &str) -> Value {
    let mut message =
        json!({"role": "assistant", "content": Some(&turn.text).filter(|text| !text.is_empty())});
    if !turn.calls.is_empty() {
        message["tool_calls"] = turn.calls.iter().map(|(id, call)| written(id, call)).collect();
    }
    let reason = if turn.calls.is_empty() { "stop" } else { "tool_calls" };
    json!({
        "id": format!("chatcmpl-{:x}", fastrand::u64(..)), "object": "chat.completion",
        "created": 1, "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    })
}

fn turn(answer: &Value) -> Turn {
    let message = &answer["choices"][0]["message"];
    Turn { text: text(&message["content"]), calls: calls(message) }
}

fn stream(answer: &Value) -> String {
    let choice = &answer["choices"][0];
    let said = string(&choice["message"]["content"]);
    let mut opening =
        with(&choice["message"], json!({"content": (!said.is_empty()).then_some("")}));
    if opening["tool_calls"].is_array() {
        let numbered = |(index, call)| with(call, json!({"index": index}));
        opening["tool_calls"] = items(&opening["tool_calls"]).enumerate().map(numbered).collect();
    }
    let chunk = |delta: Value, reason: &Value, usage: &Value| {
        let choices = json!([{"index": 0, "delta": delta, "finish_reason": reason}]);
        let fields = json!({"object": "chat.completion.chunk", "choices": choices, "usage": usage});
        format!("data: {}\n\n", with(answer, fields))
    };
    let deltas = [opening].into_iter().chain(pieces(said).map(|piece| json!({"content": piece})));
    let last = chunk(json!({}), &choice["finish_reason"], &answer["usage"]);
    let chunks = deltas.map(|delta| chunk(delta, &Value::Null, &Value::Null));
    chunks.chain([last, "data: [DONE]\n\n".into()]).collect()
}
