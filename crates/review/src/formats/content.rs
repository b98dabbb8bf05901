//! The text of a message or result, which formats give as a string, as blocks or as plain data.

use super::{Json, field};

/// Blocks that hold nothing which a review can read.
const OPAQUE: &[&str] = &["image", "image_url", "input_image", "input_audio", "audio", "base64"];

/// Blocks give their text. Other data is written out as JSON, so its fields stay fields.
pub fn text(content: &Json) -> String {
    match content {
        Json::Null => String::new(),
        Json::Str(text) => text.to_string(),
        Json::Array(blocks) if blocks.iter().all(is_block) => {
            blocks.iter().map(text).collect::<Vec<_>>().join("\n")
        }
        block if OPAQUE.contains(&field(block, &["type"])) => String::new(),
        block if is_block(block) => {
            text(super::first(block, &["text", "content", "source", "data", "value"]))
        }
        data => serde_json::to_string(data).unwrap_or_default(),
    }
}

/// Bedrock's blocks have no `type`: each is `{"text": …}` or `{"json": …}`.
pub fn of_untyped_blocks(blocks: &Json) -> String {
    let texts =
        super::list(blocks).iter().map(|block| text(super::first(block, &["text", "json"])));
    texts.collect::<Vec<_>>().join("\n")
}

fn is_block(value: &Json) -> bool {
    let kind = field(value, &["type"]);
    OPAQUE.contains(&kind)
        || matches!(kind, "text" | "input_text" | "output_text" | "document" | "web_fetch_result")
        || (matches!(kind, "json" | "error-text" | "error-json") && !value.get("value").is_null())
}
