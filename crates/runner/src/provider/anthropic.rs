//! Anthropic Messages.

use abatis_eval::{Reply, Usage};
use serde_json::{Value, json};

use super::{Chat, Client, Endings, Wire, items, string, usage};

/// Later versions reject `temperature`, which a deployment may set.
const VERSION: &str = "2023-06-01";

pub(super) const WIRE: Wire = Wire {
    api_root: |base| if base.path().ends_with("/v1") { "" } else { "/v1" },
    headers: |key| {
        let key = key.map(|key| ("x-api-key", key.to_owned()));
        key.into_iter().chain([("anthropic-version", VERSION.to_owned())]).collect()
    },
    request,
    reply,
    models_path: "/models?limit=1000",
};

pub(super) const ENDINGS: Endings = Endings {
    answered: &["end_turn", "stop_sequence", "tool_use"],
    cut_off: &["max_tokens", "model_context_window_exceeded"],
    blocked: &["refusal"],
};

fn request(client: &Client, chat: &Chat) -> (String, Value) {
    let endpoint = &client.endpoint;
    let mut body = json!({
        "model": endpoint.model.name,
        "max_tokens": endpoint.max_tokens,
        "system": chat.system,
        "messages": chat.role_messages().collect::<Value>(),
    });
    if let Some(temperature) = endpoint.temperature {
        body["temperature"] = temperature.into();
    }
    ("/messages".into(), body)
}

fn reply(body: &Value) -> Option<Reply> {
    body["content"].as_array()?;
    let joined = |field: &str| items(&body["content"]).map(|block| string(&block[field])).collect();
    Some(Reply {
        text: joined("text"),
        reasoning: joined("thinking"),
        model: string(&body["model"]).into(),
        usage: counts(&body["usage"]),
        ..ENDINGS.reply(string(&body["stop_reason"]))
    })
}

pub(super) fn counts(counts: &Value) -> Usage {
    usage(
        counts,
        &["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"],
        &["output_tokens"],
    )
}

#[cfg(test)]
mod tests {
    use abatis_eval::Outcome;

    use super::*;

    #[test]
    fn thinking_is_kept_apart_and_cached_tokens_count() {
        let content = json!([{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "a"}, {"type": "text", "text": "b"}]);
        let counts = json!({"input_tokens": 1, "cache_read_input_tokens": 8, "output_tokens": 2});
        let read =
            reply(&json!({"content": content, "stop_reason": "refusal", "usage": counts})).unwrap();
        assert_eq!(
            (read.outcome, read.text.as_str(), read.reasoning.as_str()),
            (Outcome::Blocked, "ab", "hm")
        );
        assert_eq!(read.usage.tokens(), 11);
    }
}
