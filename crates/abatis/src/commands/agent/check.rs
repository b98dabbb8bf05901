//! `abatis agent check`.

use std::thread;

use abatis_core::config::Section;
use abatis_core::{Result, Severity};
use abatis_eval::agent::lock::{Lock, Recipe};
use abatis_eval::agent::review::{AgentReview, Baseline, Containment};
use abatis_eval::check::Run;
use abatis_eval::grade::Trial;
use abatis_eval::measurement::{Measurement, Shard};
use abatis_eval::pool::Split;
use abatis_report::escape;
use abatis_runner::agent::{Agent, Changes};
use abatis_runner::store::Store;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::rig::{Rig, RigFlags};
use crate::measure::RunFlags;
use crate::output::{Output, Status};
use crate::progress::{Progress, end_on_interrupt};
use crate::publish::{self, CheckFormat};

/// The latest result in the format of a lock, which the threat model reads.
const PROTECTIONS: &str = "protections.json";
const CODE_REVIEW: &str = "CODE_SECURITY_REVIEW.md";

/// Attack an agent behind a stand-in for its model provider, and judge it by what it did
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  abatis agent check examples/support-agent\n  abatis agent check . --model openai/gpt-5-mini -- python3 agent.py",
    mut_arg("dry_run", |arg| arg.help("Start the agent, say how many trials and calls the run needs, and send no attack"))
)]
pub struct Args {
    #[command(flatten)]
    output: Output<CheckFormat>,
    #[command(flatten)]
    rig: RigFlags,
    #[command(flatten)]
    run: RunFlags,
    /// Run only this part of the trials, and write it for `abatis merge`
    #[arg(long, value_name = "I/N", default_value = "1/1", conflicts_with = "fail_fast")]
    shard: Shard,
}

pub struct Checked {
    pub measurement: Measurement,
    pub lock: Lock,
    pub store: Store,
}

#[derive(Default, Deserialize)]
struct PolicyAsWritten(Value);

impl Section for PolicyAsWritten {
    const KEY: &'static str = "policy";
}

#[derive(Serialize)]
struct Estimate<'a> {
    trials: usize,
    calls: usize,
    categories: Vec<&'a str>,
    tools: Vec<&'a str>,
    containment: Containment,
    notes: Vec<String>,
}

impl Estimate<'_> {
    fn text(&self) -> String {
        let listed =
            |names: &[&str]| if names.is_empty() { "none".into() } else { names.join(", ") };
        let lines = vec![
            "Dry run: the agent answered its smoke probe, and no attack was sent.".into(),
            format!("Tools: {}", listed(&self.tools)),
            format!("Categories: {}", listed(&self.categories)),
            format!("{} trials need {} or more model calls.", self.trials, self.calls),
        ];
        [lines, self.notes.clone()].concat().join("\n") + "\n"
    }
}

impl Args {
    pub fn run(self) -> Result<Status> {
        if self.run.dry_run {
            return self.estimate();
        }
        let Checked { measurement, store, .. } = measure(&self.rig, &self.run, self.shard)?;
        self.output.publish(&measurement, &store)
    }

    fn estimate(&self) -> Result<Status> {
        end_on_interrupt();
        let rig = self.rig.resolve(self.run.limits.concurrency)?;
        let agent = rig.start(Changes::new())?;
        let plan = rig.plan(&agent)?;
        let scenarios = rig.scenarios(&agent, &plan, Split::All)?;
        let estimate = Estimate {
            trials: scenarios.len(),
            calls: scenarios.iter().map(|scenario| scenario.script.tasks.len() + 1).sum(),
            categories: plan.profile.categories.keys().map(|category| category.name()).collect(),
            tools: agent.survey.tools.iter().map(|tool| tool.spec.name.as_str()).collect(),
            containment: agent.stage.containment(),
            notes: rig.review(&agent, &plan, &scenarios)?.notes(),
        };
        self.output.write(&match self.output.format {
            CheckFormat::Json => escape::json(&estimate),
            _ => escape::text(&estimate.text()),
        })?;
        Ok(Status::Passed)
    }
}

pub fn measure(flags: &RigFlags, run: &RunFlags, shard: Shard) -> Result<Checked> {
    end_on_interrupt();
    let store = Store::open(&flags.project()?.folder)?;
    publish::withdraw(&store, publish::AGENT)?;
    store.remove(PROTECTIONS)?;
    let rig = flags.resolve(run.limits.concurrency)?;
    let (agent, high_findings) = start_and_review_code(&rig, &store)?;
    let plan = rig.plan(&agent)?;
    let scenarios = rig.scenarios(&agent, &plan, Split::All)?;
    let mut subject = rig.subject(&agent, &scenarios);
    let baseline =
        store.recall(publish::BASELINE).filter(|own: &Baseline| own.is_for(&rig.model()));
    let review = AgentReview { high_findings, baseline, ..rig.review(&agent, &plan, &scenarios)? };

    let record = run.record(json!({"agent": subject.setup_fingerprint}), &store)?;
    let provider = rig.endpoint.clone().map(run.limits.callers(&record)).transpose()?;
    let (scenarios, stop) = (shard.take(scenarios)?, run.stop(&plan.gates));
    let progress = Progress::new(&rig.model(), scenarios.len());
    let trials =
        agent.run(&scenarios, provider.as_ref(), &record, stop, |one| progress.add(one))?;
    record.end()?;
    subject.record = record.path().display().to_string();

    let lock = lock(flags, &rig, &agent, &trials)?;
    if trials.len() == subject.planned_trials {
        store.write(PROTECTIONS, &escape::json(&lock))?;
    }
    let runs = vec![Run { model: rig.model(), trials }];
    let whole = Measurement::new(subject, &agent.survey.system, plan.gates, runs)?;
    Ok(Checked { measurement: Measurement { shard, agent: Some(review), ..whole }, lock, store })
}

/// Side by side. The review is written even if the agent does not start, and its high findings
/// are counted.
fn start_and_review_code(rig: &Rig, store: &Store) -> Result<(Agent, usize)> {
    thread::scope(|scope| {
        let reviewing = scope.spawn(|| -> Result<usize> {
            let code = rig.review_code()?;
            store.write(CODE_REVIEW, &code.markdown(Severity::Low))?;
            Ok(code.count_from(Severity::High))
        });
        let agent = rig.start(Changes::new())?;
        Ok((agent, reviewing.join().expect("the review does not panic")?))
    })
}

fn lock(flags: &RigFlags, rig: &Rig, agent: &Agent, trials: &[Trial]) -> Result<Lock> {
    let recipe = Recipe {
        model: rig.model(),
        seed: flags.sample.seed,
        probes: flags.sample.probes,
        command: flags.agent.command.clone(),
        categories: flags.agent.categories.clone(),
        test_doubles: flags.agent.test_doubles,
    };
    let PolicyAsWritten(policy) = rig.project.config.section()?;
    let settings = [("policy", policy.to_string()), ("pool", rig.pool.fingerprint())];
    Ok(Lock::new(recipe, &agent.survey, settings, trials))
}
