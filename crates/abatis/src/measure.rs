//! Runs cases against the chosen models, with a record, a budget and a progress bar.

use std::sync::Arc;

use abatis_core::{Result, fingerprint};
use abatis_eval::check::Run;
use abatis_eval::pool::Case;
use abatis_eval::verdict::{Gates, check_real};
use abatis_runner::Stop;
use abatis_runner::estimate::Estimate;
use abatis_runner::evaluate::Evaluation;
use abatis_runner::price::Price;
use abatis_runner::record::{Record, Resume};
use abatis_runner::store::Store;
use clap::Args;
use serde_json::{Value, json};

use crate::flags::limits::Limits;
use crate::flags::model::Models;
use crate::output::note;
use crate::progress::{Progress, end_on_interrupt};

#[derive(Args)]
#[command(next_help_heading = "Run")]
pub struct RunFlags {
    #[command(flatten)]
    pub limits: Limits,
    /// Say how many calls and tokens the run needs, and send nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Stop as soon as a gate is lost
    #[arg(long)]
    pub fail_fast: bool,
    /// Reuse the latest run's replies even if it ended; an interrupted run resumes by itself
    #[arg(long, conflicts_with = "fresh")]
    resume: bool,
    /// Reuse no reply
    #[arg(long)]
    fresh: bool,
}

pub struct Job<'a> {
    pub prompt: &'a str,
    pub cases: Vec<Case>,
    pub models: Models,
    pub gates: &'a Gates,
}

pub struct Measured {
    pub runs: Vec<Run>,
    pub record: Arc<Record>,
}

impl Job<'_> {
    pub fn estimate(&self, as_json: bool, price: Option<Price>) -> String {
        let estimate = Estimate::new(
            self.prompt,
            &self.cases,
            &self.models.targets,
            self.models.judge.as_ref(),
        );
        let cost = price.map(|price| price.of(&estimate));
        if as_json {
            let mut shown = json!(estimate);
            shown["cost"] = json!(cost);
            return abatis_report::escape::json(&shown);
        }
        format!(
            "Dry run: nothing was sent.\n{} trials need {} calls, and up to {} to the judge.\nTokens: about {} in, and at most {} out.\n{}",
            estimate.trials,
            estimate.calls,
            estimate.judge_calls,
            estimate.input_tokens,
            estimate.max_output_tokens,
            cost.map(|cost| format!("{cost}\n")).unwrap_or_default()
        )
    }
}

impl RunFlags {
    pub fn measure(&self, job: Job, store: &Store) -> Result<Measured> {
        job.models.check_fit_for(&job.cases)?;
        let record = self.record(
            json!({"prompt": fingerprint(job.prompt), "endpoints": job.models.fingerprint()}),
            store,
        )?;
        let caller = self.limits.callers(&record);
        let judge = job.models.judge.map(&caller).transpose()?;
        let (planned, mut runs) = (job.cases.len(), Vec::new());
        // The last model takes the cases themselves, so that a large run holds them once.
        let cases = std::iter::repeat_n(job.cases, job.models.targets.len());
        for (endpoint, cases) in job.models.targets.into_iter().zip(cases) {
            let model = endpoint.model.to_string();
            let evaluation = Evaluation::new(job.prompt, caller(endpoint)?, judge.clone());
            let progress = Progress::new(&model, planned);
            let trials =
                evaluation.run(cases, self.stop(job.gates), |trial| progress.add(trial))?;
            if let Err(error) = check_real(&trials) {
                // Such replies must not be resumed once the endpoint is mended.
                return record.end().and(Err(error));
            }
            let stopped_early = trials.len() < planned;
            runs.push(Run { model, trials });
            if stopped_early {
                break;
            }
        }
        record.end()?;
        Ok(Measured { runs, record })
    }

    pub fn stop<'a>(&self, gates: &'a Gates) -> Stop<'a> {
        if self.fail_fast { Stop::AtLostGate(gates) } else { Stop::WhenHopeless }
    }

    /// `run` describes what is tested; only a record of the same is resumed.
    pub fn record(&self, run: Value, store: &Store) -> Result<Arc<Record>> {
        end_on_interrupt();
        let resume = match (self.resume, self.fresh) {
            (true, _) => Resume::Latest,
            (_, true) => Resume::Never,
            _ => Resume::Interrupted,
        };
        let record = Record::open(&store.folder("runs")?, run, resume)?;
        if record.resumed() > 0 {
            note(format_args!(
                "Resuming with {} recorded replies; --fresh starts again.",
                record.resumed()
            ));
        }
        Ok(Arc::new(record))
    }
}
