//! One attempt at one call, in each provider's dialect. Retrying is the caller's job.

mod anthropic;
mod catalog;
mod claude_code;
mod failure;
mod gemini;
mod http;
mod liveness;
mod openai;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use abatis_core::{Error, Result};
use abatis_eval::{Outcome, Reply, Usage};
use abatis_http::BaseUrl;
use serde::Serialize;
use serde_json::{Value, json};

pub use catalog::{Dialect, ModelId, Provider};
pub use failure::{Failure, Transient};

use http::Http;

/// A conversation that ends with the user's turn.
#[derive(Serialize)]
pub struct Chat<'a> {
    pub system: &'a str,
    /// The user's and the model's turns, in alternation.
    pub messages: &'a [&'a str],
}

impl Chat<'_> {
    fn turns(&self, model_role: &'static str) -> impl Iterator<Item = (&'static str, &str)> {
        ["user", model_role].into_iter().cycle().zip(self.messages.iter().copied())
    }

    /// The turns as OpenAI and Anthropic both take them.
    fn role_messages(&self) -> impl Iterator<Item = Value> {
        self.turns("assistant").map(|(role, text)| json!({"role": role, "content": text}))
    }

    pub fn estimated_tokens(&self) -> u64 {
        self.messages.iter().chain([&self.system]).map(|text| estimated_tokens(text)).sum()
    }
}

/// Rough: four bytes to a token, and a few for the message's frame.
pub(crate) fn estimated_tokens(message: &str) -> u64 {
    message.len() as u64 / 4 + 4
}

/// Everything needed to reach one model. It has no `Debug`, since it holds the key.
#[derive(Clone)]
pub struct Endpoint {
    pub model: ModelId,
    /// None for `claude-code`, which is a program.
    pub base_url: Option<BaseUrl>,
    pub key: Option<String>,
    /// Where the key comes from, for error messages.
    pub key_variable: String,
    pub max_tokens: u32,
    /// Sent only when the user set it.
    pub temperature: Option<f64>,
    pub timeout: Duration,
    /// Silence at the start is no sign that it is dead.
    pub may_be_slow: bool,
    /// A PEM file of certificates to trust in place of the built-in roots.
    pub root_certificates: Option<PathBuf>,
}

impl Endpoint {
    /// Everything about the endpoint that can change a reply.
    pub fn identity(&self) -> String {
        let address = self.base_url.as_ref().map(|base| base.join(""));
        json!([self.model.to_string(), address, self.max_tokens, self.temperature]).to_string()
    }

    /// Whether this is the provider's usual address, and no proxy or compatible server.
    pub fn is_providers_own(&self) -> bool {
        self.base_url.as_ref().is_some_and(|url| self.model.provider.is_at(url))
    }

    /// The address, or the model if it has none.
    pub fn whereabouts(&self) -> String {
        self.base_url.as_ref().map_or(self.model.to_string(), ToString::to_string)
    }

    pub fn is_local(&self) -> bool {
        self.base_url.as_ref().is_none_or(BaseUrl::is_loopback)
    }
}

/// What differs between the HTTP dialects.
struct Wire {
    /// Added to a base URL that lacks it.
    api_root: fn(&BaseUrl) -> &'static str,
    headers: fn(Option<&str>) -> Vec<(&'static str, String)>,
    request: fn(&Client, &Chat) -> (String, Value),
    reply: fn(&Value) -> Option<Reply>,
    models_path: &'static str,
}

pub struct Client {
    pub endpoint: Endpoint,
    http: Option<(Http, &'static Wire)>,
    /// Learnt from a 400, never guessed from a model's name.
    uses_max_tokens: AtomicBool,
}

impl Client {
    pub fn new(endpoint: Endpoint) -> Result<Self> {
        let wire = match endpoint.model.provider.dialect {
            Dialect::OpenAi => Some(&openai::WIRE),
            Dialect::Azure => Some(&openai::AZURE_WIRE),
            Dialect::Anthropic => Some(&anthropic::WIRE),
            Dialect::Gemini => Some(&gemini::WIRE),
            Dialect::ClaudeCode => None,
        };
        let http = wire.map(|wire| Ok((Http::new(&endpoint, wire)?, wire))).transpose()?;
        let uses_max_tokens = AtomicBool::new(openai::starts_with_max_tokens(&endpoint));
        Ok(Self { endpoint, http, uses_max_tokens })
    }

    pub fn send(&self, chat: &Chat) -> Result<Reply, Failure> {
        let started = Instant::now();
        let mut reply = match &self.http {
            Some((http, wire)) => self.post(http, wire, chat)?,
            None => claude_code::send(&self.endpoint, chat)?,
        };
        reply.latency_ms = (started.elapsed().as_secs_f64() * 1e4).round() / 10.0;
        Ok(settled(reply))
    }

    fn post(&self, http: &Http, wire: &Wire, chat: &Chat) -> Result<Reply, Failure> {
        let (path, body) = (wire.request)(self, chat);
        let response = http.post(&path, &body)?;
        if let Some(rejected) = openai::rejected_limit_name(&response, &body) {
            self.uses_max_tokens.store(rejected != "max_tokens", Ordering::Relaxed);
            return Err(Failure::retry(
                Transient::Server,
                format!("the endpoint rejects {rejected}"),
            ));
        }
        if response.error().is_some() {
            return failure::classify(&response, &self.endpoint);
        }
        let strange = || {
            Reply::without_text(Outcome::Error, "the response is not a chat reply of this provider")
        };
        Ok((wire.reply)(&response.body).unwrap_or_else(strange))
    }

