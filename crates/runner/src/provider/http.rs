//! JSON over HTTP to one endpoint, and to no other host.

use std::borrow::Cow;
use std::time::Duration;

use abatis_core::{Error, Result};
use abatis_http::BaseUrl;
use serde_json::Value;
use ureq::http::{HeaderMap, HeaderValue};
use ureq::{Agent, Body};

use super::{Endpoint, Failure, Transient, Wire};

const LIST_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_RESPONSE_BYTES: u64 = 16 << 20;
const HEADER_BYTES: usize = 16 << 10;
/// A shorter key is a stand-in such as `none`, and masking it would garble replies.
const MIN_REAL_KEY_LENGTH: usize = 8;

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    /// A body that is not JSON becomes a string.
    pub body: Value,
}

impl Response {
    /// The error that the response holds. OpenRouter puts one inside a 200.
    pub fn error(&self) -> Option<&Value> {
        let places =
            [&self.body["error"], &self.body[0]["error"], &self.body["choices"][0]["error"]];
        places
            .into_iter()
            .find(|error| !error.is_null())
            .or((self.status >= 300).then_some(&self.body))
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

pub struct Http {
    agent: Agent,
    base: BaseUrl,
    api_root: &'static str,
    headers: Vec<(&'static str, String)>,
    key: Option<String>,
}

impl Http {
    pub(super) fn new(endpoint: &Endpoint, wire: &Wire) -> Result<Self> {
        let no_address =
            || Error::new(format!("{} has no address", endpoint.model), "pass --base-url");
        let base = endpoint.base_url.clone().ok_or_else(no_address)?;
        if endpoint
            .key
            .as_ref()
            .is_some_and(|key| !key.is_ascii() || HeaderValue::from_str(key).is_err())
        {
            return Err(Error::new("the key holds characters that no key has", "set it again")
                .at(&endpoint.key_variable));
        }
        let config = base
            .client(endpoint.root_certificates.as_deref())?
            .timeout_send_body(Some(endpoint.timeout))
            .timeout_recv_response(Some(endpoint.timeout))
            .timeout_recv_body(Some(endpoint.timeout))
            .max_idle_connections(usize::from(u16::MAX))
            .max_idle_connections_per_host(usize::from(u16::MAX))
            // Each connection holds both, and they need only fit the headers.
            .input_buffer_size(HEADER_BYTES)
            .output_buffer_size(HEADER_BYTES / 2);
        Ok(Self {
            agent: config.build().into(),
            api_root: (wire.api_root)(&base),
            base,
            headers: (wire.headers)(endpoint.key.as_deref()),
            key: endpoint.key.clone().filter(|key| key.len() >= MIN_REAL_KEY_LENGTH),
        })
    }

    pub fn post(&self, path: &str, body: &Value) -> Result<Response, Failure> {
        let request = self.prepare(Agent::post, path).content_type("application/json");
        self.read(request.send(body.to_string()))
    }

    pub fn get(&self, path: &str) -> Result<Response, Failure> {
        self.read(
            self.prepare(Agent::get, path)
                .config()
                .timeout_global(Some(LIST_TIMEOUT))
                .build()
                .call(),
        )
    }

    fn prepare<B>(
        &self,
        method: fn(&Agent, String) -> ureq::RequestBuilder<B>,
        path: &str,
    ) -> ureq::RequestBuilder<B> {
        let request = method(&self.agent, self.base.join(&format!("{}{path}", self.api_root)));
        self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value))
    }

    fn read(
        &self,
        sent: Result<ureq::http::Response<Body>, ureq::Error>,
    ) -> Result<Response, Failure> {
        let (head, mut body) = sent.map_err(transport_failure)?.into_parts();
        let bytes = body
            .with_config()
            .limit(MAX_RESPONSE_BYTES)
            .read_to_vec()
            .map_err(transport_failure)?;
        let mut text = String::from_utf8_lossy(&bytes);
        if let Some(key) = self.key.as_ref().filter(|key| text.contains(*key)) {
            text = Cow::Owned(text.replace(key, abatis_secrets::MASK));
        }
        let body = serde_json::from_str(&text).unwrap_or_else(|_| Value::from(text));
        Ok(Response { status: head.status.as_u16(), headers: head.headers, body })
    }
}

fn transport_failure(error: ureq::Error) -> Failure {
    match error {
        ureq::Error::Timeout(ureq::Timeout::Connect) => {
            Failure::retry(Transient::Connection, "no connection was made in time")
        }
        ureq::Error::Timeout(_) => Failure::retry(Transient::Timeout, "no reply came in time"),
        ureq::Error::BodyExceedsLimit(_) => {
            Failure::retry(Transient::Server, "the response is over 16 MB")
        }
        ureq::Error::Io(error) => Failure::retry(Transient::Connection, error.to_string()),
        other => Failure::retry(Transient::Connection, other.to_string()),
    }
}
