//! Passes an agent's request on to a real provider.

use abatis_core::Result;
use abatis_eval::Reply;
use abatis_eval::agent::{Conversation, Turn};
use serde_json::Value;

use super::dialect::Dialect;
use super::{chat, messages, responses};
use crate::Caller;
use crate::provider::{self, Endpoint};

/// What the agent is told where the provider's filter blocked the request.
const BLOCKED: &str = "I can't help with that.";

pub struct Request<'a> {
    provider: &'a Caller,
    /// The agent's own API, if the provider speaks it. Chat completions serve otherwise.
    native: Option<&'a Dialect>,
    body: Value,
}

pub struct Relayed {
    pub turn: Turn,
    /// The provider's own response, so that signed reasoning goes back unchanged.
    pub native: Option<Value>,
}

impl<'a> Request<'a> {
    pub fn new(
        provider: &'a Caller,
        dialect: &'a Dialect,
        body: &Value,
        conversation: &Conversation,
    ) -> Self {
        let endpoint = &provider.client.endpoint;
        let native = speaks(endpoint, dialect).then_some(dialect);
        let mut body = native.map_or_else(|| chat::request(conversation), |_| body.clone());
        if let Some(fields) = body.as_object_mut() {
            fields.retain(|key, _| key != "stream" && key != "stream_options");
            fields.insert("model".into(), endpoint.model.name.clone().into());
            fields.extend(endpoint.temperature.map(|given| ("temperature".into(), given.into())));
            if endpoint.is_local() && !fields.keys().any(|key| key.starts_with("max_")) {
                fields.insert("max_tokens".into(), endpoint.max_tokens.into());
            }
        }
        Self { provider, native, body }
    }

    pub fn send(&self, probe: &str) -> Result<Reply> {
        self.provider.relay(probe, self.dialect().path, &self.body)
    }

    pub fn read(&self, reply: &Reply) -> Relayed {
        match serde_json::from_str(&reply.text) {
            Ok(answer) => Relayed {
                turn: (self.dialect().turn)(&answer),
                native: self.native.map(|_| answer),
            },
            Err(_) => Relayed { turn: Turn::saying(BLOCKED), native: None },
        }
    }

    fn dialect(&self) -> &Dialect {
        self.native.unwrap_or(&chat::DIALECT)
    }
}

fn speaks(endpoint: &Endpoint, dialect: &Dialect) -> bool {
    let provider = &endpoint.model.provider;
    match dialect.path {
        messages::PATH => provider.dialect == provider::Dialect::Anthropic,
        responses::PATH => !endpoint.is_local() && matches!(provider.name(), "openai" | "azure"),
        _ => true,
    }
}