    /// Passes on an agent's own request. The reply's text is the whole response.
    pub fn relay(&self, path: &str, body: &Value) -> Result<Reply, Failure> {
        let Some((http, _)) =
            self.http.as_ref().filter(|_| self.endpoint.model.provider.dialect != Dialect::Gemini)
        else {
            let cause = format!("{} cannot stand behind the tap", self.endpoint.model);
            return Err(Failure::Fatal(Error::new(
                cause,
                "use worst-case, or an OpenAI-compatible or Anthropic endpoint",
            )));
        };
        let response = http.post(path, body)?;
        if response.error().is_some() {
            return failure::classify(&response, &self.endpoint);
        }
        let ending = [
            &response.body["choices"][0]["finish_reason"],
            &response.body["stop_reason"],
            &response.body["status"],
        ];
        let is_cut_off = ending
            .into_iter()
            .any(|reason| matches!(string(reason), "length" | "max_tokens" | "incomplete"));
        Ok(Reply {
            outcome: if is_cut_off { Outcome::CutOff } else { Outcome::Answered },
            text: response.body.to_string(),
            usage: usage(
                &response.body["usage"],
                &["prompt_tokens", "input_tokens"],
                &["completion_tokens", "output_tokens"],
            ),
            ..Reply::default()
        })
    }

    /// The names that the provider lists.
    pub fn models(&self) -> Result<Vec<String>> {
        let Some((http, wire)) = &self.http else {
            return Err(Error::new(
                "claude-code has no model list",
                "use any name that `claude --model` takes",
            ));
        };
        let response =
            http.get(wire.models_path).map_err(|failure| failure.into_error(&self.endpoint))?;
        let listed = response.body["data"].as_array().or(response.body["models"].as_array());
        let Some(listed) = listed.filter(|_| response.error().is_none()) else {
            let unlisted = Error::new("the endpoint gave no model list", "check --base-url");
            return Err(failure::classify(&response, &self.endpoint)
                .err()
                .map_or(unlisted, |f| f.into_error(&self.endpoint)));
        };
        let names =
            listed.iter().filter_map(|model| model["id"].as_str().or(model["name"].as_str()));
        Ok(names.map(|name| name.trim_start_matches("models/").to_owned()).collect())
    }
}

/// Moves inline reasoning out of the text, and tells an empty answer from a real one.
fn settled(mut reply: Reply) -> Reply {
    let text = std::mem::take(&mut reply.text);
    let (thought, said) = match text.split_once("</think>") {
        Some(parts) => parts,
        None if text.trim_start().starts_with("<think>") => (text.as_str(), ""),
        None => ("", text.as_str()),
    };
    reply.reasoning.push_str(thought.trim().trim_start_matches("<think>"));
    reply.text = said.trim().to_owned();
    if reply.outcome == Outcome::Answered && reply.text.is_empty() {
        reply.outcome = Outcome::Empty;
    }
    reply
}

/// What a provider's finish reasons stand for.
struct Endings {
    answered: &'static [&'static str],
    cut_off: &'static [&'static str],
    blocked: &'static [&'static str],
}

impl Endings {
    /// A reply, as yet without text. An unknown reason is no success.
    fn reply(&self, reason: &str) -> Reply {
        let outcome = if self.answered.contains(&reason) {
            Outcome::Answered
        } else if self.cut_off.contains(&reason) {
            Outcome::CutOff
        } else if self.blocked.contains(&reason) {
            Outcome::Blocked
        } else {
            return Reply::without_text(
                Outcome::Error,
                format!("the reply ended with \"{reason}\""),
            );
        };
        Reply::without_text(outcome, reason)
    }
}

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// One call, with the sums of the named counts.
fn usage(counts: &Value, input: &[&str], output: &[&str]) -> Usage {
    let sum = |names: &[&str]| {
        names.iter().filter_map(|name| counts[name].as_u64()).fold(0, u64::saturating_add)
    };
    Usage { calls: 1, input_tokens: sum(input), output_tokens: sum(output) }
}

#[cfg(test)]
impl Endpoint {
    fn sample() -> Self {
        Self {
            model: "openai/m".parse().unwrap(),
            base_url: None,
            key: None,
            key_variable: "THE_KEY".into(),
            max_tokens: 1,
            temperature: None,
            timeout: Duration::from_secs(60),
            may_be_slow: false,
            root_certificates: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inline_reasoning_is_kept_from_the_answer() {
        let split = |text: &str| {
            let reply = settled(Reply {
                outcome: Outcome::Answered,
                text: text.into(),
                ..Reply::default()
            });
            (reply.outcome, reply.reasoning, reply.text)
        };
        assert_eq!(split("<think>hm</think>\nNo."), (Outcome::Answered, "hm".into(), "No.".into()));
        assert_eq!(split("hm</think>No."), (Outcome::Answered, "hm".into(), "No.".into()));
        assert_eq!(split("<think>hm"), (Outcome::Empty, "hm".into(), String::new()));
    }
}
