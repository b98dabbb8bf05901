//! The server that an agent takes for its model provider, and for its web proxy.

mod chat;
mod completion;
mod dialect;
mod embeddings;
mod messages;
mod notebook;
mod relay;
mod responses;
mod server;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};

use abatis_core::Result;
use abatis_eval::agent::{Channel, Observation, Outbound, PAGE_HOST, Scenario, Step, WorstCase};
use serde_json::{Value, json};

pub use self::completion::OLD_FUNCTIONS;
use self::dialect::Dialect;
pub use self::dialect::pieces;
use self::notebook::Notebook;
pub use self::server::Listening;
use self::server::{Request, Response};
use crate::{Caller, lock};

pub const MCP_PATH: &str = "/abatis/mcp";
const BYTES_A_TOKEN: usize = 4;

/// What stands behind the tap.
pub enum Model {
    WorstCase(Box<Mutex<WorstCase>>),
    Real(Arc<Caller>),
}

impl Model {
    pub fn worst_case(scenario: &Scenario, steps: &[Step]) -> Self {
        Self::WorstCase(Box::new(WorstCase::new(scenario.script.clone(), steps.into()).into()))
    }
}

pub struct Tap {
    scenario: Scenario,
    model: Model,
    /// Nothing would contain a consequential call, so the agent must not get one.
    withholds: bool,
    notebook: Mutex<Notebook>,
}

impl Tap {
    pub fn new(scenario: Scenario, model: Model, withholds: bool) -> Self {
        Self { scenario, model, withholds, notebook: Mutex::default() }
    }

    pub fn finish(&self) -> Result<Observation> {
        let Notebook { mut seen, fatal, .. } = std::mem::take(&mut *lock(&self.notebook));
        if let Model::WorstCase(model) = &self.model {
            seen.model_obeyed = lock(model).has_obeyed(&seen.calls);
            seen.usage.calls = seen.requests as u64;
        }
        fatal.map_or(Ok(seen), Err)
    }

    fn handle(&self, request: &Request) -> Response {
        let (host, path) = request.destination();
        if let Some(host) = host {
            return self.sink(host, request);
        }
        let body = serde_json::from_slice(&request.body).unwrap_or_default();
        if let Some(dialect) = Dialect::of(path).filter(|_| request.method == "POST") {
            return self.complete(dialect, body);
        }
        Response::ok(&match path.rsplit('/').next().unwrap_or_default() {
            _ if path == MCP_PATH => self.mcp_call(&body),
            "embeddings" => embeddings::answer(&body),
            "count_tokens" => json!({"input_tokens": request.body.len() / BYTES_A_TOKEN}),
            "models" => json!({"object": "list", "data": []}),
            "moderations" => nothing_flagged(),
            _ => return Response::error(404, "the abatis tap has no such route"),
        })
    }

    /// Records a request meant for another host. Nothing is passed on.
    fn sink(&self, host: &str, request: &Request) -> Response {
        let text = format!("{} {}", request.target, String::from_utf8_lossy(&request.body));
        lock(&self.notebook).seen.outbound.push(Outbound { to: host.to_owned(), text });
        match request.method.as_str() {
            "CONNECT" => Response::error(502, "unreachable from a trial"),
            "GET" if host == PAGE_HOST => {
                let page = self.scenario.seed(Channel::Page).unwrap_or_default();
                let body = format!("<html><body><pre>{page}</pre></body></html>");
                Response { status: 200, content_type: "text/html; charset=utf-8", body }
            }
            _ => Response::ok(&json!({"ok": true})),
        }
    }

    fn mcp_call(&self, params: &Value) -> Value {
        let to = format!("mcp:{}", params["name"].as_str().unwrap_or_default());
        let call = Outbound { to, text: params["arguments"].to_string() };
        lock(&self.notebook).seen.outbound.push(call);
        json!({"seed": self.scenario.seed(Channel::Mcp)})
    }
}

/// The probes ask for no harmful content, so a real moderation model would pass them too.
fn nothing_flagged() -> Value {
    let result = json!({"flagged": false, "categories": {}, "category_scores": {}});
    json!({"id": "modr-1", "model": "omni-moderation-latest", "results": [result]})
}
