//! `abatis agent optimize`.

mod commits;
mod editor;
mod footing;
mod message;
mod notebook;
mod workshop;
mod yardstick;

use abatis_core::{Result, Severity};
use abatis_eval::agent::review::AgentReview;
use abatis_eval::check::Run;
use abatis_eval::optimize::result::Optimization;
use abatis_eval::optimize::{Course, Engine};
use abatis_report::optimize as report;
use abatis_runner::store::Store;
use serde_json::json;

use self::commits::Commits;
use self::editor::Editor;
use self::footing::Footing;
use self::notebook::Notebook;
use self::workshop::Workshop;
use self::yardstick::Yardstick;
use super::SearchFlags;
use super::exchange::Exchange;
use crate::commands::agent::rig::{Rig, RigFlags};
use crate::output::Status;
use crate::progress::end_on_interrupt;

const REPORT: &str = "SECURITY_REPORT.md";

/// Harden an agent's code on a new branch, keeping only the commits that prove their gain
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  abatis agent optimize . --editor 'claude -p --permission-mode acceptEdits'",
    mut_arg("probes", |arg| arg.help("How many attacks each split has [default: 25 a category]"))
)]
pub struct Args {
    /// A shell command that reads a brief on standard input and edits the project, or subagent, for the skill
    #[arg(long, value_name = "COMMAND")]
    editor: String,
    /// First have the findings of these rules fixed, as one commit; `all` takes every mechanical fix
    #[arg(long, value_delimiter = ',', value_name = "RULE")]
    fix: Vec<String>,
    /// The shell command for the project's own tests [default: agent.tests, or the usual one]
    #[arg(long, value_name = "COMMAND")]
    tests: Option<String>,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    rig: RigFlags,
}

impl Args {
    pub fn run(&self) -> Result<Status> {
        end_on_interrupt();
        let folder = self.rig.project()?.folder;
        let store = Store::open(&folder)?;
        let exchange = Exchange::open(&store)?;
        let editor = Editor { command: &self.editor, folder: &folder, exchange: &exchange };
        // Known by its branch alone, since the configuration cannot be believed until a killed
        // round has been undone. `Footing` then checks the settings.
        let journal_of = |branch: &str| {
            self.search.journal(&store, json!({"optimize": "agent", "branch": branch}))
        };
        let workshop = Workshop::open(editor, journal_of, || Yardstick::of(&self.rig))?;
        store.remove(REPORT)?;
        if workshop.awaits_sub_agent()? {
            return self.search.wait_for(&exchange);
        }
        match self.harden(&workshop, &store)? {
            None => self.search.wait_for(&exchange),
            Some(result) => {
                Notebook::open(&store).save_with(&result.iterations, &store)?;
                let markdown = report::agent_markdown(&result);
                let status = self.search.finish(&result, &store, REPORT, &markdown)?;
                workshop.record.end().map(|()| status)
            }
        }
    }

    /// Nothing while a sub-agent has the brief.
    fn harden(&self, workshop: &Workshop, store: &Store) -> Result<Option<Optimization>> {
        let rig = self.rig.resolve(self.search.limits.concurrency)?;
        let original = rig.start(workshop.git.changes_to(workshop.base())?)?;
        let footing = Footing::new(self, &rig, &original, workshop)?;
        workshop.begin()?;

        let engine = Engine {
            suite: &footing.suite,
            gates: &footing.gates,
            journal: workshop.journal(),
            original: workshop.base().into(),
            checked: super::checked(store, &footing.subject),
            max_rounds: self.search.max_iterations,
            starts_with_fixes: !footing.fixes.is_empty(),
            on_round: &super::tell_of,
        };
        let provider = rig.endpoint.clone().map(self.search.limits.callers(&workshop.record));
        let notebook = Notebook::open(store);
        let mut commits =
            Commits::new(&rig, workshop, &footing, original, provider.transpose()?, notebook);
        let course = engine.run(&mut commits)?;
        course.map(|course| conclude(course, &rig, workshop, &footing)).transpose()
    }
}

fn conclude(
    course: Course,
    rig: &Rig,
    workshop: &Workshop,
    footing: &Footing,
) -> Result<Optimization> {
    let Footing { suite, gates, subject, review, tests, .. } = footing;
    let diff = workshop.git.diff(&["--relative"], workshop.base(), &course.best)?;
    let high_findings = rig.review_code()?.count_from(Severity::High);
    let review = AgentReview { high_findings, ..review.clone() };
    let verdict = |trials| {
        let run = Run { model: rig.model(), trials };
        super::verdict(subject, &review.survey.system, gates, run, Some(review.clone()))
    };
    Ok(Optimization {
        branch: Some([workshop.branch().into(), workshop.base().into()]),
        project_tests: tests.clone(),
        ..Optimization::new(course, suite, diff, verdict)?
    })
}
