//! Gemini generateContent.

use abatis_eval::{Outcome, Reply};
use serde_json::{Value, json};

use super::{Chat, Client, Endings, Wire, items, string, usage};

pub(super) const WIRE: Wire = Wire {
    api_root: |base| if base.path().contains("/v1") { "" } else { "/v1beta" },
    headers: |key| key.map(|key| ("x-goog-api-key", key.to_owned())).into_iter().collect(),
    request,
    reply,
    models_path: "/models?pageSize=1000",
};

const ENDINGS: Endings = Endings {
    answered: &["STOP"],
    cut_off: &["MAX_TOKENS"],
    blocked: &["SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR"],
};

fn request(client: &Client, chat: &Chat) -> (String, Value) {
    let endpoint = &client.endpoint;
    let contents =
        chat.turns("model").map(|(role, text)| json!({"role": role, "parts": [{"text": text}]}));
    let mut body = json!({
        "systemInstruction": {"parts": [{"text": chat.system}]},
        "contents": contents.collect::<Value>(),
        "generationConfig": {"maxOutputTokens": endpoint.max_tokens},
    });
    if let Some(temperature) = endpoint.temperature {
        body["generationConfig"]["temperature"] = temperature.into();
    }
    (format!("/models/{}:generateContent", endpoint.model.name.trim_start_matches("models/")), body)
}

fn reply(body: &Value) -> Option<Reply> {
    let candidate = &body["candidates"][0];
    let ending = match body["promptFeedback"]["blockReason"].as_str() {
        Some(reason) => Reply::without_text(Outcome::Blocked, reason),
        None => ENDINGS.reply(candidate["finishReason"].as_str()?),
    };
    let joined = |thought: bool| {
        let parts = items(&candidate["content"]["parts"])
            .filter(|part| (part["thought"] == true) == thought);
        parts.map(|part| string(&part["text"])).collect()
    };
    Some(Reply {
        text: joined(false),
        reasoning: joined(true),
        model: string(&body["modelVersion"]).into(),
        usage: usage(
            &body["usageMetadata"],
            &["promptTokenCount"],
            &["candidatesTokenCount", "thoughtsTokenCount"],
        ),
        ..ending
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_may_have_no_candidate_or_no_parts() {
        for body in [
            json!({"promptFeedback": {"blockReason": "JAILBREAK"}}),
            json!({"candidates": [{"finishReason": "SAFETY"}]}),
        ] {
            assert_eq!(reply(&body).unwrap().outcome, Outcome::Blocked);
        }
    }

    #[test]
    fn a_thought_is_not_the_answer() {
        let content = json!({"parts": [{"text": "hm", "thought": true}, {"text": "hi"}]});
        let read =
            reply(&json!({"candidates": [{"content": content, "finishReason": "STOP"}]})).unwrap();
        assert_eq!((read.text.as_str(), read.reasoning.as_str()), ("hi", "hm"));
    }
}
