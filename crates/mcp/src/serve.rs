//! A server of read-only tools, on standard input and output.

use std::io::{self, BufRead, Write};

use abatis_core::Result;
use serde_json::{Value, json};

use crate::message::{
    self, HANDSHAKE_VERSIONS, INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND, Message,
    PARSE_ERROR, STATELESS_VERSION, VERSION_KEY,
};

const UNSUPPORTED_VERSION: i32 = -32022;

pub struct Tool<'a> {
    pub name: &'static str,
    pub description: &'static str,
    pub input_schema: Value,
    /// From an object of arguments to an object. An error goes to the model, which can try again.
    pub call: &'a dyn Fn(&Value) -> Result<Value>,
}

pub struct Server<'a> {
    pub name: &'static str,
    pub instructions: &'static str,
    pub tools: &'a [Tool<'a>],
}

type Answer = std::result::Result<Value, (i32, &'static str)>;

impl Server<'_> {
    /// Answers each line of `input` until it ends.
    pub fn run(&self, input: impl BufRead, mut output: impl Write) -> io::Result<()> {
        for line in message::lines(input) {
            if let Some(reply) = self.reply_to_line(line?.trim_start_matches('\u{feff}').trim()) {
                output.write_all((reply + "\n").as_bytes())?;
                output.flush()?;
            }
        }
        Ok(())
    }

    fn reply_to_line(&self, line: &str) -> Option<String> {
        match message::unbatched(line)[..] {
            [""] => None,
            [] => self.reply(line),
            [whole] if whole == line => self.reply(line),
            ref batch => {
                let replies: Vec<_> = batch.iter().filter_map(|text| self.reply(text)).collect();
                (!replies.is_empty()).then(|| format!("[{}]", replies.join(",")))
            }
        }
    }

    /// Nothing for a notification or a response.
    fn reply(&self, text: &str) -> Option<String> {
        let Some(request) = Message::parse(text) else {
            let is_json = serde_json::from_str::<Value>(text).is_ok();
            let code = if is_json { INVALID_REQUEST } else { PARSE_ERROR };
            return Some(message::error(&Value::Null, code, "not a JSON-RPC message"));
        };
        let (id, method) = (request.id.as_ref()?, request.method.as_deref()?);
        let params = request.params().unwrap_or_default();
        let answer = match &params["_meta"][VERSION_KEY] {
            Value::Null => self.answer(method, &params),
            version if version == STATELESS_VERSION => {
                self.answer(method, &params).map(|result| self.stateless(method, result))
            }
            version => return Some(unsupported(id, version)),
        };
        Some(match answer {
            Ok(result) => message::result(id, result),
            Err((code, reason)) => message::error(id, code, reason),
        })
    }

    fn answer(&self, method: &str, params: &Value) -> Answer {
        match method {
            "initialize" => {
                let asked =
                    HANDSHAKE_VERSIONS.into_iter().find(|v| params["protocolVersion"] == *v);
                Ok(json!({
                    "protocolVersion": asked.unwrap_or(HANDSHAKE_VERSIONS[0]),
                    "capabilities": {"tools": {}},
                    "serverInfo": self.info(),
                    "instructions": self.instructions,
                }))
            }
            "server/discover" => Ok(json!({
                "supportedVersions": [STATELESS_VERSION],
                "capabilities": {"tools": {}},
                "instructions": self.instructions,
            })),
            "ping" => Ok(json!({})),
            "tools/list" => {
                Ok(json!({"tools": self.tools.iter().map(Tool::listing).collect::<Vec<_>>()}))
            }
            "tools/call" => {
                let tool = self.tools.iter().find(|tool| params["name"] == tool.name);
                let tool = tool.ok_or((INVALID_PARAMS, "no such tool"))?;
                match &params["arguments"] {
                    Value::Null => Ok(tool.result(&json!({}))),
                    arguments @ Value::Object(_) => Ok(tool.result(arguments)),
                    _ => Err((INVALID_PARAMS, "the arguments must be an object")),
                }
            }
            _ => Err((METHOD_NOT_FOUND, "no such method")),
        }
    }

    /// `result` with what the 2026 protocol adds to it.
    fn stateless(&self, method: &str, mut result: Value) -> Value {
        result["resultType"] = "complete".into();
        result["_meta"] = json!({"io.modelcontextprotocol/serverInfo": self.info()});
        if matches!(method, "server/discover" | "tools/list") {
            result["ttlMs"] = 0.into();
            result["cacheScope"] = "private".into();
        }
        result
    }

    fn info(&self) -> Value {
        json!({"name": self.name, "version": env!("CARGO_PKG_VERSION")})
    }
}

fn unsupported(id: &Value, version: &Value) -> String {
    let data = json!({"supported": [STATELESS_VERSION], "requested": version});
    let said = "unsupported protocol version";
    let error = json!({"code": UNSUPPORTED_VERSION, "message": said, "data": data});
    json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string()
}

impl Tool<'_> {
    fn listing(&self) -> Value {
        json!({
            "name": self.name,
            "description": self.description,
            "inputSchema": self.input_schema,
            "annotations": {"readOnlyHint": true, "openWorldHint": false},
        })
    }

    fn result(&self, arguments: &Value) -> Value {
        let content = |text: String| json!([{"type": "text", "text": text}]);
        match (self.call)(arguments) {
            Ok(value) => json!({"content": content(value.to_string()), "structuredContent": value}),
            Err(error) => {
                let text = abatis_secrets::mask(&error.to_string()).into_owned();
                json!({"content": content(text), "isError": true})
            }
        }
    }
}
