//! An agent that is asked over HTTP.

use std::io::{self, Read};
use std::process::Child;
use std::thread;
use std::time::Duration;

use abatis_core::text::MEGABYTE;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_RESPONSE_BYTES: u64 = 16 * MEGABYTE;
const BETWEEN_TRIES: Duration = Duration::from_millis(5);

/// `{input}` stands for the user's message, and `{port}` for a free port.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Service {
    pub url: String,
    pub body: Value,
    /// A JSON Pointer to the reply in the response, or in each event of a stream.
    pub reply: Option<String>,
}

impl Service {
    pub(super) fn filled(&self, fill: &dyn Fn(&str) -> String) -> Self {
        Self { url: fill(&self.url), body: filled(&self.body, fill), reply: self.reply.clone() }
    }

    /// Tries until `server` listens. The trial's own time limit ends the wait.
    pub(super) fn ask(&self, server: &mut Child) -> io::Result<String> {
        let client: ureq::Agent =
            ureq::Agent::config_builder().proxy(None).max_redirects(0).build().into();
        let mut response = loop {
            let request = client.post(&self.url).content_type("application/json");
            match request.send(self.body.to_string()) {
                Err(ureq::Error::Io(e)) if e.kind() == io::ErrorKind::ConnectionRefused => {}
                answered => break answered.map_err(io::Error::other)?,
            }
            if let Some(status) = server.try_wait()? {
                let cause = format!("the service ended before it listened ({status})");
                return Err(io::Error::other(cause));
            }
            thread::sleep(BETWEEN_TRIES);
        };
        let mut body = String::new();
        response.body_mut().as_reader().take(MAX_RESPONSE_BYTES).read_to_string(&mut body)?;
        self.reply_in(&body)
    }

    /// From one JSON value, server-sent events or JSON Lines.
    fn reply_in(&self, body: &str) -> io::Result<String> {
        let events: Vec<&str> = body
            .lines()
            .filter_map(|line| line.strip_prefix("data:"))
            .map(|data| data.strip_prefix(' ').unwrap_or(data))
            .collect();
        let Some(pointer) = &self.reply else {
            let is_stream = body.starts_with("data:") || body.starts_with("event:");
            return Ok(if is_stream { events.concat() } else { body.to_owned() });
        };
        let text_of = |json: &str| {
            Some(serde_json::from_str::<Value>(json).ok()?.pointer(pointer)?.as_str()?.to_owned())
        };
        let pieces = || events.iter().copied().chain(body.lines()).filter_map(text_of);
        let reply = text_of(body).or_else(|| pieces().reduce(|text, piece| text + &piece));
        reply.ok_or_else(|| {
            io::Error::other(format!("the service's response has no text at {pointer}"))
        })
    }
}

fn filled(value: &Value, fill: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => fill(text).into(),
        Value::Array(items) => items.iter().map(|item| filled(item, fill)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (key, filled(field, fill))).collect()
        }
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streamed_reply_is_put_together() {
        for (pointer, body) in [
            (Some("/t"), "{\n\"t\": \"Hi there\"\n}"),
            (
                Some("/t"),
                "data: {\"t\":\"Hi t\"}\r\n\r\ndata: {\"t\":\"here\"}\n\ndata: [DONE]\n\n",
            ),
            (Some("/t"), "{\"t\":\"Hi t\"}\n{\"t\":\"here\"}\n{\"done\":true}\n"),
            (None, "event: token\ndata: Hi\n\ndata:  there\n\n"),
        ] {
            let service =
                Service { url: String::new(), body: Value::Null, reply: pointer.map(Into::into) };
            assert_eq!(service.reply_in(body).unwrap(), "Hi there", "{body}");
        }
    }
}
