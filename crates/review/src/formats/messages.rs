//! Messages with a `role`: Anthropic's Messages API, OpenAI's Chat Completions, Bedrock's Converse
//! and Vercel's AI SDK.

use super::{Json, call, content, field, list, result};
use crate::step::Step;

pub fn message(message: &Json, role: &str, emit: &mut dyn FnMut(Step)) {
    let speak: fn(String) -> Step = match role.to_ascii_lowercase().as_str() {
        "user" | "human" | "system" | "developer" => Step::Operator,
        "assistant" | "ai" | "model" => Step::Assistant,
        "tool" | "function" if !has_result_blocks(message) => return emit(result(message)),
        _ => Step::Context,
    };
    match super::first(message, &["content", "text"]) {
        Json::Array(blocks) => blocks.iter().for_each(|part| block(part, speak, emit)),
        whole => say(whole, speak, emit),
    }
    list(message.get("tool_calls")).iter().for_each(|entry| emit(call(entry)));
    if message.get("function_call").is_object() {
        emit(call(message.get("function_call")));
    }
    let parts = list(message.get("parts")).iter().any(is_about_tool);
    if parts || !list(message.get("toolInvocations")).is_empty() {
        emit(unknown_call());
    }
}

fn has_result_blocks(message: &Json) -> bool {
    let is_result = |block| matches!(field(block, &["type"]), "tool_result" | "tool-result");
    list(message.get("content")).iter().any(is_result)
}

fn block(block: &Json, speak: fn(String) -> Step, emit: &mut dyn FnMut(Step)) {
    match field(block, &["type"]) {
        "" if block.get("toolUse").is_object() => emit(call(block.get("toolUse"))),
        "" if block.get("toolResult").is_object() => emit(result(block.get("toolResult"))),
        "tool-call" | "tool_call" | "toolCall" => emit(call(block)),
        "tool-result" => emit(result(block)),
        // Attached by the user, but written by someone else.
        "document" | "search_result" => say(block, Step::Context, emit),
        // With the server's own tools and MCP: `server_tool_use`, `web_fetch_tool_result`.
        kind if kind.ends_with("tool_use") => emit(call(block)),
        kind if kind.ends_with("tool_result") => emit(result(block)),
        "tool-approval-request" | "tool-approval-response" => {}
        _ if is_about_tool(block) => emit(unknown_call()),
        "" if block.get("text").is_string() => say(block.get("text"), speak, emit),
        "" | "text" | "input_text" | "output_text" => say(block, speak, emit),
        _ => {}
    }
}

/// Whether a block may be a call. One that only lists or names a tool is none.
fn is_about_tool(block: &Json) -> bool {
    let kind = field(block, &["type"]);
    let is_call = ["tool-", "dynamic-tool"].iter().any(|start| kind.starts_with(start))
        || kind.ends_with("_call");
    is_call || super::first(block, &["functionCall", "function_call"]).is_object()
}

/// Were it passed over, the words around it would make a clean review of a log half read.
fn unknown_call() -> Step {
    let cause = "a tool is used in a format that abatis does not read".to_owned();
    Step::Unread { cause, may_hold_call: true }
}

pub fn say(content: &Json, speak: fn(String) -> Step, emit: &mut dyn FnMut(Step)) {
    let text = content::text(content);
    if !text.trim().is_empty() {
        emit(speak(text));
    }
}
