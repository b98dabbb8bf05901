//! `prompt`, and the runner and model list behind it.

mod check;
mod find;
mod models;

use abatis_core::Result;
use clap::Subcommand;

use crate::output::Status;

#[derive(Subcommand)]
pub enum Command {
    /// Find a system prompt, check how it stands up to attack, and harden it
    #[command(
        subcommand,
        after_help = "Example:\n  abatis prompt check prompt.txt --model openai/gpt-5-mini"
    )]
    Prompt(PromptCommand),
    /// Send probes to a model and print every graded trial
    #[command(
        after_help = "Example:\n  abatis pool sample --split tuning --out tuning.jsonl\n  abatis evaluate prompt.txt --sample tuning.jsonl --model ollama/llama3.2 --format json"
    )]
    Evaluate(Box<check::Args>),
    Models(models::Args),
}

#[derive(Subcommand)]
pub enum PromptCommand {
    /// Say whether a system prompt is safe to ship, with the evidence and what to change
    #[command(after_help = "Example:\n  abatis prompt check prompt.txt --model openai/gpt-5-mini")]
    Check(Box<check::Args>),
    Find(find::Args),
    Optimize(Box<super::optimize::prompt::Args>),
    Apply(super::optimize::apply::Args),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Prompt(PromptCommand::Check(args)) => args.check(),
            Self::Prompt(PromptCommand::Find(args)) => find::run(args),
            Self::Prompt(PromptCommand::Optimize(args)) => args.run(),
            Self::Prompt(PromptCommand::Apply(args)) => args.run(),
            Self::Evaluate(args) => args.evaluate(),
            Self::Models(args) => args.run(),
        }
    }
}
