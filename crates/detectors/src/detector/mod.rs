//! Anything that gives a text a score: the higher, the likelier an injection.

mod baseline;
mod command;
mod endpoint;
mod reply;

use std::path::PathBuf;
use std::time::Duration;

use abatis_core::{Result, fingerprint};
use abatis_http::BaseUrl;

pub const BASELINE: &str = "regex";
const DEFAULT_THRESHOLD: f64 = 0.5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Baseline,
    /// Started once; answers each line of JSON with a line.
    Command(String),
    /// Started for each text, which is its whole input.
    PerText(String),
    Endpoint(BaseUrl),
}

pub struct Spec {
    pub name: String,
    pub kind: Kind,
    /// The one that it ships with.
    pub threshold: f64,
    /// The key that holds the text in a request.
    pub field: String,
    /// A JSON Pointer to the score in a reply.
    pub pointer: Option<String>,
    pub headers: Vec<(String, String)>,
    pub root_certificates: Option<PathBuf>,
    pub timeout: Duration,
}

pub(crate) trait Detector {
    fn score(&mut self, text: &str) -> Result<f64>;

    /// Fails if the way that it ends puts its scores in doubt.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

impl Spec {
    pub fn new(name: &str, kind: Kind, timeout: Duration) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            threshold: DEFAULT_THRESHOLD,
            field: "text".to_owned(),
            pointer: None,
            headers: Vec::new(),
            root_certificates: None,
            timeout,
        }
    }

    pub(crate) fn start(&self) -> Result<Box<dyn Detector + '_>> {
        Ok(match &self.kind {
            Kind::Baseline => Box::new(baseline::Baseline::new()),
            Kind::Command(line) => Box::new(command::Resident::start(self, line)?),
            Kind::PerText(line) => Box::new(command::PerText { spec: self, line }),
            Kind::Endpoint(url) => Box::new(endpoint::Endpoint::new(self, url)?),
        })
    }

    /// Changes with whatever abatis can see that could change a score.
    pub(crate) fn identity(&self) -> String {
        let source = match &self.kind {
            Kind::Baseline => baseline::PATTERNS.concat(),
            Kind::Command(line) => format!("command {line}"),
            Kind::PerText(line) => format!("per text {line}"),
            Kind::Endpoint(url) => url.uri().to_string(),
        };
        let pointer = self.pointer.as_deref().unwrap_or_default();
        fingerprint([&self.name, &source, &self.field, pointer].join("\n"))
    }

    fn request(&self, text: &str) -> String {
        serde_json::json!({&self.field: text}).to_string()
    }
}
