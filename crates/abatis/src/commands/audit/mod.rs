//! `abatis audit`, and the flags that every command with findings shares.

mod acceptance;
pub mod flags;
pub mod reviews;

use std::path::PathBuf;

use abatis_core::{Error, Result, Skipped};
use abatis_report::findings::Report;
use abatis_scan::source::rules::RuleSet;
use abatis_scan::walk::Folder;
use clap::{Args, Subcommand};

use self::acceptance::AcceptanceFlags;
use self::flags::FindingFlags;
use self::reviews::Part;
use crate::output::Status;

#[derive(Subcommand)]
pub enum Command {
    /// Review a folder's agent configuration, tools and code, without running any of it
    #[command(after_help = "Examples:
  abatis audit
  abatis audit ~/Downloads/some-plugin --fail-on medium
  abatis audit --trust --format sarif --out audit.sarif")]
    Audit(Audit),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let Self::Audit(audit) = self;
        audit.run()
    }
}

#[derive(Args)]
pub struct Audit {
    /// The folder, or a single file, to review
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Run only these reviews
    #[arg(long, value_enum, value_delimiter = ',', value_name = "REVIEW", ignore_case = true)]
    only: Vec<Part>,
    /// Add the code rules in this YAML file; may be given more than once
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    findings: FindingFlags,
    #[command(flatten)]
    acceptance: AcceptanceFlags,
}

impl Audit {
    fn run(self) -> Result<Status> {
        if !self.rules.is_empty() && !self.only.is_empty() && !self.only.contains(&Part::Code) {
            return Err(Error::new(
                "--only leaves out the rules that --rules adds",
                "add `code` to --only",
            ));
        }
        let rules = if self.only == [Part::Config] {
            RuleSet::empty()
        } else {
            RuleSet::load(&self.rules)
        }?;
        let mut folder = Folder::open(&self.dir)?;
        let acceptance = self.acceptance.load(&folder.root)?;
        let excluded = acceptance.exclude(&mut folder);
        let mut report = reviews::run(&folder, &self.only, &rules);
        if report.read == 0 && !report.reaches(self.findings.fail_on) {
            return Err(nothing_read(&report, &self.only).at(self.dir.display()));
        }
        report.skipped.extend(excluded);
        acceptance.apply(&mut report)?;
        self.findings.finish(&report)
    }
}

fn nothing_read(report: &Report, only: &[Part]) -> Error {
    let cause = match report.skipped.first() {
        Some(Skipped { file, reason }) => format!("nothing could be read ({file}: {reason})"),
        None if !only.is_empty() => "nothing here is for the reviews that --only names".to_owned(),
        None => "no agent configuration and no Python, JavaScript or TypeScript is here".to_owned(),
    };
    Error::new(cause, "name the folder of a project, a plugin or a skill")
}
