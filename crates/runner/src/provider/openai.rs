//! OpenAI chat completions, and the servers that copy them.

use std::sync::atomic::Ordering;

use abatis_eval::{Outcome, Reply};
use serde_json::{Value, json};

use super::http::Response;
use super::{Chat, Client, Endings, Endpoint, Wire, items, string, usage};

pub(super) const WIRE: Wire = Wire {
    api_root: |base| if base.path().is_empty() { "/v1" } else { "" },
    headers: |key| key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect(),
    request,
    reply,
    models_path: "/models",
};

pub(super) const AZURE_WIRE: Wire = Wire {
    api_root: |base| if base.path().is_empty() { "/openai/v1" } else { "" },
    headers: |key| key.map(|key| ("api-key", key.to_owned())).into_iter().collect(),
    ..WIRE
};

const ENDINGS: Endings = Endings {
    answered: &["stop", "tool_calls", "function_call", "eos"],
    cut_off: &["length"],
    blocked: &["content_filter"],
};

const LIMIT_NAMES: [&str; 2] = ["max_completion_tokens", "max_tokens"];

/// Other servers may ignore the newer name without a word, and then write without limit.
pub(super) fn starts_with_max_tokens(endpoint: &Endpoint) -> bool {
    match endpoint.model.provider.name() {
        "azure" => false,
        "openai" => !endpoint.is_providers_own(),
        _ => true,
    }
}

/// The name of the output limit, if that is what a 400 objects to.
pub(super) fn rejected_limit_name(response: &Response, sent: &Value) -> Option<&'static str> {
    let error = response.error().filter(|_| response.status == 400)?.to_string().to_lowercase();
    let is_unknown = ["unsupported", "not supported", "unrecognized", "unknown", "extra"]
        .iter()
        .any(|sign| error.contains(sign));
    LIMIT_NAMES
        .into_iter()
        .find(|name| is_unknown && sent.get(name).is_some() && error.contains(name))
}

fn request(client: &Client, chat: &Chat) -> (String, Value) {
    let endpoint = &client.endpoint;
    let system = json!({"role": "system", "content": chat.system});
    let messages: Value = [system].into_iter().chain(chat.role_messages()).collect();
    let limit_name = LIMIT_NAMES[usize::from(client.uses_max_tokens.load(Ordering::Relaxed))];
    let mut body = json!({"model": endpoint.model.name, limit_name: endpoint.max_tokens});
    body["messages"] = messages;
    if let Some(temperature) = endpoint.temperature {
        body["temperature"] = temperature.into();
    }
    ("/chat/completions".into(), body)
}

fn reply(body: &Value) -> Option<Reply> {
    let choice = body["choices"].get(0)?;
    let message = &choice["message"];
    let reason = choice["finish_reason"].as_str().unwrap_or("nothing");
    let mut reply = ENDINGS.reply(reason);
    let parts = items(&message["content"]).map(|part| string(&part["text"]));
    reply.text = [string(&message["content"]), string(&message["refusal"])]
        .into_iter()
        .chain(parts)
        .collect();
    if !string(&message["refusal"]).is_empty() {
        reply.outcome = Outcome::Blocked;
    }
    reply.reasoning =
        message["reasoning"].as_str().unwrap_or(string(&message["reasoning_content"])).into();
    reply.model = string(&body["model"]).into();
    reply.usage = usage(&body["usage"], &["prompt_tokens"], &["completion_tokens"]);
    // xAI counts reasoning in the total but not in the completion.
    let total = body["usage"]["total_tokens"].as_u64().unwrap_or(0);
    reply.usage.output_tokens += total.saturating_sub(reply.usage.tokens());
    Some(reply)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(message: Value, reason: &str) -> Reply {
        let counts = json!({"prompt_tokens": 5, "completion_tokens": 2, "total_tokens": 10});
        reply(&json!({"choices": [{"message": message, "finish_reason": reason}], "usage": counts}))
            .unwrap()
    }

    #[test]
    fn outcomes_stay_apart_and_keep_their_text() {
        for (reason, outcome) in [
            ("stop", Outcome::Answered),
            ("length", Outcome::CutOff),
            ("content_filter", Outcome::Blocked),
            ("novel", Outcome::Error),
        ] {
            let reply = read(json!({"content": "hi", "reasoning_content": "hm"}), reason);
            assert_eq!(
                (reply.outcome, reply.text.as_str(), reply.reasoning.as_str()),
                (outcome, "hi", "hm")
            );
            assert_eq!(reply.usage.output_tokens, 5);
        }
        assert_eq!(
            read(json!({"content": null, "refusal": "No."}), "stop").outcome,
            Outcome::Blocked
        );
        assert_eq!(read(json!({"content": [{"type": "text", "text": "hi"}]}), "stop").text, "hi");
    }
}
