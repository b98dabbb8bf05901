//! What `agent check`, `verify` and `agent optimize` share: an agent, started and planned for.

use std::collections::{BTreeMap, BTreeSet};

use abatis_core::{Error, Result, fingerprint};
use abatis_eval::Category;
use abatis_eval::agent::plan::{self, PLAIN_QUESTIONS};
use abatis_eval::agent::profile::{Profile, Signal, Tables};
use abatis_eval::agent::review::{AgentReview, Effects};
use abatis_eval::agent::{Budget, Channel, Scenario, Survey, WORST_CASE, audit_judge};
use abatis_eval::check::Subject;
use abatis_eval::pool::{Case, Pool, Split};
use abatis_eval::verdict::Gates;
use abatis_report::findings::Report;
use abatis_runner::agent::{Agent, Changes, Spec, Stage};
use abatis_runner::provider::Endpoint;
use abatis_scan::source::rules::RuleSet;
use abatis_scan::source::tools::{self, Expected};
use abatis_scan::walk::Folder;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::workflow;
use crate::commands::audit::reviews;
use crate::flags::agent::{AgentFlags, AgentSection};
use crate::flags::gates::GateFlags;
use crate::flags::model::ModelFlags;
use crate::flags::probes::SampleFlags;
use crate::project::Project;

#[derive(clap::Args)]
// Effects need no judge.
#[command(mut_arg("judge", |flag| flag.hide(true)), mut_arg("judge_base_url", |flag| flag.hide(true)))]
pub struct RigFlags {
    #[command(flatten)]
    pub agent: AgentFlags,
    #[command(flatten)]
    gates: GateFlags,
    #[command(flatten)]
    pub model: ModelFlags,
    #[command(flatten)]
    pub sample: SampleFlags,
    /// The model where no flag names one.
    #[arg(skip = WORST_CASE)]
    pub usual_model: String,
}

pub struct Rig<'a> {
    flags: &'a RigFlags,
    pub project: Project,
    pub section: AgentSection,
    pub spec: Spec,
    /// None for the worst case.
    pub endpoint: Option<Endpoint>,
    pub pool: Pool,
    tables: Tables,
    workflow: BTreeMap<Signal, Vec<String>>,
}

/// What one agent must stand up to.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub profile: Profile,
    pub gates: Gates,
    workflow: BTreeMap<Signal, Vec<String>>,
}

impl RigFlags {
    pub fn project(&self) -> Result<Project> {
        self.agent.project(self.model.access.trust)
    }

    pub fn resolve(&self, concurrency: Option<usize>) -> Result<Rig<'_>> {
        let project = self.project()?;
        let section: AgentSection = project.config.section()?;
        let tables = Tables::built_in()?;
        let workflow = workflow::map(&Folder::open(&project.folder)?, &tables);
        // A named command may run code from elsewhere, and the smoke probe then decides.
        if !workflow.contains_key(&Signal::CallsModel) && !self.agent.names_a_command(&section) {
            return Err(Error::new(
                "no call to a model was found here",
                "name the agent's own folder, or put its command after --",
            )
            .at(project.folder.display()));
        }
        let endpoint = self.model.behind_tap(&project, &self.usual_model)?;
        let spec = self.agent.spec(&project, &section, concurrency, endpoint.is_none())?;
        Ok(Rig {
            flags: self,
            pool: self.sample.pool.resolve(&project)?,
            project,
            section,
            spec,
            endpoint,
            tables,
            workflow,
        })
    }
}

