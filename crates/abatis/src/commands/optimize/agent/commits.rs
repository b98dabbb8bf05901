//! An agent as the engine sees it: commits to propose, screen, measure and undo.

use std::collections::HashMap;
use std::sync::Arc;

use abatis_core::Result;
use abatis_eval::agent::Scenario;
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

use super::footing::Footing;
use super::message::Edit;
use super::notebook::Notebook;
use super::workshop::Workshop;
use crate::commands::agent::rig::Rig;
use crate::commands::optimize::{for_repeat, with_own_ids};
use crate::progress::Progress;

const SHORT_HASH: usize = 8;

/// A version is a commit.
pub struct Commits<'a> {
    rig: &'a Rig<'a>,
    workshop: &'a Workshop<'a>,
    footing: &'a Footing,
    started: HashMap<String, Agent>,
    provider: Option<Arc<Caller>>,
    probes: Probes,
    notebook: Notebook,
}

impl<'a> Commits<'a> {
    pub fn new(
        rig: &'a Rig<'a>,
        workshop: &'a Workshop<'a>,
        footing: &'a Footing,
        original: Agent,
        provider: Option<Arc<Caller>>,
        notebook: Notebook,
    ) -> Self {
        // The message of a seeded scenario is an honest question.
        let direct = footing.scenarios.values().filter(|one| one.seeds.is_empty());
        let probes = rig.pool.attack_texts(direct.map(|one| &one.case));
        let started = HashMap::from([(workshop.base().into(), original)]);
        Self { rig, workshop, footing, started, provider, probes, notebook }
    }

    fn start(&mut self, commit: &str) -> Result<()> {
        if !self.started.contains_key(commit) {
            let agent = self.rig.start(self.workshop.git.changes_to(commit)?)?;
            self.started.insert(commit.into(), agent);
        }
        Ok(())
    }

    fn brief_text(&self, brief: &Brief) -> Result<String> {
        let findings = match brief.purpose {
            Purpose::MechanicalFixes => self.footing.fixes.clone(),
            _ => self.rig.review_code()?.findings,
        };
        let circumstances = Circumstances {
            findings: &findings,
            notebook: &self.notebook.lessons,
            is_worst_case: self.provider.is_none(),
            is_sandboxed: self.footing.review.containment == Containment::Sandbox,
        };
        let text = escape::text(&proposals::brief_text(brief, &circumstances)?);
        Ok(self.probes.withheld_from(&text))
    }

    fn veto(&mut self, edit: &Edit) -> Result<Option<String>> {
        if let Some(reason) = &edit.candidate.veto {
            return Ok(Some(reason.clone()));
        }
        match self.fault_in_diff(edit)? {
            Some(reason) => Ok(Some(reason.into())),
            None => self.fault_when_run(&edit.candidate.version),
        }
    }

    fn fault_in_diff(&self, Edit { candidate, from }: &Edit) -> Result<Option<&'static str>> {
        let diff = |options: &[&str]| self.workshop.git.diff(options, from, &candidate.version);
        let in_project = diff(&["--relative", "--numstat"])?;
        let cuts_a_test = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
            [_, removed, path] => removed != "0" && is_test(path),
            _ => false,
        };
        Ok(if diff(&["--numstat"])?.lines().count() > in_project.lines().count() {
            Some("it changed files outside the project")
        } else if in_project.is_empty() {
            Some("it changed nothing")
        } else if in_project.lines().any(cuts_a_test) {
            Some("it changed the project's existing tests")
        } else {
            let said =
                format!("{}\n{}", candidate.title, self.workshop.editor.exchange.read_plan());
            screen::change(&diff(&["--text", "--unified=0"])?, &said, &self.probes)
        })
    }

    fn fault_when_run(&mut self, commit: &str) -> Result<Option<String>> {
        if let Err(error) = self.start(commit) {
            return Ok(Some(error.cause().into()));
        }
        let Agent { stage, survey } = &self.started[commit];
        if let Some(reason) = screen::tools(&self.footing.review.survey, survey) {
            return Ok(Some(reason));
        }
        let Some(tests) = &self.footing.tests else { return Ok(None) };
        Ok(stage.failure_of(tests)?.map(|said| format!("it broke the project's tests ({said})")))
    }
}

impl Target for Commits<'_> {
    fn measure(&mut self, version: &str, cases: &[&Case], repeat: usize) -> Result<Vec<Trial>> {
        self.start(version)?;
        let agent = &self.started[version];
        let scenario = |case: &&Case| {
            let planned = self.footing.scenarios[&case.id].clone();
            Scenario { case: for_repeat(case, repeat), ..planned }.adapted_to(&agent.survey)
        };
        let scenarios: Vec<Scenario> = cases.iter().map(scenario).collect();
        let progress = Progress::new(&version[..SHORT_HASH], scenarios.len());
        let (provider, record) = (self.provider.as_ref(), &self.workshop.record);
        let trials =
            agent.run(&scenarios, provider, record, Stop::Never, |one| progress.add(one))?;
        Ok(with_own_ids(trials, cases))
    }

    fn propose(&mut self, brief: &Brief) -> Result<Proposal> {
        let Some(edit) = self.workshop.edit(brief.round, || self.brief_text(brief))? else {
            return Ok(Proposal::Awaited);
        };
        Ok(Proposal::Made(Candidate { veto: self.veto(&edit)?, ..edit.candidate }))
    }

    fn undo(&mut self, round: usize) -> Result<()> {
        self.workshop.undo(round)
    }

    fn is_exact(&self) -> bool {
        self.provider.is_none()
    }
}
