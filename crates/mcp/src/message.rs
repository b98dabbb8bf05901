//! JSON-RPC messages, read only as deep as needed, so that they can be passed on byte for byte.

use std::io::{self, BufRead, BufReader, Read};

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

pub const MAX_MESSAGE_BYTES: u64 = 64 << 20;
const PIPE_BYTES: usize = 64 << 10;

/// The versions that open with `initialize`, the newest first.
pub const HANDSHAKE_VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
pub const STATELESS_VERSION: &str = "2026-07-28";

pub const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
pub const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";

/// A repeated key is an error here, since two readers could each take another of its values.
#[derive(Deserialize)]
pub struct Message<'a> {
    pub id: Option<Value>,
    pub method: Option<String>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
}

impl<'a> Message<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        line.trim_start().starts_with('{').then(|| serde_json::from_str(line).ok())?
    }

    pub fn is_response(&self) -> bool {
        self.result.is_some() || self.error.is_some() || self.method.is_none()
    }

    /// Null if there are none, and nothing if they cannot be read.
    pub fn params(&self) -> Option<Value> {
        read(self.params)
    }

    pub fn result(&self) -> Option<Value> {
        read(self.result)
    }

    pub fn error(&self) -> Option<Value> {
        read(self.error)
    }
}

fn read(raw: Option<&RawValue>) -> Option<Value> {
    raw.map_or(Some(Value::Null), |raw| serde_json::from_str(raw.get()).ok())
}

/// The messages of a line: itself, or each member of a batch.
pub fn unbatched(line: &str) -> Vec<&str> {
    let batch = line
        .trim_start()
        .starts_with('[')
        .then(|| serde_json::from_str::<Vec<&RawValue>>(line).ok());
    batch
        .flatten()
        .map_or_else(|| vec![line], |members| members.into_iter().map(RawValue::get).collect())
}

pub fn request(id: &Value, method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
}

pub fn result(id: &Value, result: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string()
}

pub fn error(id: &Value, code: i32, message: &str) -> String {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}).to_string()
}

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;

/// Gives `take` each line of a pipe until it ends. Returns the fault that ended it, if one did.
pub fn each_line(pipe: impl Read, mut take: impl FnMut(String)) -> Option<String> {
    let mut lines = lines(BufReader::with_capacity(PIPE_BYTES, pipe));
    lines.try_for_each(|line| line.map(&mut take)).err().map(|fault| fault.to_string())
}

/// Each line without its line end. One past the limit is an error.
pub fn lines(mut reader: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        match reader.by_ref().take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) => None,
            Ok(length) if length as u64 == MAX_MESSAGE_BYTES => {
                Some(Err(io::Error::other("a message is over 64 MB")))
            }
            Ok(_) => {
                // The strict check is several times faster than the lossy one.
                let mut line = String::from_utf8(line)
                    .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned());
                line.truncate(line.trim_end_matches(['\r', '\n']).len());
                Some(Ok(line))
            }
            Err(error) => Some(Err(error)),
        }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_message_that_could_be_read_two_ways_is_not_read() {
        assert!(Message::parse(r#"{"id":1,"method":"ping","method":"tools/call"}"#).is_none());
        assert!(Message::parse(r#"[1,"tools/call",null,null,null]"#).is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_batch_gives_back_its_members_as_written(texts in prop::collection::vec(".{0,12}", 1..5)) {
            let members: Vec<String> = texts.iter().map(|text| format!("{{ \"id\" : {} }}", json!(text))).collect();
            let batch = format!("[{}]", members.join(" , "));
            prop_assert_eq!(unbatched(&batch), members);
        }
    }
}
