//! First steps in a project: bare `abatis`, `init` and `completions`.

mod found;
mod init;

use std::path::{Path, PathBuf};

use abatis_core::Result;
use abatis_report::escape;
use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;

use self::found::{Found, Step};
use crate::output::{self, Status};

#[derive(Subcommand)]
pub enum Command {
    /// Write a commented abatis.yaml, with what was found in the project
    #[command(after_help = "Example:\n  abatis init")]
    Init {
        /// The project
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Print the completion script for a shell
    #[command(
        after_help = "Example:\n  abatis completions bash > ~/.local/share/bash-completion/completions/abatis"
    )]
    Completions { shell: Shell },
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Init { dir } => init::write(&dir)?,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Cli::command(), "abatis", &mut script);
                output::print(&String::from_utf8_lossy(&script))?;
            }
        }
        Ok(Status::Passed)
    }
}

/// What the working folder holds, and what to run on it.
pub fn overview() -> Result<Status> {
    let found = Found::in_folder(Path::new("."))?;
    let (facts, steps) = (found.facts(), found.steps());
    let heading = match facts[..] {
        [] if found.gap.is_some() => "Nothing was found, but not everything was searched.",
        [] => "No prompt, agent or agent configuration was found here.",
        _ => "Found here:",
    };
    let facts: String = facts
        .iter()
        .chain(&found.gap)
        .map(|fact| format!("  {}\n", escape::line(fact, 110)))
        .collect();
    let width = steps.iter().map(|step| step.command.len()).max().unwrap_or(0);
    let line = |Step { command, purpose }: &Step| format!("  {command:width$}  # {purpose}\n");
    let steps: String = steps.iter().map(line).collect();
    output::print(&format!("{heading}\n{facts}\nRun:\n{steps}"))?;
    Ok(Status::Passed)
}
