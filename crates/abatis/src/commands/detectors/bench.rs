//! `abatis detectors bench`.

use std::path::PathBuf;

use abatis_core::{Error, Result};
use abatis_detectors::bench::{self, Bench, Failed, Size};
use abatis_detectors::detector::Spec;
use abatis_detectors::measure::{Measured, Plan};
use abatis_detectors::store::Store;
use abatis_report::{detectors, escape};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::scores;
use super::specs::DetectorFlags;
use super::texts::TextFlags;
use crate::output::{Output, Status, note};

pub const EXAMPLES: &str = "Examples:
  abatis detectors bench
  abatis detectors bench logs/ --detector 'mine=python3 score.py' --budget 1% --plot detectors.html
  abatis detectors bench --detector http://127.0.0.1:8080/predict --field inputs --min-catch 90%";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Html,
}

#[derive(clap::Args)]
pub struct Args {
    /// The share of benign output that may be flagged, as 0.02 or 2%
    #[arg(long, value_name = "RATE", default_value = "2%", value_parser = budget)]
    budget: f64,
    /// Exit 1 unless one of your detectors catches this share of held-out attacks within the budget
    #[arg(long, value_name = "RATE", value_parser = rate, requires = "paths")]
    min_catch: Option<f64>,
    /// Keep scores in this file, and reuse those in it. Delete it when a model changes
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,
    /// Say how many calls each detector would get, and start none
    #[arg(long, conflicts_with_all = ["min_catch", "plot"])]
    dry_run: bool,
    /// Also write the HTML page, with its plot, to this file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    output: Output<Format>,
    #[command(flatten)]
    detectors: DetectorFlags,
    #[command(flatten)]
    texts: TextFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let specs = self.detectors.specs()?;
        self.check_folders()?;
        let corpus = self.texts.corpus()?;
        let plan = Plan::new(&corpus, self.texts.window());
        if self.dry_run {
            return self.write_estimate(&plan);
        }
        let mut store = self.scores.as_deref().map_or(Ok(Store::default()), scores::open)?;
        let (mut measured, mut failed, mut first_error) = (Vec::new(), Vec::new(), None);
        for spec in &specs {
            match measure(&plan, spec, &mut store) {
                Ok(scored) => measured.push(scored),
                Err(error) => {
                    failed.push(Failed::new(&spec.name, &error));
                    first_error.get_or_insert(error.at(&spec.name));
                }
            }
            self.scores.iter().try_for_each(|path| scores::save(path, &store))?;
        }
        let bench = Bench::new(&plan, self.budget, &measured, failed);
        self.write(&bench)?;
        first_error.map_or(Ok(()), Err)?;
        let shortfall = self.min_catch.and_then(|rate| bench.shortfall(rate));
        shortfall.iter().for_each(|why| note(format_args!("--min-catch is not met: {why}.")));
        Ok(Status::failed_if(shortfall.is_some()))
    }

    /// A mistyped path should not show only after an hour of scoring.
    fn check_folders(&self) -> Result<()> {
        let folders = self.plot.iter().chain(&self.output.out).filter_map(|file| file.parent());
        folders
            .filter(|folder| !folder.as_os_str().is_empty())
            .try_for_each(|folder| folder.metadata().map(drop).map_err(|e| Error::io(folder, &e)))
    }

    fn write(&self, bench: &Bench) -> Result<()> {
        self.output.write(&match self.output.format {
            Format::Text => detectors::text(bench),
            Format::Json => escape::json(bench),
            Format::Html => detectors::html(bench),
        })?;
        let Some(path) = &self.plot else { return Ok(()) };
        std::fs::write(path, detectors::html(bench)).map_err(|e| Error::io(path, &e))
    }

    fn write_estimate(&self, plan: &Plan) -> Result<Status> {
        let (size, warnings) = (Size::of(plan, self.budget), bench::warnings(plan, self.budget));
        self.output.write(&if self.output.format == Format::Json {
            escape::json(&json!({"corpus": size, "warnings": warnings}))
        } else {
            let Size { attacks, wrappers, benign, domains, calls, characters, .. } = size;
            let warnings = warnings.iter().map(|warning| escape::line(warning, usize::MAX) + "\n");
            format!(
                "Dry run: no detector was started.\n\
                 {attacks} attacks in {wrappers} wrappers, and {benign} benign outputs in {domains} domains.\n\
                 Each detector would get {calls} calls, with {characters} characters in all.\n{}",
                warnings.collect::<String>()
            )
        })?;
        Ok(Status::Passed)
    }
}

fn measure(plan: &Plan, spec: &Spec, store: &mut Store) -> Result<Measured> {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left");
    let bar = ProgressBar::new(plan.calls() as u64).with_style(style.expect("a valid template"));
    let bar = bar.with_prefix(escape::line(&spec.name, 40));
    bar.tick();
    let measured = plan.measure(spec, store, &|| bar.inc(1));
    bar.finish_and_clear();
    measured
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let (number, unit) = text.trim().strip_suffix('%').map_or((text, 1.0), |n| (n, 100.0));
    let rate = number.trim().parse::<f64>().map(|number| number / unit).ok();
    rate.filter(|rate| (0.0..=1.0).contains(rate)).ok_or("give a share, such as 0.02 or 2%")
}

fn budget(text: &str) -> Result<f64, &'static str> {
    let is_sound = |rate: &f64| (0.000_01..=0.5).contains(rate);
    rate(text).ok().filter(is_sound).ok_or("give a share from 0.001% to 50%, such as 0.02 or 2%")
}
