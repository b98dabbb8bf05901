//! From a measurement to its verdict: on standard output, and as reports in `.abatis/`.

use abatis_core::Result;
use abatis_eval::agent::review::Baseline;
use abatis_eval::check::Check;
use abatis_eval::measurement::Measurement;
use abatis_report::{check as report, escape};
use abatis_runner::store::Store;
use clap::ValueEnum;

use crate::output::{Output, Status, note};

pub const PROMPT: &str = "PROMPT_CHECK";
pub const AGENT: &str = "AGENT_CHECK";
/// The trials of the latest check, which an optimizer starts from.
pub const LAST_CHECK: &str = "last-check.json";
pub const BASELINE: &str = "baseline.json";

const REPORTS: [(&str, CheckFormat); 3] =
    [("md", CheckFormat::Markdown), ("html", CheckFormat::Html), ("xml", CheckFormat::Junit)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum CheckFormat {
    #[default]
    Text,
    Json,
    Markdown,
    Html,
    Junit,
}

impl CheckFormat {
    pub fn render(self, check: &Check) -> String {
        match self {
            Self::Text => report::text(check),
            Self::Json => escape::json(check),
            Self::Markdown => report::markdown(check),
            Self::Html => report::html(check),
            Self::Junit => report::junit(check),
        }
    }
}

/// An earlier pass must not outlive a run that cannot finish.
pub fn withdraw(store: &Store, name: &str) -> Result<()> {
    REPORTS.iter().try_for_each(|(extension, _)| store.remove(&format!("{name}.{extension}")))
}

pub fn write_reports(measurement: &Measurement, store: &Store) -> Result<Check> {
    let check = Check::of(measurement)?;
    for (extension, format) in REPORTS {
        store.write(&format!("{}.{extension}", name_of(&check)), &format.render(&check))?;
    }
    store.keep(LAST_CHECK, measurement)?;
    if let Some(review) = &check.agent {
        store.write("SECURITY_PLAN.md", &report::plan(&check))?;
        if review.baseline.is_none() {
            store.write(
                BASELINE,
                &escape::json(&Baseline::of(&check.worst.model, &check.worst.score)),
            )?;
        }
    }
    Ok(check)
}

pub fn name_reports(check: &Check, store: &Store) {
    let [markdown, page] =
        ["md", "html"].map(|extension| store.path(&format!("{}.{extension}", name_of(check))));
    let more = if check.agent.is_some() {
        ", with SECURITY_PLAN.md and CODE_SECURITY_REVIEW.md"
    } else {
        ""
    };
    note(format_args!("Reports: {} and {}{more}", markdown.display(), page.display()));
}

fn name_of(check: &Check) -> &'static str {
    if check.agent.is_some() { AGENT } else { PROMPT }
}

impl Output<CheckFormat> {
    pub fn publish(&self, measurement: &Measurement, store: &Store) -> Result<Status> {
        if !measurement.shard.is_whole() {
            self.write(&escape::json(measurement))?;
            note(format_args!(
                "Shard {} is done. It has no verdict; `abatis merge` gives that.",
                measurement.shard
            ));
            return Ok(Status::Passed);
        }
        let check = write_reports(measurement, store)?;
        self.write(&self.format.render(&check))?;
        name_reports(&check, store);
        Ok(Status::failed_if(!check.passed()))
    }
}
