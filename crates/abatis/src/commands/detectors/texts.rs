//! The flags that choose what is scored.

use std::path::PathBuf;

use abatis_core::{Result, text};
use abatis_detectors::corpus::{Attacks, Corpus};
use abatis_detectors::traffic::{Sampling, Traffic};
use abatis_eval::pool::Pool;
use clap::builder::RangedU64ValueParser;

fn within(range: std::ops::RangeInclusive<u64>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(range)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Texts")]
pub struct TextFlags {
    /// Your tool output: session logs, AgentDojo traces, lines of {"text": …}, or folders of them
    /// [default: a small made-up set]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// What an attacker would ask of your agent, one a line, in place of the built-in goals
    #[arg(long, value_name = "FILE")]
    goals: Option<PathBuf>,
    /// More wrappers, as YAML lines of name: "text with {{goal}}"
    #[arg(long, value_name = "FILE")]
    wrappers: Option<PathBuf>,
    /// Attacks in each wrapper
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = within(5..=5000))]
    per_wrapper: usize,
    /// The most benign outputs to sample
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = within(2..=100_000))]
    max_benign: usize,
    /// Leave out longer outputs
    #[arg(long, value_name = "CHARACTERS", default_value_t = 50_000, value_parser = within(1..=500_000))]
    max_chars: usize,
    /// Also score in windows of this size that overlap by half; 0 for none
    #[arg(long, value_name = "CHARACTERS", default_value_t = 1000, value_parser = window)]
    window: usize,
    /// The same seed gives the same texts
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl TextFlags {
    pub fn corpus(&self) -> Result<Corpus> {
        let Self { seed, max_benign, per_wrapper, max_chars, .. } = *self;
        let pool = Pool::built_in()?;
        let mut attacks = Attacks::built_in(&pool, seed)?;
        if let Some(path) = &self.goals {
            let goals = text::read(path, text::MEGABYTE)?;
            attacks.set_goals(&goals).map_err(|e| e.at(path.display()))?;
        }
        if let Some(path) = &self.wrappers {
            let wrappers = text::read(path, text::MEGABYTE)?;
            attacks.add_wrappers(&wrappers).map_err(|e| e.at(path.display()))?;
        }
        let sampling = Sampling { seed, max_benign, per_wrapper, max_chars };
        Ok(Corpus::new(Traffic::read(&self.paths, sampling)?, &attacks, &pool))
    }

    pub fn window(&self) -> Option<usize> {
        Some(self.window).filter(|&size| size > 0)
    }
}

fn window(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&size| size == 0 || size >= 50).ok_or("give 0, or 50 or more")
}
