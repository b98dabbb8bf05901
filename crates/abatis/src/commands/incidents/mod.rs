//! `abatis incidents`, and the same look-ups as `abatis mcp serve`.

mod answers;
mod data;
mod filters;
mod refresh;
pub mod serve;
mod text;

use abatis_core::Result;
use abatis_intel::incidents::Field;
use clap::{Args, Subcommand};

use self::answers::Answer;
use self::data::{Data, DataFlags};
use self::filters::QueryFlags;
use crate::output::{Format, Output, Status};

#[derive(Subcommand)]
pub enum Command {
    /// Look up public security incidents of LLM applications and agents
    #[command(subcommand, after_help = "Example:\n  abatis incidents show echoleak")]
    Incidents(Box<Incidents>),
}

#[derive(Subcommand)]
pub enum Incidents {
    /// List events, the newest first, or search them by words
    #[command(
        visible_alias = "search",
        after_help = "Examples:
  abatis incidents list --vector indirect-injection --authority shell --since 2025
  abatis incidents list deleted production database"
    )]
    List {
        /// Show no more than this many
        #[arg(long, value_name = "N", value_parser = at_least_one)]
        limit: Option<usize>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        query: QueryFlags,
    },
    /// Show one event, with its sources
    #[command(after_help = "Examples:
  abatis incidents show echoleak
  abatis incidents show CVE-2025-6514 --format json")]
    Show {
        /// The event's id, or its CVE
        id: String,
        #[command(flatten)]
        common: Common,
    },
    /// Count events by year, vector, outcome, OWASP id or any other field
    #[command(after_help = "Examples:
  abatis incidents stats
  abatis incidents stats --framework mcp --by vector,outcome")]
    Stats {
        /// The fields to count by, named as the filters are
        #[arg(long, value_name = "FIELD", value_delimiter = ',', value_parser = filters::field)]
        by: Vec<Field>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        query: QueryFlags,
    },
    /// Rank the events most like a risk, with what would have helped; filters only add to the likeness
    #[command(after_help = "Examples:
  abatis incidents precedents --channel-in email --authority send-message
  abatis incidents precedents LLM01:2025 ASI01 AML.T0077
  abatis incidents precedents --rule UNPINNED-PACKAGE")]
    Precedents {
        /// Show no more than this many
        #[arg(long, value_name = "N", default_value_t = 5, value_parser = at_least_one)]
        limit: usize,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        query: QueryFlags,
    },
}

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    data: DataFlags,
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let Self::Incidents(command) = self;
        match *command {
            Incidents::List { limit, common, query } => {
                let query = query.checked()?;
                common.report(|data| Ok(data.list(&query, limit.unwrap_or(usize::MAX))))
            }
            Incidents::Show { id, common } => common.report(|data| data.show(&id)),
            Incidents::Stats { by, common, query } => {
                let query = query.checked()?;
                common.report(|data| Ok(data.stats(&query, &by)))
            }
            Incidents::Precedents { limit, common, query } => {
                let query = query.checked()?;
                common.report(|data| data.precedents(&query, limit))
            }
        }
    }
}

impl Common {
    fn report(&self, look_up: impl FnOnce(&Data) -> Result<Answer<'_>>) -> Result<Status> {
        let data = self.data.load()?;
        let answer = look_up(&data)?;
        self.output.write(&match self.output.format {
            Format::Text => text::render(&answer, &data),
            Format::Json => format!("{:#}\n", answer.json(&data)),
        })?;
        Ok(Status::Passed)
    }
}

fn at_least_one(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("use a whole number from 1 up")
}
