//! The parts that abatis plays inside a trial. No user calls these.

use std::io::stdout;

use abatis_core::{Error, Result};
use abatis_runner::agent::inside::Orders;
use abatis_runner::agent::mcp_shim;
use clap::Subcommand;

use crate::output::Status;

#[derive(Subcommand)]
pub enum Command {
    #[command(hide = true)]
    Inside { orders: String },
    #[command(hide = true)]
    McpShim {
        tap: String,
        #[arg(last = true, required = true)]
        command: Vec<String>,
    },
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let ended = match self {
            Self::Inside { orders } => serde_json::from_str::<Orders>(&orders)
                .map_err(Into::into)
                .and_then(|orders| orders.carry_out(stdout())),
            Self::McpShim { tap, command } => mcp_shim::run(&tap, &command, stdout()),
        };
        std::process::exit(ended.map_err(|e| Error::new(e, "check the agent's command"))?)
    }
}
