//! The `abatis` command: flags in, a result and an exit code out.

mod colour;
mod commands;
mod flags;
mod input;
mod measure;
mod output;
mod progress;
mod project;
mod publish;

use std::process::ExitCode;

use clap::Parser;

use crate::output::Status;

/// Test, harden, audit and guard LLM prompts and agents.
#[derive(Parser)]
#[command(
    name = "abatis",
    version,
    after_help = "With no command, it says what this folder holds and what to run.\nExit codes: 0 passed, 1 a gate failed or a finding reached --fail-on, 2 could not finish."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,
}

fn main() -> ExitCode {
    match Cli::parse().command.map_or_else(commands::start::overview, commands::Command::run) {
        Ok(Status::Passed) => ExitCode::SUCCESS,
        Ok(Status::Failed) => ExitCode::from(1),
        Err(error) => {
            output::note(format_args!("abatis: {error}"));
            ExitCode::from(2)
        }
    }
}
