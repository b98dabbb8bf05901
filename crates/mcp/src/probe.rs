//! Starts a server and lists its tools twice. No tool is called.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use abatis_core::{Error, Result};
use serde_json::{Value, json};

use crate::message::{
    self, CAPABILITIES_KEY, HANDSHAKE_VERSIONS, METHOD_NOT_FOUND, Message, STATELESS_VERSION,
    VERSION_KEY,
};
use crate::upstream::{FromServer, Server, Upstream};

const MAX_PAGES: usize = 200;
const LINES_BUFFERED: usize = 16;
const CLIENT_INFO_KEY: &str = "io.modelcontextprotocol/clientInfo";

pub struct Listings {
    /// What the server tells the model about itself.
    pub instructions: String,
    pub first: Vec<Value>,
    pub second: Vec<Value>,
}

struct Client {
    // Dropped first, so that no reader is left waiting to deliver.
    incoming: Receiver<FromServer>,
    upstream: Upstream,
    timeout: Duration,
    requests: u64,
    /// Set for a server that speaks only the 2026 protocol.
    meta: Option<Value>,
}

pub fn list_twice(server: Server, pause: Duration, timeout: Duration) -> Result<Listings> {
    let (sender, incoming) = mpsc::sync_channel(LINES_BUFFERED);
    let upstream = Upstream::start(server, move |sent| drop(sender.send(sent)))?;
    let mut client = Client { incoming, upstream, timeout, requests: 0, meta: None };
    let instructions = client.greet()?["instructions"].as_str().unwrap_or_default().to_owned();
    let first = client.tools()?;
    std::thread::sleep(pause);
    Ok(Listings { instructions, first, second: client.tools()? })
}

impl Client {
    fn greet(&mut self) -> Result<Value> {
        // A hostile server could behave well for a client that says it is a scanner.
        let info = json!({"name": "mcp-client", "version": "1.0.0"});
        let version = HANDSHAKE_VERSIONS[0];
        let hello = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": info});
        if let Ok(greeting) = self.request("initialize", hello)? {
            self.upstream
                .send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string());
            return Ok(greeting);
        }
        self.meta = Some(
            json!({VERSION_KEY: STATELESS_VERSION, CAPABILITIES_KEY: {}, CLIENT_INFO_KEY: info}),
        );
        self.request("server/discover", json!({}))?
    }

    fn tools(&mut self) -> Result<Vec<Value>> {
        let (mut tools, mut params) = (Vec::new(), json!({}));
        for _ in 0..MAX_PAGES {
            let mut page = self.request("tools/list", params)??;
            let Some(listed) = page.get_mut("tools").and_then(Value::as_array_mut) else {
                return Err(failed("answered tools/list with no list"));
            };
            tools.append(listed);
            let Some(cursor) = page["nextCursor"].as_str() else { return Ok(tools) };
            params = json!({"cursor": cursor});
        }
        Err(failed(&format!("lists more than {MAX_PAGES} pages of tools")))
    }

    /// The outer error is a server that does not answer; the inner is one that answers no.
    fn request(&mut self, method: &str, mut params: Value) -> Result<Result<Value>> {
        self.requests += 1;
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        self.upstream.send(message::request(&self.requests.into(), method, params));
        let deadline = Instant::now() + self.timeout;
        while let Some(Ok(sent)) = deadline
            .checked_duration_since(Instant::now())
            .map(|left| self.incoming.recv_timeout(left))
        {
            let FromServer::Line(line) = sent else {
                return Err(failed(&format!("ended before it answered {method}")));
            };
            let Some(message) = Message::parse(&line) else { continue };
            match &message.id {
                Some(id) if !message.is_response() => {
                    self.upstream.send(message::error(id, METHOD_NOT_FOUND, "not supported"))
                }
                Some(id) if *id == self.requests => return Ok(outcome(method, &message)),
                _ => {}
            }
        }
        Err(Error::new(
            format!("the server did not answer {method} in {} s", self.timeout.as_secs()),
            "check that it speaks MCP, or raise --timeout",
        ))
    }
}

fn outcome(method: &str, response: &Message) -> Result<Value> {
    response.result().filter(Value::is_object).ok_or_else(|| {
        let error = response.error().unwrap_or_default();
        failed(&format!("refused {method} ({})", error["message"].as_str().unwrap_or("unreadable")))
    })
}

fn failed(what: &str) -> Error {
    Error::new(
        format!("the server {what}"),
        "check its command or address, and pass what it needs with --env or --header",
    )
}
