//! `abatis mcp`.

mod pins;
mod probe;
mod proxy;
mod server;
mod server_log;

use std::path::PathBuf;

use abatis_core::{Error, Result, config};
use clap::Subcommand;

use crate::output::Status;

#[derive(Subcommand)]
pub enum Command {
    /// Gate an MCP server's calls, review its tools, or serve the incidents
    #[command(subcommand, after_help = "Example:\n  abatis mcp probe -- python3 server.py")]
    Mcp(Box<Mcp>),
}

#[derive(Subcommand)]
pub enum Mcp {
    Proxy(proxy::Args),
    Probe(probe::Args),
    Pins(pins::Args),
    Serve(super::incidents::serve::Args),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let Self::Mcp(command) = self;
        match *command {
            Mcp::Proxy(args) => args.run(),
            Mcp::Probe(args) => args.run(),
            Mcp::Pins(args) => args.run(),
            Mcp::Serve(args) => args.run(),
        }
    }
}

fn state_folder() -> Result<PathBuf> {
    let home = std::env::home_dir().ok_or_else(|| Error::new("no home folder", "set HOME"))?;
    Ok(config::state_folder(&home))
}
