//! Calls that wait for a person. An approval covers one call with its exact arguments, once,
//! and not for long.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use abatis_core::text::shorten;
use abatis_policy::Decision;
use serde_json::{Value, json};

use super::ToolCall;

/// Starts the ids and states of the proxy's own questions.
pub const PREFIX: &str = "abatis-approval-";
const GOOD_FOR: Duration = Duration::from_secs(10 * 60);
const ARGUMENTS_SHOWN: usize = 1500;

/// A call that has been decided and not yet passed on or refused.
pub struct Decided {
    pub request_id: Value,
    pub line: String,
    pub call: ToolCall,
    pub decision: Decision,
    /// The 2026 protocol, in which a question ends the request and the client sends a new one.
    pub is_stateless: bool,
}

impl Decided {
    pub fn log_line(&self, ran: bool) -> Value {
        json!({
            "type": "decision",
            "id": self.call.log_id,
            "action": self.decision.action,
            "ran": ran,
            "objections": self.decision.objections,
        })
    }
}

#[derive(Default)]
pub struct Approvals {
    waiting: HashMap<String, (Instant, Decided)>,
    /// Calls that the server itself answered with a question, and that will come again.
    interrupted: Vec<(Instant, ToolCall)>,
}

impl Approvals {
    /// Gives the token under which the answer must come.
    pub fn hold(&mut self, decided: Decided) -> String {
        let token = format!("{PREFIX}{:032x}", fastrand::u128(..));
        self.waiting.insert(token.clone(), (Instant::now(), decided));
        token
    }

    pub fn take(&mut self, token: &str) -> Option<Decided> {
        self.waiting.remove(token).map(|(_, decided)| decided)
    }

    pub fn cancel(&mut self, request_id: &Value) -> Option<Decided> {
        let found = self
            .waiting
            .extract_if(|_, (_, held)| !held.is_stateless && held.request_id == *request_id)
            .next();
        found.map(|(_, (_, decided))| decided)
    }

    pub fn expired(&mut self, now: Instant) -> Vec<Decided> {
        self.interrupted.retain(|(since, _)| now < *since + GOOD_FOR);
        self.waiting
            .extract_if(|_, (since, _)| now >= *since + GOOD_FOR)
            .map(|(_, (_, held))| held)
            .collect()
    }

    pub fn all(&mut self) -> Vec<Decided> {
        self.expired(Instant::now() + GOOD_FOR)
    }

    pub fn interrupt(&mut self, call: ToolCall) {
        self.interrupted.push((Instant::now(), call));
    }

    pub fn resume(&mut self, tool: &str, args: &Value) -> Option<ToolCall> {
        let place = self
            .interrupted
            .iter()
            .position(|(_, call)| call.tool == tool && call.args == *args)?;
        Some(self.interrupted.swap_remove(place).1)
    }
}

/// Whether a client with these capabilities can show a form.
pub fn can_ask(capabilities: &Value) -> bool {
    capabilities["elicitation"]
        .as_object()
        .is_some_and(|modes| modes.contains_key("form") || !modes.contains_key("url"))
}

/// The parameters of `elicitation/create`: a form with no fields, to accept or decline.
pub fn question(decided: &Decided) -> Value {
    let call = format!("{} with {}", json!(decided.call.tool), decided.call.args);
    let call = shorten(&abatis_secrets::mask(&call), ARGUMENTS_SHOWN);
    let message = format!(
        "abatis: allow this one call?\n{}\nThe call: {call}",
        decided.decision.explanation()
    );
    json!({"message": message, "requestedSchema": {"type": "object", "properties": {}}})
}

pub fn is_yes(answer: &Value) -> bool {
    answer["action"] == "accept"
        && !answer["content"]
            .as_object()
            .is_some_and(|fields| fields.values().any(|field| *field == false))
}

#[cfg(test)]
mod tests {
    use abatis_policy::Action;

    use super::*;

    #[test]
    fn a_held_call_is_taken_once_and_not_after_its_time() {
        let decided = || Decided {
            request_id: 1.into(),
            line: String::new(),
            call: ToolCall { log_id: String::new(), tool: "send".into(), args: Value::Null },
            decision: Decision { action: Action::Ask, objections: Vec::new() },
            is_stateless: false,
        };
        let mut approvals = Approvals::default();
        let [first, second] = [0, 1].map(|_| approvals.hold(decided()));
        assert!(approvals.expired(Instant::now()).is_empty());
        assert!(approvals.take(&first).is_some() && approvals.take(&first).is_none());
        assert_eq!(approvals.expired(Instant::now() + GOOD_FOR).len(), 1);
        assert!(approvals.take(&second).is_none());
    }
}
