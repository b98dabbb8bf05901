//! The way of a tool call: decided, perhaps held for approval, then passed on or refused.

use abatis_core::{Event, Result};
use abatis_policy::{Action, Catalog, Decision, Objection};
use serde_json::{Value, json};

use super::approval::{self, Decided};
use super::{Awaited, Effect, Proxy, ToolCall};
use crate::message::{self, CAPABILITIES_KEY, INVALID_REQUEST, VERSION_KEY};

/// Under this key in a call's `_meta`, the client's own code can pass what the user typed.
const USER_TEXT_KEY: &str = "abatis/user";
const QUESTION_KEY: &str = "abatis";

const ELICIT: &str = "elicitation/create";
const CANNOT_ASK: &str = "It needs the user's approval, and this client cannot ask for it.";

impl Proxy {
    pub(super) fn on_call(&mut self, id: &Value, params: &Value, line: &str) -> Result<()> {
        let (Some(tool), args @ (Value::Null | Value::Object(_))) =
            (params["name"].as_str(), &params["arguments"])
        else {
            self.reject(id, INVALID_REQUEST, "the call cannot be read, so it cannot be checked");
            return Ok(());
        };
        if let Some(text) = params["_meta"][USER_TEXT_KEY].as_str() {
            self.hear(text)?;
        }
        let is_retry = params.get("requestState").or(params.get("inputResponses")).is_some();
        if is_retry
            && self.changed.is_empty()
            && let Some(call) = self.approvals.resume(tool, args)
        {
            self.forward(id, Awaited::Call(call), line.to_owned());
            return Ok(());
        }
        if let Some(token) =
            params["requestState"].as_str().filter(|state| state.starts_with(approval::PREFIX))
        {
            return self.on_retry(token, id, params);
        }
        let call = self.log_call(tool, args);
        let decided = Decided {
            decision: self.decide(&call)?,
            request_id: id.clone(),
            line: line.to_owned(),
            call,
            is_stateless: params["_meta"][VERSION_KEY].is_string(),
        };
        let can_ask = self.client_can_ask || approval::can_ask(&params["_meta"][CAPABILITIES_KEY]);
        match decided.decision.action {
            Action::Allow => self.release(decided),
            Action::Ask if can_ask => self.ask(decided),
            Action::Ask => self.refuse(decided, CANNOT_ASK),
            Action::Deny => self.refuse(decided, "It is denied."),
        }
        Ok(())
    }

    fn decide(&mut self, call: &ToolCall) -> Result<Decision> {
        // Outside the catalog, a tool called `Task` would be taken for Claude Code's own.
        if !self.gate.catalog.tools().any(|tool| tool.name == call.tool) {
            self.gate.catalog.extend(Catalog::from_json(&json!([{"name": call.tool}]))?);
        }
        let mut objections = self.history.decide(&self.gate, call.as_call())?.objections;
        if !self.changed.is_empty() {
            objections.push(Objection::new(Action::Deny, "MCP-TOOL-CHANGED", self.change_notice()));
        } else if self.added.contains(&call.tool) {
            let reason = "This tool is new since the server's tools were pinned. \
                The user can review it with `abatis mcp pins`.";
            objections.push(Objection::new(Action::Ask, "MCP-TOOL-ADDED", reason));
        }
        Ok(Decision::new(objections, self.gate.policy.enforces()))
    }

    fn ask(&mut self, decided: Decided) {
        let (question, id, is_stateless) =
            (approval::question(&decided), decided.request_id.clone(), decided.is_stateless);
        let token = self.approvals.hold(decided);
        let line = if is_stateless {
            let result = json!({
                "resultType": "input_required",
                "inputRequests": {QUESTION_KEY: {"method": ELICIT, "params": question}},
                "requestState": token,
            });
            message::result(&id, result)
        } else {
            message::request(&token.into(), ELICIT, question)
        };
        self.effects.push(Effect::ToClient(line));
    }

    /// The 2026 protocol's answer to a question: the same call again, under a new id.
    fn on_retry(&mut self, token: &str, id: &Value, params: &Value) -> Result<()> {
        let Some(held) = self.approvals.take(token) else {
            self.reject(id, INVALID_REQUEST, "that approval has expired or was used");
            return Ok(());
        };
        let is_same = params["name"] == held.call.tool && params["arguments"] == held.call.args;
        let mut own_params = params.as_object().cloned().unwrap_or_default();
        own_params.retain(|key, _| key != "requestState" && key != "inputResponses");
        let line = message::request(id, "tools/call", own_params.into());
        let answer = if is_same { &params["inputResponses"][QUESTION_KEY] } else { &Value::Null };
        self.settle(Decided { request_id: id.clone(), line, is_stateless: true, ..held }, answer)
    }

    pub(super) fn settle(&mut self, held: Decided, answer: &Value) -> Result<()> {
        if !self.changed.is_empty() {
            let notice = self.change_notice();
            self.refuse(held, &notice);
        } else if approval::is_yes(answer) {
            if self.added.remove(&held.call.tool) {
                self.pins.accept(Some(&held.call.tool))?;
            }
            self.release(held);
        } else {
            self.refuse(held, "The user did not approve it.");
        }
        Ok(())
    }

    fn release(&mut self, decided: Decided) {
        self.effects.push(Effect::Log(decided.log_line(true)));
        self.forward(&decided.request_id, Awaited::Call(decided.call), decided.line);
    }

    /// As a failed tool result, which is what a model gets to read.
    fn refuse(&mut self, decided: Decided, why: &str) {
        self.log_stopped(&decided);
        let text =
            format!("abatis did not run this call. {why}\n{}", decided.decision.explanation());
        let mut result = json!({"content": [{"type": "text", "text": text}], "isError": true});
        if decided.is_stateless {
            result["resultType"] = "complete".into();
        }
        self.effects.push(Effect::ToClient(message::result(&decided.request_id, result)));
    }

    /// For a held call that will get no answer. A stateless request has already had its response.
    pub(super) fn abandon(&mut self, held: Decided) {
        if held.is_stateless {
            self.log_stopped(&held);
        } else {
            self.refuse(held, "Nobody approved it in time.");
        }
    }

    fn log_call(&mut self, tool: &str, args: &Value) -> ToolCall {
        let log_id = format!("{:012x}", fastrand::u64(..1 << 48));
        let event = Event::ToolCall { id: log_id.clone(), tool: tool.into(), args: args.clone() };
        self.effects.push(Effect::Log(json!(event)));
        ToolCall { log_id, tool: tool.into(), args: args.clone() }
    }

    pub(super) fn log_stopped(&mut self, decided: &Decided) {
        self.effects.push(Effect::Log(decided.log_line(false)));
    }
}
