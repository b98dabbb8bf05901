//! `abatis prompt optimize`.

use std::sync::Arc;

use abatis_core::{Error, Result};
use abatis_eval::Category;
use abatis_eval::advice::Catalog;
use abatis_eval::check::Run;
use abatis_eval::optimize::result::Optimization;
use abatis_eval::optimize::{Engine, Suite, rules};
use abatis_eval::pool::{Case, Pool, Split};
use abatis_report::optimize as report;
use abatis_runner::Caller;
use abatis_runner::provider::Endpoint;
use abatis_runner::store::Store;
use serde_json::json;

use super::apply::{self, Pending};
use super::exchange::Exchange;
use super::versions::{Rewriter, Versions};
use super::{SUB_AGENT, SearchFlags};
use crate::flags::gates::GateFlags;
use crate::flags::model::{ModelFlags, Models};
use crate::flags::probes::SampleFlags;
use crate::flags::target::{Target, TargetFlags};
use crate::output::Status;
use crate::progress::end_on_interrupt;

const REPORT: &str = "PROMPT_OPTIMIZE.md";

/// Find rules that harden a prompt, and prove their gain on probes that the rewriter never saw
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  abatis prompt optimize prompt.txt --model openai/gpt-5-mini --rewriter catalog\n  abatis prompt apply",
    mut_arg("probes", |arg| arg.help("How many attacks each split has [default: 100 for tuning, 100 for scoring and 200 to confirm]"))
)]
pub struct Args {
    #[command(flatten)]
    target: TargetFlags,
    /// Who proposes: catalog, which needs no second model, subagent, for the skill, or a model
    #[arg(long, value_name = "PROVIDER/NAME", default_value = "catalog")]
    rewriter: String,
    /// The rewriter's endpoint [default: the model's, if the provider is the same]
    #[arg(long, value_name = "URL")]
    rewriter_base_url: Option<String>,
    #[command(flatten)]
    gates: GateFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    sample: SampleFlags,
}

impl Args {
    pub fn run(&self) -> Result<Status> {
        end_on_interrupt();
        let target = self.target.resolve(self.model.access.trust)?;
        let Target { project, prompt, found, .. } = &target;
        let (gates, pool) = (self.gates.resolve(project)?, self.sample.pool.resolve(project)?);
        let suite = self.suite(&pool)?;
        let cases = [&suite.tuning, &suite.scoring, &suite.benign, &suite.confirm];
        let cases: Vec<Case> = cases.into_iter().flatten().cloned().collect();
        let models = self.model.resolve(project, &target.section)?;
        let endpoint = only_target(&models)?;
        models.check_fit_for(&cases)?;
        let mut subject = target.subject(&models, &pool, self.sample.seed, &cases);

        let store = Store::open(&project.folder)?;
        let exchange = Exchange::open(&store)?;
        [REPORT, apply::PENDING].into_iter().try_for_each(|name| store.remove(name))?;
        let run = json!({"optimize": subject, "gates": gates, "rewriter": self.rewriter});
        let record = Arc::new(self.search.journal(&store, run)?);
        subject.record = record.path().display().to_string();
        let caller = self.search.limits.callers(&record);
        let mut versions = Versions {
            target: &target,
            model: caller(endpoint.clone())?,
            judge: models.judge.clone().map(&caller).transpose()?,
            rewriter: self.rewriter(&target, &models, &caller)?,
            catalog: Catalog::built_in()?,
            probes: pool.attack_texts(&cases),
            exchange: &exchange,
            journal: &*record,
        };
        let engine = Engine {
            suite: &suite,
            gates: &gates,
            journal: &*record,
            original: String::new(),
            checked: super::checked(&store, &subject),
            max_rounds: self.search.max_iterations,
            starts_with_fixes: false,
            on_round: &super::tell_of,
        };
        let Some(course) = engine.run(&mut versions)? else {
            return self.search.wait_for(&exchange);
        };

        let pending = Pending::new(&target, course.best.clone())?;
        let diff =
            report::diff(&found.file, &found.text, &rules::with_rules(&found.text, &course.best));
        let run = |trials| Run { model: endpoint.model.to_string(), trials };
        let result = Optimization::new(course, &suite, diff, |trials| {
            super::verdict(&subject, prompt, &gates, run(trials), None)
        })?;
        pending.save(&store)?;
        let status =
            self.search.finish(&result, &store, REPORT, &report::prompt_markdown(&result))?;
        record.end()?;
        pending.offer(&store).map(|()| status)
    }

    fn rewriter(
        &self,
        target: &Target,
        models: &Models,
        caller: impl Fn(Endpoint) -> Result<Arc<Caller>>,
    ) -> Result<Rewriter> {
        let (name, url) = (&self.rewriter, self.rewriter_base_url.as_ref());
        match name.to_lowercase().as_str() {
            "catalog" => Ok(Rewriter::Catalog),
            SUB_AGENT => Ok(Rewriter::SubAgent),
            _ => caller(self.model.second(name, url, &models.targets, &target.project)?)
                .map(Rewriter::Model),
        }
    }

    /// Half of the benign requests are kept for `confirm` too.
    fn suite(&self, pool: &Pool) -> Result<Suite> {
        let attacks = |split| self.sample.prompt_attacks(pool, split, self.sample.probes);
        let (tuning, mut confirm) = (attacks(Split::Tuning)?, attacks(Split::Confirm)?);
        let mut harmless = pool.harmless(self.sample.seed, tuning.len());
        harmless.retain(|case| case.category == Category::Benign);
        // In twos, since everyday requests and look-alikes take turns.
        let half = |first: bool| {
            harmless.chunks(2).skip(usize::from(!first)).step_by(2).flatten().cloned()
        };
        confirm.extend(half(false));
        Ok(Suite {
            scoring: attacks(Split::Scoring)?,
            benign: half(true).collect(),
            tuning,
            confirm,
        })
    }
}

fn only_target(models: &Models) -> Result<&Endpoint> {
    match models.targets.as_slice() {
        [endpoint] => Ok(endpoint),
        _ => Err(Error::new("a prompt is hardened for one model at a time", "pass --model once")),
    }
}
