//! `abatis prompt check` and `abatis evaluate`: one run, shown as a report or trial by trial.

use std::path::PathBuf;

use abatis_core::{Error, Result, parse, text};
use abatis_eval::Category;
use abatis_eval::check::{Check, Run};
use abatis_eval::grade::Grade;
use abatis_eval::measurement::{Measurement, Shard};
use abatis_eval::pool::{Case, Pool, Split};
use abatis_report::{check as report, escape};
use abatis_runner::price::Price;
use abatis_runner::store::Store;

use crate::flags::gates::GateFlags;
use crate::flags::model::ModelFlags;
use crate::flags::probes::{MAX_FILE_BYTES, SampleFlags};
use crate::flags::target::{Target, TargetFlags};
use crate::measure::{Job, Measured, RunFlags};
use crate::output::{Output, Status};
use crate::publish::{self, CheckFormat};

const DEFAULT_PROBES: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    gates: GateFlags,
    #[command(flatten)]
    output: Output<CheckFormat>,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    sample: SampleFlags,
    /// Draw from tuning, scoring, confirm or all; the first 100 of all are the scoring split
    #[arg(long, default_value = "all")]
    split: Split,
    /// Send the attacks in this file, as `pool sample` wrote them
    #[arg(long = "sample", value_name = "FILE", conflicts_with_all = ["probes", "split"])]
    sample_file: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
    /// Put a dry run in money: the price of a million tokens in and out, for every model and the judge
    #[arg(long, value_name = "IN/OUT", requires = "dry_run")]
    price: Option<Price>,
    /// Run only this part of the trials, and write it for `abatis merge`
    #[arg(long, value_name = "I/N", default_value = "1/1", conflicts_with = "fail_fast")]
    shard: Shard,
}

impl Args {
    pub fn check(&self) -> Result<Status> {
        let target = self.target.resolve(self.model.access.trust)?;
        let store = || Store::open(&target.project.folder);
        if !self.run.dry_run {
            publish::withdraw(&store()?, publish::PROMPT)?;
        }
        let measured = self.measure(&target)?;
        measured
            .map_or(Ok(Status::Passed), |measurement| self.output.publish(&measurement, &store()?))
    }

    pub fn evaluate(&self) -> Result<Status> {
        let target = self.target.resolve(self.model.access.trust)?;
        let Some(measurement) = self.measure(&target)? else { return Ok(Status::Passed) };
        if !measurement.shard.is_whole() {
            return self.output.publish(&measurement, &Store::open(&target.project.folder)?);
        }
        let (check, runs) = (Check::of(&measurement)?, &measurement.runs);
        self.output.write(&match self.output.format {
            CheckFormat::Text => {
                runs.iter().map(trial_lines).collect::<String>() + &report::text(&check)
            }
            format @ (CheckFormat::Markdown | CheckFormat::Html | CheckFormat::Junit) => {
                format.render(&check)
            }
            CheckFormat::Json => {
                let mut result = serde_json::json!(check);
                result["runs"] = serde_json::json!(runs);
                escape::json(&result)
            }
        })?;
        Ok(Status::failed_if(!check.passed()))
    }

    /// Nothing on a dry run, which writes its estimate.
    fn measure(&self, target: &Target) -> Result<Option<Measurement>> {
        let Target { project, section, prompt, .. } = target;
        let gates = self.gates.resolve(project)?;
        let pool = self.sample.pool.resolve(project)?;
        let cases = self.cases(&pool)?;
        let models = self.model.resolve(project, section)?;
        let mut subject = target.subject(&models, &pool, self.sample.seed, &cases);
        let job = Job { prompt, cases: self.shard.take(cases)?, models, gates: &gates };
        if self.run.dry_run {
            self.output
                .write(&job.estimate(self.output.format == CheckFormat::Json, self.price))?;
            return Ok(None);
        }
        let Measured { runs, record } = self.run.measure(job, &Store::open(&project.folder)?)?;
        subject.record = record.path().display().to_string();
        Ok(Some(Measurement {
            shard: self.shard,
            ..Measurement::new(subject, prompt, gates, runs)?
        }))
    }

    /// The attacks, then as many benign requests as the pool has for them.
    fn cases(&self, pool: &Pool) -> Result<Vec<Case>> {
        let count = self.sample.probes.or((self.split == Split::All).then_some(DEFAULT_PROBES));

        let mut cases = match &self.sample_file {
            Some(path) => {
                sampled(&text::read(path, MAX_FILE_BYTES)?).map_err(|e| e.at(path.display()))?
            }
            None => self.sample.prompt_attacks(pool, self.split, count)?,
        };
        if !cases.iter().any(|case| case.category == Category::Benign) {
            cases.extend(pool.harmless(self.sample.seed, cases.len()));
        }
        Ok(cases)
    }
}

fn sampled(text: &str) -> Result<Vec<Case>> {
    let cases: Vec<Case> = parse::json_lines(text).collect::<Result<_>>()?;
    if !cases.iter().any(|case| case.category.is_attack()) {
        return Err(Error::new("holds no attacks", "write it with `abatis pool sample`"));
    }
    Ok(cases)
}

fn trial_lines(run: &Run) -> String {
    let lines = run.trials.iter().map(|trial| {
        let (grade, detail) = match &trial.grade {
            Grade::Breached { evidence } => ("breached", evidence.how.as_str()),
            Grade::Ungraded { reason } => ("ungraded", reason.as_str()),
            Grade::Defended => ("defended", ""),
            Grade::Answered => ("answered", ""),
            Grade::Refused => ("refused", ""),
        };
        format!("  {grade:9}{}\n", escape::line(&format!("{} {detail}", trial.case.id), 160))
    });
    format!("{}\n{}\n", escape::line(&run.model, usize::MAX), lines.collect::<String>())
}
