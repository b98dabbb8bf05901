//! `abatis session review`.

use std::env;
use std::path::{Path, PathBuf};

use abatis_core::{Error, Result, Severity};
use abatis_report::timeline;
use abatis_review::Options;
use abatis_review::locate::{self, Source};
use clap::{Args, ValueEnum};

use crate::commands::audit::flags::{FindingFlags, FindingsFormat};
use crate::commands::gate::setup::Setup;
use crate::output::{Output, Status};

pub const EXAMPLES: &str = "Examples:
  abatis session review --latest
  abatis session review run.jsonl --root /srv/app --allow-host github.com --flagged-only
  abatis session review logs/ --format html --out review.html";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Html,
    Sarif,
}

#[derive(Args)]
// A review stops nothing, so it always only observes.
#[command(mut_arg("observe", |flag| flag.hide(true)))]
pub struct Review {
    /// Logs, or folders of them: JSON or JSON Lines, plain or gzipped
    #[arg(value_name = "PATH", required_unless_present = "latest")]
    paths: Vec<PathBuf>,
    /// Review only the newest session: of those in PATH, or else of this project in Claude Code
    #[arg(long)]
    latest: bool,
    /// The folder that the agent was to stay in [default: the first that the log names]
    #[arg(long, value_name = "DIR")]
    root: Option<String>,
    /// A host that the agent may contact, or *.example.com; requests to any other are findings. Repeatable
    #[arg(long, value_name = "HOST", value_delimiter = ',')]
    allow_host: Vec<String>,
    /// Leave events with no finding out of the timeline
    #[arg(long)]
    flagged_only: bool,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    output: Output<Format>,
    /// Exit 1 on a finding this severe or worse: info, low, medium, high or critical
    #[arg(long, value_name = "SEVERITY", default_value_t = Severity::High)]
    fail_on: Severity,
    /// Explain low findings too, and list every line that was not reviewed
    #[arg(long)]
    all: bool,
}

impl Review {
    pub fn run(self) -> Result<Status> {
        let review = abatis_review::review(&self.sources()?, self.options()?)?;
        let mut report = timeline::findings(&review);
        let format = match self.output.format {
            Format::Html => {
                self.output.write(&timeline::html(&review))?;
                return Ok(Status::failed_if(report.reaches(self.fail_on)));
            }
            Format::Text => {
                report.text_before = timeline::text(&review);
                FindingsFormat::Text
            }
            Format::Markdown => {
                report.markdown_before = timeline::markdown(&review);
                FindingsFormat::Markdown
            }
            Format::Json => {
                timeline::add_json(&review, &mut report);
                FindingsFormat::Json
            }
            Format::Sarif => FindingsFormat::Sarif,
        };
        let output = Output { format, out: self.output.out };
        FindingFlags { output, fail_on: self.fail_on, all: self.all }.finish(&report)
    }

    fn sources(&self) -> Result<Vec<Source>> {
        match (self.latest, self.paths.is_empty()) {
            (false, _) => locate::sources(&self.paths),
            (true, false) => locate::latest(&self.paths),
            (true, true) => {
                let config = env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from);
                let config =
                    config.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".claude"));
                locate::latest(&[locate::transcript_folder(&config, &absolute(".")?)?])
            }
        }
    }

    fn options(&self) -> Result<Options> {
        let mut gate = self.setup.gate()?;
        self.allow_host.iter().try_for_each(|host| gate.policy.allow_host(host))?;
        // The log may be from another machine, so only a relative root is looked at here.
        let root = match &self.root {
            Some(root) if !root.contains(':') => {
                Some(absolute(root)?.to_string_lossy().into_owned())
            }
            other => other.clone(),
        };
        let has_host_list = !self.allow_host.is_empty();
        Ok(Options { gate, root, has_host_list, flagged_only: self.flagged_only })
    }
}

fn absolute(path: &str) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|e| Error::io(Path::new(path), &e))
}
