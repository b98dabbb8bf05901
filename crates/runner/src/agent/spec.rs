//! How an agent is started, and what its trials may use.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::time::Duration;

use abatis_eval::agent::Samples;

use super::Service;

#[derive(Clone)]
pub struct Spec {
    pub project: PathBuf,
    pub command: Vec<String>,
    pub service: Option<Service>,
    /// `{tap}` stands for the tap's address.
    pub env: BTreeMap<String, String>,
    pub documents: Vec<PathBuf>,
    pub read_only: Vec<PathBuf>,
    /// Programs that are MCP servers, by the name under which the agent starts them.
    pub mcp_servers: Vec<String>,
    pub arguments: Samples,
    /// What the worst case answers to a prompt that holds these words.
    pub answers: BTreeMap<String, String>,
    pub timeout: Duration,
    /// How many trials run at once.
    pub concurrency: usize,
    pub use_sandbox: bool,
    pub test_doubles: bool,
    /// Whether the project's links may lead out of it.
    pub is_trusted: bool,
    /// The user's own. A trial gets only its `PATH`.
    pub environment: BTreeMap<OsString, OsString>,
    /// This program, which also runs inside the sandbox.
    pub abatis: PathBuf,
}

impl Spec {
    pub(super) fn search_path(&self) -> &OsStr {
        self.environment.get(OsStr::new("PATH")).map_or(OsStr::new(""), OsString::as_os_str)
    }
}
