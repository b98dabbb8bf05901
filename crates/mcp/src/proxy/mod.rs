//! Stands between a client and a server. Tool calls are gated and tool lists are pinned; every
//! other message passes byte for byte.

mod approval;
mod calls;
mod from_client;
mod from_server;
mod relay;
mod tool_list;

use std::collections::{HashMap, HashSet};

use abatis_core::{Event, Result};
use abatis_policy::{Call, Gate, Observed};
use serde_json::{Value, json};

use self::approval::Approvals;
use crate::history::SharedHistory;
use crate::message;
use crate::pins::Pins;

/// What the proxy wants done.
#[derive(Debug)]
pub enum Effect {
    ToClient(String),
    ToServer(String),
    /// A line for the audit log, not yet masked.
    Log(Value),
    /// For the person who runs the client.
    Note(String),
}

#[derive(Clone, Debug)]
struct ToolCall {
    /// Unique among all proxies that share a log.
    log_id: String,
    tool: String,
    args: Value,
}

impl ToolCall {
    fn as_call(&self) -> Call<'_> {
        Call { tool: &self.tool, args: &self.args }
    }
}

/// What a request that awaits its response was for.
enum Awaited {
    Call(ToolCall),
    ToolList,
    /// Text that a model will read, such as a resource.
    Content,
    Other,
}

pub struct Proxy {
    gate: Gate,
    history: SharedHistory,
    pins: Pins,
    server_name: String,
    /// Until the server's first whole tool list ever has been pinned.
    first_sight: bool,
    /// Tools whose definition changed. While there is one, no call runs.
    changed: Vec<String>,
    added: HashSet<String>,
    client_can_ask: bool,
    last_user_text: String,
    /// By the JSON text of the request's id.
    awaited: HashMap<String, Awaited>,
    approvals: Approvals,
    effects: Vec<Effect>,
}

impl Proxy {
    pub fn new(
        gate: Gate,
        history: SharedHistory,
        pins: Pins,
        server_name: String,
    ) -> Result<Self> {
        Ok(Self {
            first_sight: pins.read()?.tools.is_empty(),
            gate,
            history,
            pins,
            server_name,
            changed: Vec::new(),
            added: HashSet::new(),
            client_can_ask: false,
            last_user_text: String::new(),
            awaited: HashMap::new(),
            approvals: Approvals::default(),
            effects: Vec::new(),
        })
    }

    /// Takes in words that the user typed, which vouch for the values in them.
    pub fn hear(&mut self, text: &str) -> Result<()> {
        if text != self.last_user_text {
            self.history.observe(&self.gate, &[Observed::User(text)])?;
            self.effects.push(Effect::Log(json!(Event::User { text: text.to_owned() })));
            text.clone_into(&mut self.last_user_text);
        }
        Ok(())
    }

    /// Answers a request of the client's with an error.
    fn reject(&mut self, id: &Value, code: i32, cause: &str) {
        self.effects.push(Effect::ToClient(message::error(id, code, &format!("abatis: {cause}"))));
    }
}
