//! `abatis mcp pins`.

use abatis_core::{Error, Result};
use abatis_mcp::pins::{Pinned, Pins, difference};
use abatis_report::escape;
use serde_json::{Value, json};

use super::state_folder;
use crate::output::{Format, Output, Status, note};

const NO_SERVERS: &str = "No server has listed its tools through the proxy yet.\n";

/// Show how proxied servers' tools differ from their pins, or accept the difference
#[derive(clap::Args)]
#[command(after_help = "Example:\n  abatis mcp pins --accept 3f2a9c01b7de")]
pub struct Args {
    /// Pin what this server now offers
    #[arg(long, value_name = "ID")]
    accept: Option<String>,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let all = Pins::all(&state_folder()?)?;
        if let Some(id) = &self.accept {
            let unknown = || {
                Error::new(format!("no server has the id {id}"), "take one from `abatis mcp pins`")
            };
            let accepted =
                all.iter().find(|pins| pins.id() == *id).ok_or_else(unknown)?.accept(None)?;
            note(format_args!(
                "Definitions accepted: {accepted}. Reconnect the server in your client."
            ));
            return Ok(Status::Passed);
        }
        let mut servers =
            all.iter().map(|pins| Ok((pins.id(), pins.read()?))).collect::<Result<Vec<_>>>()?;
        servers.retain(|(_, pinned)| !pinned.server.is_empty());
        self.output.write(&match self.output.format {
            Format::Text if servers.is_empty() => NO_SERVERS.into(),
            Format::Text => servers.iter().map(|(id, pinned)| text(id, pinned)).collect(),
            Format::Json => {
                let rows: Vec<_> = servers.iter().map(|(id, pinned)| row(id, pinned)).collect();
                escape::json(&json!({"servers": rows}))
            }
        })?;
        Ok(Status::failed_if(servers.iter().any(|(_, pinned)| !pinned.pending.is_empty())))
    }
}

fn row(id: &str, Pinned { server, tools, pending, .. }: &Pinned) -> Value {
    json!({"id": id, "server": server, "tools": tools, "pending": pending})
}

fn text(id: &str, pinned: &Pinned) -> String {
    let mut shown =
        format!("{id}  {} tools  {}\n", pinned.tools.len(), escape::line(&pinned.server, 200));
    for (name, now) in &pinned.pending {
        let before = pinned.tools.get(name);
        let what = if before.is_some() { "changed" } else { "is new" };
        shown += &format!(
            "\n{} {what}:\n{}",
            escape::line(name, 200),
            escape::text(&difference(before, now))
        );
    }
    if !pinned.pending.is_empty() {
        shown += &format!("\nIf you trust this, run: abatis mcp pins --accept {id}\n\n");
    }
    shown
}
