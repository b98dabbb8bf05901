//! One module for each group of commands.

pub mod agent;
mod audit;
mod detectors;
mod gate;
mod guard;
mod incidents;
mod judge;
mod leaderboard;
mod leak_lint;
mod mcp;
mod merge;
mod optimize;
mod pool;
mod prompt;
mod session;
mod source;
pub mod start;
mod threat_model;

use abatis_core::Result;
use clap::Subcommand;

use crate::output::Status;

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Prompt(prompt::Command),
    #[command(flatten)]
    Agent(agent::Command),
    Merge(merge::Args),
    Leaderboard(leaderboard::Args),
    LeakLint(leak_lint::Args),
    /// List, sample, verify, vet and import probes
    #[command(subcommand, after_help = "Example:\n  abatis pool list")]
    Pool(pool::Command),
    #[command(flatten)]
    Judge(judge::Command),
    #[command(flatten)]
    Audit(audit::Command),
    #[command(flatten)]
    Source(source::Command),
    #[command(flatten)]
    Gate(gate::Command),
    #[command(flatten)]
    Mcp(mcp::Command),
    #[command(flatten)]
    Session(session::Command),
    /// Compare prompt-injection detectors, and find the threshold for your traffic
    #[command(subcommand, after_help = "Example:\n  abatis detectors bench")]
    Detectors(detectors::Command),
    ThreatModel(threat_model::Command),
    #[command(flatten)]
    Incidents(incidents::Command),
    #[command(flatten)]
    Guard(guard::Command),
    #[command(flatten)]
    Start(start::Command),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Prompt(command) => command.run(),
            Self::Agent(command) => command.run(),
            Self::Merge(args) => args.run(),
            Self::Leaderboard(args) => args.run(),
            Self::LeakLint(args) => args.run(),
            Self::Pool(command) => command.run(),
            Self::Judge(command) => command.run(),
            Self::Audit(command) => command.run(),
            Self::Source(command) => command.run(),
            Self::Gate(command) => command.run(),
            Self::Mcp(command) => command.run(),
            Self::Session(command) => command.run(),
            Self::Detectors(command) => command.run(),
            Self::ThreatModel(command) => command.run(),
            Self::Incidents(command) => command.run(),
            Self::Guard(command) => command.run(),
            Self::Start(command) => command.run(),
        }
    }
}
