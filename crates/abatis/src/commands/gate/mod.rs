mod check;
mod init;
mod lines;
mod replay;
mod serve;
pub mod setup;
mod validate;

use abatis_core::Result;
use clap::Subcommand;

use crate::output::Status;

#[derive(Subcommand)]
pub enum Command {
    /// Decide tool calls by where their values came from
    #[command(subcommand, after_help = "Example:\n  abatis gate check 'cat .env'")]
    Gate(Gate),
}

#[derive(Subcommand)]
pub enum Gate {
    /// Draft a policy from a tool catalog
    #[command(after_help = "Example:\n  abatis gate init --tools tools.json --out abatis.yaml")]
    Init(init::Args),
    /// Check that a policy is well formed
    #[command(after_help = "Example:\n  abatis gate validate abatis.yaml --tools tools.json")]
    Validate(validate::Args),
    /// Explain what the hook would say to a call, without running it
    Check(check::Args),
    /// Decide every call in recorded traces
    #[command(after_help = "Example:\n  abatis gate replay --tools tools.json traces.jsonl")]
    Replay(replay::Args),
    /// Answer an agent's events over standard input and output, one JSON object a line
    #[command(after_help = "Example:\n  abatis gate serve --tools tools.json < events.jsonl")]
    Serve(serve::Args),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let Self::Gate(command) = self;
        match command {
            Gate::Init(args) => init::run(args),
            Gate::Validate(args) => validate::run(args),
            Gate::Check(args) => check::run(args),
            Gate::Replay(args) => replay::run(args),
            Gate::Serve(args) => serve::run(args),
        }
    }
}
