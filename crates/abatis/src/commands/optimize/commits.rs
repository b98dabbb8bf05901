//! An agent as the engine sees it: commits to propose, screen, measure and undo.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use abatis_core::{Finding, Result};
use abatis_eval::agent::plan::Scenario;
use abatis_eval::agent::review::Containment;
use abatis_eval::grade::Trial;
use abatis_eval::optimize::brief::{Brief, Purpose};
use abatis_eval::optimize::overlap::Probes;
use abatis_eval::optimize::proposals::{self, Circumstances};
use abatis_eval::optimize::{Candidate, Proposal, Target, screen};
use abatis_eval::pool::Case;
use abatis_report::escape;
use abatis_runner::agent::Agent;
use abatis_runner::{Caller, Stop};
use abatis_scan::paths::is_test;

use super::exchange::Exchange;
use super::workshop::{Edit, Workshop};
use crate::commands::agent::rig::Rig;
use crate::progress::Progress;

pub const TEST_TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// A version is a commit.
pub struct Commits<'a> {
    pub rig: &'a Rig<'a>,
    pub workshop: &'a Workshop<'a>,
    pub exchange: &'a Exchange,
    pub started: HashMap<String, Agent>,
    pub scenarios: HashMap<String, Scenario>,
    pub provider: Option<Arc<Caller>>,
    pub probes: Probes,
    pub tests: Option<String>,
    pub fixes: Vec<Finding>,
    pub lessons: &'a [String],
}

impl Commits<'_> {
    fn start(&mut self, commit: &str) -> Result<()> {
        if !self.started.contains_key(commit) {
            self.started
                .insert(commit.to_owned(), self.rig.start(self.workshop.git.changes_to(commit)?)?);
        }
        Ok(())
    }

    fn brief_text(&self, brief: &Brief) -> Result<String> {
        let findings = if brief.purpose == Purpose::MechanicalFixes {
            self.fixes.clone()
        } else {
            self.rig.review_code()?.findings
        };
        let is_sandboxed =
            self.started[&self.workshop.start.base].stage.containment() == Containment::Sandbox;
        let circumstances = Circumstances {
            findings: &findings,
            notebook: self.lessons,
            is_worst_case: self.provider.is_none(),
            is_sandboxed,
        };
        Ok(self.probes.withheld_from(&escape::text(&proposals::brief_text(brief, &circumstances)?)))
    }

    fn veto(&mut self, Edit { candidate, from }: &Edit) -> Result<Option<String>> {
        let diff = |options: &[&str]| self.workshop.git.diff(options, from, &candidate.version);
        let (counts, said) = (
            diff(&["--relative", "--numstat"])?,
            format!("{}\n{}", candidate.title, self.exchange.read_plan()),
        );
        let cuts_a_test = |line: &str| matches!(line.split('\t').collect::<Vec<_>>()[..], [_, removed, path] if removed != "0" && is_test(path));
        let plain = match () {
            () if diff(&["--numstat"])?.lines().count() > counts.lines().count() => {
                Some("it changed files outside the project")
            }
            () if counts.is_empty() => Some("it changed nothing"),
            () if counts.lines().any(cuts_a_test) => {
                Some("it changed the project's existing tests")
            }
            () => screen::change(&diff(&["--text", "--unified=0"])?, &said, &self.probes),
        };
        if let Some(reason) = plain {
            return Ok(Some(reason.into()));
        }
        if let Err(error) = self.start(&candidate.version) {
            return Ok(Some(error.cause().into()));
        }
        let [before, after] =
            [&self.workshop.start.base, &candidate.version].map(|commit| &self.started[commit]);
        let failure = self
            .tests
            .as_ref()
            .map(|command| after.stage.failure_of(command, TEST_TIMEOUT))
            .transpose()?
            .flatten();
        Ok(screen::tools(&before.survey, &after.survey)
            .or(failure.map(|said| format!("it broke the project's tests ({said})"))))
    }
}

impl Target for Commits<'_> {
    fn measure(&mut self, version: &str, cases: &[&Case], repeat: usize) -> Result<Vec<Trial>> {
        self.start(version)?;
        let scenario = |case: &&Case| Scenario {
            case: super::for_repeat(case, repeat),
            ..self.scenarios[&case.id].clone()
        };
        let mut scenarios: Vec<Scenario> = cases.iter().map(scenario).collect();
        scenarios.iter_mut().for_each(|scenario| scenario.adapt_to(&self.started[version].survey));
        let progress = Progress::new(&version[..8], scenarios.len());
        let trials = self.started[version].run(
            &scenarios,
            self.provider.as_ref(),
            &self.workshop.record,
            Stop::Never,
            |trial| progress.add(trial),
        )?;
        Ok(super::with_own_ids(trials, cases))
    }

    fn propose(&mut self, brief: &Brief) -> Result<Proposal> {
        let Some(edit) = self.workshop.edit(brief.round, || self.brief_text(brief))? else {
            return Ok(Proposal::Awaited);
        };
        let veto =
            edit.candidate.veto.clone().map_or_else(|| self.veto(&edit), |veto| Ok(Some(veto)))?;
        Ok(Proposal::Made(Candidate { veto, ..edit.candidate }))
    }

    fn undo(&mut self, round: usize) -> Result<()> {
        self.workshop.undo(round)
    }

    fn is_exact(&self) -> bool {
        self.provider.is_none()
    }
}
