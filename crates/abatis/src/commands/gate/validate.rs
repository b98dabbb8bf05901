//! `gate validate`

use std::path::{Path, PathBuf};

use abatis_core::Result;
use abatis_core::config::{self, Config};
use abatis_report::escape;
use serde_json::json;

use super::setup;
use crate::output::{Format, Output, Status};

#[derive(clap::Args)]
pub struct Args {
    /// The file that holds the policy
    #[arg(default_value = config::FILE_NAME)]
    file: PathBuf,
    /// Also fail on a rule whose tool or argument is not in this catalog
    #[arg(long, value_name = "CATALOG.json")]
    tools: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<Status> {
    let policy = setup::read_policy(&args.file)?;
    // This one is found without being named, and so is not trusted by that.
    if let Some(home) = std::env::home_dir().filter(|_| args.file == Path::new(config::FILE_NAME)) {
        setup::in_force(&Config::of_user(&home)?, &Config::in_folder(Path::new("."))?)?;
    }
    let catalog = args.tools.as_deref().map(setup::read_catalog).transpose()?;
    let unmatched = catalog.map(|catalog| policy.unmatched(&catalog)).unwrap_or_default();
    let (file, rules) = (args.file.display().to_string(), policy.rule_count());
    let mode = if policy.enforces() { "enforce" } else { "observe" };
    args.output.write(&match args.output.format {
        Format::Json => escape::json(
            &json!({"file": file, "rules": rules, "mode": mode, "unmatched": unmatched}),
        ),
        Format::Text if unmatched.is_empty() => {
            escape::text(&format!("{file}: valid (rules: {rules}, mode: {mode})\n"))
        }
        Format::Text => {
            let lines = unmatched
                .iter()
                .map(|name| format!("{file}: nothing in the catalog matches {name}\n"));
            escape::text(&lines.collect::<String>())
        }
    })?;
    Ok(Status::failed_if(!unmatched.is_empty()))
}
