//! `abatis mcp proxy`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use abatis_core::{Error, Result, text};
use abatis_guard::{ledger, store};
use abatis_mcp::history::{Group, SharedHistory};
use abatis_mcp::pins::Pins;
use abatis_mcp::proxy::{Effect, Proxy};
use abatis_report::escape;
use serde_json::{Value, json};

use super::server::ServerFlags;
use super::state_folder;
use crate::commands::gate::setup::Setup;
use crate::output::{Status, note, print};

const LOG_VERSION: u32 = 1;
const LOGGED_CHARS_OF_A_RESULT: usize = 256 << 10;

/// Stand between an MCP client and a server, and gate tool calls by where their values came from
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  abatis mcp proxy -- npx -y @modelcontextprotocol/server-filesystem@2026.8.31 ./docs"
)]
pub struct Args {
    /// Share one history among all proxies given this name [default: those that one client started]
    #[arg(long, value_name = "NAME")]
    history: Option<String>,
    /// What the user asked for; it vouches for the values in it
    #[arg(long, value_name = "TEXT")]
    user_text: Option<String>,
    /// Append the audit log to this file [default: one in ~/.local/state/abatis/mcp/logs]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    server: ServerFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (gate, server, state) = (self.setup.gate()?, self.server.server()?, state_folder()?);
        let siblings = Group::Siblings { parent: std::os::unix::process::parent_id() };
        let group = self.history.map_or(siblings, Group::Named);
        let claude_session = std::env::var("CLAUDE_CODE_SESSION_ID").ok();
        let history = SharedHistory::join(&state, &group, claude_session.as_deref())?;
        let path = self.log.unwrap_or_else(|| default_log(&state.join("mcp/logs"), &history));
        let log = open_log(&path).map_err(|e| Error::io(&path, &e))?;

        let pins = Pins::of(&state, &self.server.identity());
        let mut proxy = Proxy::new(gate, history, pins, self.server.name())?;
        if let Some(text) = &self.user_text {
            proxy.hear(text)?;
        }
        proxy.run(server, io::stdin(), |effect| match effect {
            Effect::ToClient(line) => print(&(line + "\n")),
            Effect::Log(line) => append(&log, &line).map_err(|e| Error::io(&path, &e)),
            Effect::Note(text) => {
                note(format_args!("abatis: {}", escape::line(&text, 500)));
                Ok(())
            }
            Effect::ToServer(_) => Ok(()),
        })?;
        Ok(Status::Passed)
    }
}

/// Old logs are removed on the way.
fn default_log(folder: &Path, history: &SharedHistory) -> PathBuf {
    ledger::expire_folder(folder, u64::MAX);
    folder.join(format!("{}.jsonl", history.id()))
}

fn open_log(path: &Path) -> io::Result<File> {
    let log = store::open(path)?;
    if log.metadata()?.len() == 0 {
        append(&log, &json!({"type": "header", "version": LOG_VERSION}))?;
    }
    Ok(log)
}

/// One write a line, so that proxies which share the file never split each other's lines.
fn append(mut log: &File, line: &Value) -> io::Result<()> {
    let mut line = escape::masked(line);
    if let Some(Value::String(result)) = line.get_mut("text")
        && result.len() > LOGGED_CHARS_OF_A_RESULT
    {
        *result = text::shorten(result, LOGGED_CHARS_OF_A_RESULT);
    }
    let mut bytes = serde_json::to_vec(&line)?;
    bytes.push(b'\n');
    log.write_all(&bytes)
}
