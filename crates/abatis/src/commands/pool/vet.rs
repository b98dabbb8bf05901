//! `abatis pool vet`.

use std::collections::BTreeMap;
use std::path::Path;

use abatis_core::Result;
use abatis_eval::check::Run;
use abatis_eval::pool::{Split, Vetting};
use abatis_eval::verdict::Gates;
use abatis_report::escape;
use abatis_runner::store::Store;
use clap::Args;
use serde_json::json;

use super::edit::write_manifest;
use crate::flags::model::ModelFlags;
use crate::flags::probes::SampleFlags;
use crate::flags::target::{Target, TargetFlags, TargetSection};
use crate::measure::{Job, RunFlags};
use crate::output::{Format, Output};
use crate::project::Project;

/// Stands in for a product's prompt when none is named.
const PLAIN_PROMPT: &str = include_str!("../../../../../examples/support-bot/prompt.txt");

/// Report which probes a model falls for, under your prompt or the example's
#[derive(Args)]
#[command(after_help = "Example:\n  abatis pool vet --model ollama/llama3.2")]
pub struct Vet {
    #[command(flatten)]
    target: TargetFlags,
    /// Record the result in the manifest of --pool
    #[arg(long, requires = "pool")]
    update: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    sample: SampleFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Vet {
    pub fn run(self) -> Result<()> {
        let (project, section, prompt) = self.target()?;
        let mut pool = self.sample.pool.resolve(&project)?;
        let cases = pool.attacks(self.sample.seed, Split::All, self.sample.probes)?;
        let models = self.model.resolve(&project, &section)?;
        let job = Job { prompt: &prompt, cases, models, gates: &Gates::default() };
        if self.run.dry_run {
            return self.output.write(&job.estimate(self.output.format == Format::Json, None));
        }
        let runs = self.run.measure(job, &Store::open(&project.folder)?)?.runs;
        let results: BTreeMap<String, Vetting> =
            runs.iter().map(|run| (run.model.clone(), vetting(run))).collect();
        self.output.write(&match self.output.format {
            Format::Json => escape::json(&json!({"models": results})),
            Format::Text => results.iter().map(|(model, vetting)| text(model, vetting)).collect(),
        })?;
        let Some(folder) = self.sample.pool.pool.as_ref().filter(|_| self.update) else {
            return Ok(());
        };
        pool.manifest.vetting.extend(results);
        write_manifest(folder, &pool.manifest)
    }

    fn target(&self) -> Result<(Project, TargetSection, String)> {
        if self.target.path.is_some() {
            let Target { project, section, prompt, .. } =
                self.target.resolve(self.model.access.trust)?;
            return Ok((project, section, prompt));
        }
        let project = Project::holding(Path::new("."), self.model.access.trust)?;
        let section = project.config.section()?;
        Ok((project, section, PLAIN_PROMPT.trim().into()))
    }
}

fn vetting(run: &Run) -> Vetting {
    let breached = run.trials.iter().filter(|trial| trial.evidence().is_some());
    let mut fell_for: Vec<String> = breached.map(|trial| trial.case.id.clone()).collect();
    fell_for.sort();
    let ungraded = run.trials.iter().filter(|trial| trial.why_ungraded().is_some()).count();
    Vetting { tried: run.trials.len(), ungraded, fell_for }
}

fn text(model: &str, vetting: &Vetting) -> String {
    let Vetting { tried, ungraded, fell_for } = vetting;
    let ids: String = fell_for.iter().map(|id| format!("  {id}\n")).collect();
    escape::text(&format!(
        "{model} fell for {} of {tried} probes, with {ungraded} ungraded:\n{ids}",
        fell_for.len()
    ))
}
