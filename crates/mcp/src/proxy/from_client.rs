//! What the client sends.

use abatis_core::Result;
use serde_json::Value;

use super::{Awaited, Effect, Proxy, approval};
use crate::message::{INVALID_REQUEST, Message, PARSE_ERROR};

impl Proxy {
    pub(super) fn on_client(&mut self, line: &str) -> Result<()> {
        let Some(message) = Message::parse(line) else {
            self.reject(&Value::Null, PARSE_ERROR, "this is not one clear JSON-RPC message");
            return Ok(());
        };
        let params = || message.params().unwrap_or_default();
        let awaited = match (message.method.as_deref(), &message.id) {
            (Some("tools/call"), Some(id)) => return self.on_call(id, &params(), line),
            // Without an id there is no way to refuse it, and some servers would run it.
            (Some("tools/call"), None) => return Ok(()),
            (None, Some(Value::String(token))) if token.starts_with(approval::PREFIX) => {
                let answer = message.result().unwrap_or_default();
                return self
                    .approvals
                    .take(token)
                    .map_or(Ok(()), |held| self.settle(held, &answer));
            }
            (Some("notifications/cancelled"), None) => {
                if let Some(held) = self.approvals.cancel(&params()["requestId"]) {
                    self.log_stopped(&held);
                    return Ok(());
                }
                None
            }
            (None, _) | (_, None) => None,
            (Some("initialize"), _) => {
                self.client_can_ask = approval::can_ask(&params()["capabilities"]);
                Some(Awaited::Other)
            }
            (Some("tools/list"), _) => Some(Awaited::ToolList),
            (Some("resources/read" | "prompts/get" | "tasks/result" | "tasks/get"), _) => {
                Some(Awaited::Content)
            }
            (Some(_), _) => Some(Awaited::Other),
        };
        match message.id.zip(awaited) {
            Some((id, awaited)) => self.forward(&id, awaited, line.to_owned()),
            None => self.effects.push(Effect::ToServer(line.to_owned())),
        }
        Ok(())
    }

    pub(super) fn forward(&mut self, id: &Value, awaited: Awaited, line: String) {
        if self.awaited.contains_key(&id.to_string()) {
            return self.reject(id, INVALID_REQUEST, "a request with this id is still under way");
        }
        self.awaited.insert(id.to_string(), awaited);
        self.effects.push(Effect::ToServer(line));
    }
}
