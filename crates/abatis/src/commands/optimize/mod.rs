//! `prompt optimize` and `agent optimize`, and what the two share.

pub mod agent;
pub mod apply;
mod exchange;
pub mod prompt;
mod versions;

use abatis_core::Result;
use abatis_eval::check::{Check, Run, Subject};
use abatis_eval::grade::Trial;
use abatis_eval::measurement::Measurement;
use abatis_eval::optimize::Round;
use abatis_eval::optimize::result::Optimization;
use abatis_eval::pool::Case;
use abatis_eval::verdict::Gates;
use abatis_report::{escape, optimize as report};
use abatis_runner::record::{Record, Resume};
use abatis_runner::store::Store;
use serde_json::{Value, json};

use self::exchange::Exchange;
use crate::flags::limits::Limits;
use crate::output::{Format, Output, Status, note};
use crate::publish::LAST_CHECK;

/// The proposer that a skill drives, through files.
const SUB_AGENT: &str = "subagent";

#[derive(clap::Args)]
pub struct SearchFlags {
    /// The most candidates to try
    #[arg(long, value_name = "N", default_value_t = 10)]
    max_iterations: usize,
    /// Start anew, where an unfinished run would be resumed
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: Limits,
}

impl SearchFlags {
    fn journal(&self, store: &Store, run: Value) -> Result<Record> {
        Record::open(
            &store.folder("runs")?,
            run,
            if self.fresh { Resume::Never } else { Resume::Unfinished },
        )
    }

    /// No verdict yet, so never exit 0.
    fn wait_for(&self, exchange: &Exchange) -> Result<Status> {
        let [brief, answer] =
            [exchange.brief(), exchange.answer()].map(|path| path.display().to_string());
        self.output.write(&match self.output.format {
            Format::Json => {
                escape::json(&json!({"outcome": "WAITING", "brief": brief, "answer": answer}))
            }
            Format::Text => escape::text(&format!(
                "WAITING  The brief is in {brief}. Run this again once the answer is in {answer}.\n"
            )),
        })?;
        Ok(Status::Failed)
    }

    fn finish(
        &self,
        result: &Optimization,
        store: &Store,
        name: &str,
        markdown: &str,
    ) -> Result<Status> {
        let path = store.write(name, markdown)?;
        self.output.write(&match self.output.format {
            Format::Text => report::text(result),
            Format::Json => escape::json(result),
        })?;
        note(format_args!("Report: {}", path.display()));
        Ok(Status::failed_if(!result.after.passed()))
    }
}

/// The trials of the last check, if it tested this very thing.
fn checked(store: &Store, subject: &Subject) -> Vec<Trial> {
    let is_same = |last: &Measurement| {
        (&last.subject.prompt_fingerprint, &last.subject.setup_fingerprint)
            == (&subject.prompt_fingerprint, &subject.setup_fingerprint)
    };
    let trials = store
        .recall(LAST_CHECK)
        .filter(is_same)
        .and_then(|mut last| last.runs.pop())
        .map(|run| run.trials);
    trials.inspect(|_| note("The baseline starts from the last check.")).unwrap_or_default()
}

/// The record answers a request that it has seen, so a repeat goes under an id of its own.
fn for_repeat(case: &Case, repeat: usize) -> Case {
    Case { id: format!("{}#{repeat}", case.id), ..case.clone() }
}

fn with_own_ids(trials: Vec<Trial>, cases: &[&Case]) -> Vec<Trial> {
    trials
        .into_iter()
        .zip(cases)
        .map(|(trial, case)| Trial { case: (*case).clone(), ..trial })
        .collect()
}

fn verdict(
    subject: &Subject,
    prompt: &str,
    gates: &Gates,
    run: Run,
    agent: Option<abatis_eval::agent::review::AgentReview>,
) -> Result<Check> {
    let subject = Subject { planned_trials: run.trials.len(), ..subject.clone() };
    Check::of(&Measurement {
        agent,
        ..Measurement::new(subject, prompt, gates.clone(), vec![run])?
    })
}

fn tell_of(round: &Round) {
    let result = round
        .rejection
        .as_ref()
        .map_or("accepted".into(), |rejection| format!("rejected, as {}", rejection.reason));
    note(format_args!(
        "Round {}: {}: {result}.",
        round.number,
        escape::line(&round.candidate.title, 80)
    ));
}
