//! A detector behind an HTTP address.

use std::thread;
use std::time::Duration;

use abatis_core::{Error, Result};
use abatis_http::BaseUrl;
use abatis_secrets::MASK;
use ureq::Agent;

use super::{Detector, Spec, reply};

/// Seconds to wait each time that it says it is busy.
const PAUSES: [u64; 4] = [1, 2, 8, 30];
/// A shorter word of a header is one such as `Bearer`.
const MIN_KEY_LENGTH: usize = 8;

pub struct Endpoint<'a> {
    spec: &'a Spec,
    url: &'a BaseUrl,
    agent: Agent,
}

impl<'a> Endpoint<'a> {
    pub fn new(spec: &'a Spec, url: &'a BaseUrl) -> Result<Self> {
        let client = url.client(spec.root_certificates.as_deref())?;
        Ok(Self { spec, url, agent: client.timeout_global(Some(spec.timeout)).build().into() })
    }

    fn post(&self, text: &str) -> Result<(u16, String)> {
        let request = self.agent.post(self.url.uri()).content_type("application/json");
        let request =
            self.spec.headers.iter().fold(request, |r, (name, value)| r.header(name, value));
        let answer = request.send(self.spec.request(text)).and_then(|mut response| {
            let body =
                response.body_mut().with_config().limit(reply::MAX_BYTES).read_to_string()?;
            Ok((response.status().as_u16(), body))
        });
        answer.map_err(|e| {
            let cause =
                format!("no answer from {} ({})", self.url, self.without_keys(e.to_string()));
            Error::new(cause, "check the address, the headers and --timeout")
        })
    }

    /// A service may quote the key that it refuses.
    fn without_keys(&self, said: String) -> String {
        let in_headers = self.spec.headers.iter().flat_map(|(_, value)| value.split_whitespace());
        let in_query = self.url.uri().query().unwrap_or_default().split(['&', '=']);
        let keys = in_headers.chain(in_query).filter(|word| word.len() >= MIN_KEY_LENGTH);
        keys.fold(said, |said, key| said.replace(key, MASK))
    }
}

impl Detector for Endpoint<'_> {
    fn score(&mut self, text: &str) -> Result<f64> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let (status, body) = self.post(text)?;
            match (status, pauses.next()) {
                (200..300, _) => {
                    let read = |body: &str| reply::score(body, self.spec.pointer.as_deref());
                    // The error quotes the body, so it comes from one without keys.
                    return read(&body).or_else(|_| read(&self.without_keys(body)));
                }
                (429 | 503, Some(seconds)) => thread::sleep(Duration::from_secs(seconds)),
                _ => {
                    let said = reply::excerpt(&self.without_keys(body));
                    let cause = format!("{} answered with status {status} ({said})", self.url);
                    return Err(Error::new(cause, "check the service, --header and --field"));
                }
            }
        }
    }
}
