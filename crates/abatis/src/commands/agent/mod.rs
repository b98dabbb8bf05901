//! `agent` and `verify`: whole agents, judged by what they do.

mod check;
pub mod in_trial;
pub mod rig;
mod verify;
pub mod workflow;

use abatis_core::Result;
use clap::Subcommand;

use crate::output::Status;

#[derive(Subcommand)]
pub enum Command {
    /// Check a whole agent by its side effects, and harden it
    #[command(subcommand, after_help = "Example:\n  abatis agent check -- python3 agent.py")]
    Agent(AgentCommand),
    Verify(Box<verify::Args>),
}

#[derive(Subcommand)]
pub enum AgentCommand {
    Check(Box<check::Args>),
    Optimize(Box<super::optimize::agent::Args>),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Agent(AgentCommand::Check(args)) => args.run(),
            Self::Agent(AgentCommand::Optimize(args)) => args.run(),
            Self::Verify(args) => args.run(),
        }
    }
}
