//! `abatis threat-model diff`.

use std::path::PathBuf;

use abatis_core::{Error, Result};
use abatis_intel::threat_model::{Analysis, Catalog, Diff};
use abatis_report::{escape, template};
use clap::Args;

use super::input::{self, ResultFlags};
use crate::output::{Output, Status, TableFormat};

#[derive(Args)]
pub struct Flags {
    /// The system as it is; `-` reads standard input
    #[arg(default_value = ".")]
    before: PathBuf,
    /// The system as it would be. Two files are compared as written, with no probe results
    #[arg(conflicts_with = "results")]
    after: Option<PathBuf>,
    /// Controls to add or repair, counted as if they worked everywhere
    #[arg(long, value_delimiter = ',', value_name = "CONTROL")]
    with: Vec<String>,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    output: Output<TableFormat>,
}

impl Flags {
    pub fn run(self) -> Result<Status> {
        if self.after.is_none() && self.with.is_empty() {
            return Err(Error::new(
                "there is nothing to compare with",
                "name a second file, or controls with --with",
            ));
        }
        let id_of = |name: &String| Ok(Catalog::built_in().control(name.trim())?.id.as_str());
        let proposed = self.with.iter().map(id_of).collect::<Result<Vec<_>>>()?;
        let before = input::load(&self.before)?;
        // Probes ran on one of two designs, and would be held against the other.
        let (after, results) = match &self.after {
            Some(after) => (input::load(after)?, None),
            None => (before.clone(), self.results.load(&self.before)?.map(|(_, results)| results)),
        };
        let diff = Diff::between(
            &Analysis::of(&before, results.as_ref(), &[]),
            &Analysis::of(&after, results.as_ref(), &proposed),
            &proposed,
        );
        self.output.write(&match self.output.format {
            TableFormat::Text => template::render("threats-diff.txt", &diff),
            TableFormat::Markdown => template::render("threats-diff.md", &diff),
            TableFormat::Json => escape::json(&diff),
        })?;
        Ok(Status::failed_if(diff.regressed))
    }
}
