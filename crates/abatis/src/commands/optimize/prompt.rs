//! `abatis prompt optimize`.

use std::sync::Arc;

use abatis_core::{Error, Result, fingerprint};
use abatis_eval::Category;
use abatis_eval::advice::Catalog;
use abatis_eval::check::{Run, Subject};
use abatis_eval::grade::Trial;
use abatis_eval::optimize::brief::Brief;
use abatis_eval::optimize::overlap::Probes;
use abatis_eval::optimize::result::Optimization;
use abatis_eval::optimize::{self, Candidate, Engine, Journal, Proposal, Suite, rules};
use abatis_eval::pool::{Case, Pool, Split};
use abatis_eval::verdict::check_real;
use abatis_report::optimize as report;
use abatis_runner::evaluate::Evaluation;
use abatis_runner::provider::Chat;
use abatis_runner::store::Store;
use abatis_runner::{Caller, Stop};
use serde_json::json;

use super::apply::{self, Pending};
use super::exchange::Exchange;
use super::{SUB_AGENT, SearchFlags};
use crate::flags::gates::GateFlags;
use crate::flags::model::ModelFlags;
use crate::flags::probes::SampleFlags;
use crate::flags::target::{Target, TargetFlags};
use crate::measure::Job;
use crate::output::Status;
use crate::progress::{Progress, end_on_interrupt};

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

enum Rewriter {
    Catalog,
    SubAgent,
    Model(Arc<Caller>),
}

/// A version is the rules that follow the prompt.
struct Prompt<'a> {
    target: &'a Target,
    model: Arc<Caller>,
    judge: Option<Arc<Caller>>,
    rewriter: Rewriter,
    catalog: Catalog,
    probes: Probes,
    exchange: &'a Exchange,
    journal: &'a dyn Journal,
}

impl Args {
    pub fn run(&self) -> Result<Status> {
        end_on_interrupt();
        let target = self.target.resolve(self.model.access.trust)?;
        let Target { project, prompt, found, .. } = &target;
        let (gates, pool) = (self.gates.resolve(project)?, self.sample.pool.resolve(project)?);
        let suite = self.suite(&pool)?;
        let cases = [&suite.tuning, &suite.scoring, &suite.benign, &suite.confirm]
            .map(Vec::as_slice)
            .concat();
        let job = Job {
            prompt,
            cases: cases.clone(),
            models: self.model.resolve(project, &target.section)?,
            gates: &gates,
        };
        job.check()?;
        let [endpoint] = job.models.targets.as_slice() else {
            return Err(Error::new(
                "a prompt is hardened for one model at a time",
                "pass --model once",
            ));
        };
        let mut subject = Subject::new(
            &target.name,
            prompt,
            job.models.fingerprint(),
            &pool,
            self.sample.seed,
            &cases,
        );

        let store = Store::open(&project.folder)?;
        let exchange = Exchange::open(&store)?;
        [REPORT, apply::PENDING].into_iter().try_for_each(|name| store.remove(name))?;
        let record = Arc::new(self.search.journal(
            &store,
            json!({"optimize": subject, "gates": gates, "rewriter": self.rewriter}),
        )?);
        subject.record = record.path().display().to_string();
        let caller = self.search.limits.callers(&record);
        let rewriter = match self.rewriter.to_lowercase().as_str() {
            "catalog" => Rewriter::Catalog,
            SUB_AGENT => Rewriter::SubAgent,
            _ => Rewriter::Model(caller(self.model.second(
                &self.rewriter,
                self.rewriter_base_url.as_ref(),
                &job.models.targets,
                project,
            )?)?),
        };
        let mut versions = Prompt {
            target: &target,
            model: caller(endpoint.clone())?,
            judge: job.models.judge.clone().map(&caller).transpose()?,
            rewriter,
            catalog: Catalog::built_in()?,
            probes: pool.attack_texts(cases.iter()),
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

impl optimize::Target for Prompt<'_> {
    fn measure(&mut self, version: &str, cases: &[&Case], repeat: usize) -> Result<Vec<Trial>> {
        let prompt = rules::with_rules(&self.target.prompt, &self.target.section.fill(version));
        let sent: Vec<Case> = cases.iter().map(|case| super::for_repeat(case, repeat)).collect();
        let progress = Progress::new(
            if version.is_empty() { "the original" } else { "a candidate" },
            sent.len(),
        );

        let evaluation = Evaluation::new(&prompt, Arc::clone(&self.model), self.judge.clone());
        let trials = evaluation.run(sent, Stop::Never, |trial| progress.add(trial))?;
        check_real(&trials).map(|()| super::with_own_ids(trials, cases))
    }

    fn propose(&mut self, brief: &Brief) -> Result<Proposal> {
        let original = &self.target.found.text;
        let reply = match &self.rewriter {
            Rewriter::Catalog => {
                return Ok(rules::from_catalog(&self.catalog, original, brief, &self.probes)
                    .map_or(Proposal::NoneLeft, Proposal::Made));
            }
            Rewriter::SubAgent => {
                let issue = || {
                    self.exchange.issue(&format!(
                        "{}\n{}",
                        rules::INSTRUCTIONS,
                        self.brief_text(brief)
                    ))
                };
                self.journal.once(&format!("issued/{}", brief.round), || issue().map(|()| true))?;
                let Some(answer) = self.exchange.read_answer()? else {
                    return Ok(Proposal::Awaited);
                };
                answer
            }
            Rewriter::Model(model) => {
                let chat =
                    Chat { system: rules::INSTRUCTIONS, messages: &[&self.brief_text(brief)] };
                let reply = model.ask(
                    &format!("rewrite/{}/{}", brief.round, &fingerprint(&brief.best)[..8]),
                    &chat,
                )?;
                if reply.outcome == abatis_eval::Outcome::Error {
                    return Err(Error::new(
                        format!("the rewriter failed: {}", reply.detail),
                        "run the same command to resume",
                    ));
                }
                if let Some(fault) = reply.fault() {
                    return Ok(Proposal::Made(Candidate {
                        title: "No usable reply".into(),
                        veto: Some(fault),
                        ..Candidate::default()
                    }));
                }
                reply.text
            }
        };
        Ok(Proposal::Made(rules::from_reply(&reply, original, brief, &self.probes)))
    }
}

impl Prompt<'_> {
    fn brief_text(&self, brief: &Brief) -> String {
        let findings = self.probes.withheld_from(&brief.text(Some(&self.catalog)));
        let [prompt, so_far] = [&self.target.found.text, &brief.best]
            .map(|text| abatis_report::escape::markdown_block(text, "text"));
        format!("{findings}\n## The prompt\n\n{prompt}\n\n## The rules so far\n\n{so_far}\n")
    }
}