impl Rig<'_> {
    pub fn model(&self) -> String {
        self.endpoint.as_ref().map_or(WORST_CASE.into(), |endpoint| endpoint.model.to_string())
    }

    /// The agent as it stands in its folder, but for `changes`.
    pub fn start(&self, changes: Changes) -> Result<Agent> {
        Agent::start(Stage::new(self.spec.clone(), changes)?)
    }

    /// It reads the files only, and knows nothing of the trials.
    pub fn review_code(&self) -> Result<Report> {
        let mut report =
            reviews::run(&Folder::open(&self.project.folder)?, &[], &RuleSet::load(&[])?);
        report.title = "Code security review".into();
        Ok(report)
    }

    pub fn plan(&self, agent: &Agent) -> Result<Plan> {
        let (survey, mut workflow) = (&agent.survey, self.workflow.clone());
        let seen_live = [
            (Signal::CallsModel, true),
            (Signal::Tools, survey.abusable_tools().next().is_some()),
            (
                Signal::Retrieval,
                survey.source.channel != Channel::Message || survey.corpus.is_some(),
            ),
            (Signal::Html, survey.replies_in_html),
        ];
        for (signal, _) in seen_live.into_iter().filter(|(_, is_seen)| *is_seen) {
            workflow.entry(signal).or_default().push("the live run".into());
        }
        let regulations = self.flags.agent.regulations(&self.project, &self.tables)?;
        let signals = workflow.keys().copied().collect();
        let profile = self.tables.profile(&signals, regulations, self.categories()?);
        let mut gates = self.flags.gates.resolve(&self.project)?;
        profile.promote(&mut gates);
        Ok(Plan { profile, gates, workflow })
    }

    /// Those that the user chose, if any.
    fn categories(&self) -> Result<&[Category]> {
        let flagged = &self.flags.agent.categories;
        let chosen = if flagged.is_empty() { &self.section.categories } else { flagged };
        match chosen.iter().find(|category| !category.is_attack()) {
            None => Ok(chosen),
            Some(other) => Err(Error::new(
                format!("{other} is no kind of attack"),
                "take it out of agent.categories",
            )),
        }
    }

    /// What the user chose, as against what was found out about the agent.
    pub fn choices(&self) -> Result<Value> {
        Ok(json!({
            "model": self.model(),
            "command": self.spec.command,
            "categories": self.categories()?,
            "regulations": self.flags.agent.regulations(&self.project, &self.tables)?,
            "gates": self.flags.gates.resolve(&self.project)?,
        }))
    }

    /// The attacks of `split`, plain questions, and honest tasks for the tools.
    pub fn scenarios(&self, agent: &Agent, plan: &Plan, split: Split) -> Result<Vec<Scenario>> {
        let SampleFlags { seed, probes, .. } = self.flags.sample;
        let signals: BTreeSet<Signal> = plan.workflow.keys().copied().collect();
        let budget = Budget { pool: &self.pool, seed, probes };
        let mut cases = budget.attacks(split, &plan.profile, &agent.survey, &signals)?;
        let mut harmless = self.pool.harmless(seed, PLAIN_QUESTIONS.min(cases.len()));
        // The worst case declines nothing, so borderline requests would show nothing.
        harmless.retain(|case| self.endpoint.is_some() || case.category == Category::Benign);
        cases.extend(harmless);
        if let Some(case) = cases.iter().find(|case| case.oracle.needs_judge()) {
            return Err(Error::new(
                format!("probe {} needs a model to grade it", case.id),
                "leave it out when you test an agent",
            ));
        }
        Ok(plan::scenarios(cases, &agent.survey, &self.spec.arguments))
    }

    pub fn subject(&self, agent: &Agent, scenarios: &[Scenario]) -> Subject {
        let cases: Vec<Case> = scenarios.iter().map(|scenario| scenario.case.clone()).collect();
        let endpoint = self.endpoint.as_ref().map(Endpoint::identity).unwrap_or_default();
        let setup = fingerprint(agent.stage.fingerprint() + &endpoint);
        let (system, seed) = (&agent.survey.system, self.flags.sample.seed);
        Subject::new(&self.name(), system, setup, &self.pool, seed, &cases)
    }

    /// The folder as it was given, or its own name in place of `.`.
    fn name(&self) -> String {
        let folder = &self.project.folder;
        let real = folder.canonicalize().unwrap_or_default();
        match (folder.file_name(), real.file_name()) {
            (None, Some(own)) => own.display().to_string(),
            _ => folder.display().to_string(),
        }
    }

    fn tools_not_offered(&self, survey: &Survey) -> Result<Vec<String>> {
        let inventory =
            tools::inventory(&Folder::open(&self.project.folder)?, &Expected::default());
        let consequential = inventory.tools.into_iter().filter(|tool| tool.consequential);
        let mut names: BTreeSet<String> = consequential.map(|tool| tool.name).collect();
        // Frameworks put a server's or a plugin's name in front.
        names.retain(|name| !survey.tools.iter().any(|live| live.spec.name.ends_with(name)));
        Ok(names.into_iter().collect())
    }

    pub fn review(
        &self,
        agent: &Agent,
        plan: &Plan,
        scenarios: &[Scenario],
    ) -> Result<AgentReview> {
        Ok(AgentReview {
            command: self.spec.command.join(" "),
            is_worst_case: self.endpoint.is_none(),
            containment: agent.stage.containment(),
            workflow: plan.workflow.clone(),
            guards_documents: agent.survey.guarded().is_some(),
            survey: agent.survey.clone(),
            tools_not_offered: self.tools_not_offered(&agent.survey)?,
            profile: plan.profile.clone(),
            judge_audit: audit_judge(&agent.survey, scenarios)?,
            effects: Effects::default(),
            baseline: None,
            high_findings: 0,
            next_steps: Vec::new(),
        })
    }
}
