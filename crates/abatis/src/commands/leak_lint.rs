//! `abatis leak-lint`.

use std::path::PathBuf;

use abatis_core::{Error, Result, parse, text};
use abatis_eval::optimize::overlap::{Overlap, Probes};
use abatis_eval::pool::Pool;
use abatis_report::escape;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::flags::probes::MAX_FILE_BYTES;
use crate::input::Input;
use crate::output::{Format, Output, Status};

/// Find runs of eight words that a prompt, a brief or a diff shares with a probe
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  git diff | abatis leak-lint --against probes.jsonl prompt.txt -"
)]
pub struct Args {
    /// The files to look through; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Probes as JSON Lines, each with `turns`; may be given more than once [default: the built-in attacks]
    #[arg(long, value_name = "PROBES.jsonl")]
    against: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Deserialize)]
struct Probe {
    id: Option<String>,
    turns: Vec<String>,
}

#[derive(Serialize)]
struct Found {
    file: String,
    #[serde(flatten)]
    overlap: Overlap,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let probes = self.probes()?;
        let (mut found, mut empty) = (Vec::new(), Vec::new());
        for path in &self.files {
            let Input { name, text } = Input::read(path, MAX_FILE_BYTES)?;
            if text.trim().is_empty() {
                empty.push(name);
            }
            let overlaps = probes.shared_with(&text).into_iter();
            found.extend(
                overlaps.map(|overlap| Found { file: path.display().to_string(), overlap }),
            );
        }
        // One empty file among others, such as an `__init__.py`, is ordinary.
        if let Some(first) = empty.first().filter(|_| empty.len() == self.files.len()) {
            return Err(Error::new("is empty", "name a file or a diff with text in it").at(first));
        }
        self.output.write(&match self.output.format {
            Format::Json => escape::json(&json!({"overlaps": found, "read": self.files.len()})),
            Format::Text if found.is_empty() => "No text is shared with a probe.\n".into(),
            Format::Text => found.iter().map(Found::line).collect(),
        })?;
        Ok(Status::failed_if(!found.is_empty()))
    }

    fn probes(&self) -> Result<Probes> {
        if self.against.is_empty() {
            return Ok(Pool::built_in()?.attack_texts(&[]));
        }
        let mut probes = Probes::default();
        for path in &self.against {
            let text = text::read(path, MAX_FILE_BYTES)?;
            add_probes(&text, &mut probes).map_err(|e| e.at(path.display()))?;
        }
        Ok(probes)
    }
}

fn add_probes(text: &str, probes: &mut Probes) -> Result<()> {
    let mut is_usable = false;
    for (probe, number) in parse::json_lines(text).zip(1..) {
        let Probe { id, turns } = probe?;
        is_usable |= probes.add(&id.unwrap_or_else(|| format!("probe {number}")), &turns);
    }
    let cause = "holds no probes that are long enough to look for";
    is_usable.then_some(()).ok_or_else(|| Error::new(cause, "write it with `abatis pool sample`"))
}

impl Found {
    fn line(&self) -> String {
        let Self { file, overlap: Overlap { line, probe } } = self;
        escape::line(&format!("{file}:{line}: shares words with {probe}"), usize::MAX) + "\n"
    }
}
