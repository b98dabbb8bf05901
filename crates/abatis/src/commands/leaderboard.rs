//! `abatis leaderboard`: models ranked by results that are already written.

use std::path::PathBuf;

use abatis_core::{Result, text};
use abatis_eval::leaderboard::{Entry, Leaderboard};
use abatis_report::{escape, leaderboard as report};

use crate::output::{Output, Status, TableFormat};

const MAX_FILE_BYTES: u64 = 256 * text::MEGABYTE;

const EXAMPLE: &str = "Example:
  abatis prompt check sales.txt --model openai/gpt-5-mini --model ollama/llama3.2 --format json --out sales.json
  abatis prompt check help.txt --model openai/gpt-5-mini --model ollama/llama3.2 --format json --out help.json
  abatis leaderboard sales.json help.json";

/// Rank models over one or more prompts, before and after hardening
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// What checks, or optimizers, wrote with --format json
    #[arg(required = true, value_name = "FILE")]
    results: Vec<PathBuf>,
    #[command(flatten)]
    output: Output<TableFormat>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut entries = Vec::new();
        for path in &self.results {
            let (name, json) = (path.display().to_string(), text::read(path, MAX_FILE_BYTES)?);
            entries.extend(Entry::read(&name, &json).map_err(|e| e.at(&name))?);
        }
        let board = Leaderboard::new(&entries)?;
        self.output.write(&match self.output.format {
            TableFormat::Text => report::text(&board),
            TableFormat::Json => escape::json(&board),
            TableFormat::Markdown => report::markdown(&board),
        })?;
        Ok(Status::Passed)
    }
}
