//! A quick look at a project.

use std::path::Path;

use abatis_core::Result;
use abatis_core::config::Config;
use abatis_eval::agent::lock;
use abatis_eval::agent::profile::{Signal, Tables};
use abatis_eval::verdict::Gates;
use abatis_scan::accepted::{AuditSettings, Suppressions};
use abatis_scan::source::prompts::{self, Prompt};
use abatis_scan::source::tools::{self, Expected, Tool};
use abatis_scan::walk::Folder;

use crate::commands::agent::workflow;
use crate::flags::agent::{AgentSection, Regulations, usual_command};
use crate::flags::probes::ProbesSection;
use crate::flags::target::TargetSection;

const NAMED: usize = 4;

pub struct Found {
    pub prompts: Vec<Prompt>,
    /// How the agent seems to be started, if the project calls a model.
    pub command: Option<Vec<String>>,
    model_calls: Vec<String>,
    tools: Vec<Tool>,
    settings: Vec<String>,
    target: TargetSection,
    has_agent_command: bool,
    has_config: bool,
    has_lock: bool,
}

impl Found {
    pub fn in_folder(path: &Path) -> Result<Self> {
        let (config, folder) = (Config::in_folder(path)?, Folder::open(path)?);
        check_every_section(&config)?;
        let model_calls = workflow::map(&folder, &Tables::built_in()?)
            .remove(&Signal::CallsModel)
            .unwrap_or_default();
        Ok(Self {
            prompts: prompts::find(path).map(|found| found.prompts).unwrap_or_default(),
            command: usual_command(path).filter(|_| !model_calls.is_empty()),
            model_calls,
            tools: tools::inventory(&folder, &Expected::default()).tools,
            settings: abatis_scan::config::audit(&folder).read.into_iter().collect(),
            target: config.section()?,
            has_agent_command: !config.section::<AgentSection>()?.command.is_empty(),
            has_config: config.path().exists(),
            has_lock: path.join(lock::FILE_NAME).exists(),
        })
    }

    pub fn facts(&self) -> Vec<String> {
        let lists = [
            (
                "System prompts",
                self.prompts
                    .iter()
                    .map(|prompt| format!("{}:{}", prompt.file, prompt.line))
                    .collect(),
            ),
            ("Calls to a model", self.model_calls.clone()),
            ("Tools", self.tools.iter().map(|tool| tool.name.clone()).collect()),
            ("Agent configuration", self.settings.clone()),
        ];
        let fact = |(what, names): (&str, Vec<String>)| {
            let more = if names.len() > NAMED {
                format!(", and {} more", names.len() - NAMED)
            } else {
                String::new()
            };
            (!names.is_empty())
                .then(|| format!("{what}: {}{more}", names[..names.len().min(NAMED)].join(", ")))
        };
        lists.into_iter().filter_map(fact).collect()
    }

    /// Each command with what it is for.
    pub fn steps(&self) -> Vec<(String, &'static str)> {
        let (calls_model, is_anything) =
            (self.has_agent_command || !self.model_calls.is_empty(), !self.facts().is_empty());
        let command =
            if self.has_agent_command || self.command.is_some() { "" } else { " -- COMMAND" };
        let only = self.prompts.first().filter(|_| self.prompts.len() == 1);
        let place = if only.is_some() || self.target.prompt.is_some() { "" } else { " FILE:LINE" };
        let knows_model = self.target.model.is_some()
            || only.is_some_and(|prompt| prompt.model.is_some() && prompt.provider.is_some());
        let model = if knows_model { "" } else { " --model PROVIDER/NAME" };
        let steps = [
            (self.has_lock, "verify".into(), "see whether a protection has regressed"),
            (calls_model, format!("agent check{command}"), "attack the agent, with no key"),
            (
                !self.prompts.is_empty(),
                format!("prompt check{place}{model}"),
                "attack a prompt on your model",
            ),
            (
                calls_model || !self.tools.is_empty() || !self.settings.is_empty(),
                "audit".into(),
                "review configuration, tools and code",
            ),
            (!self.tools.is_empty(), "threat-model draft".into(), "start a threat model"),
            (is_anything && !self.has_config, "init".into(), "write abatis.yaml"),
            (true, "--help".into(), "list every command"),
        ];
        steps
            .into_iter()
            .filter(|(applies, ..)| *applies)
            .map(|(_, command, purpose): (_, String, _)| (format!("abatis {command}"), purpose))
            .collect()
    }
}

/// Each command reads only its own section, so this is the one place that finds any mistake.
fn check_every_section(config: &Config) -> Result<()> {
    config.section::<ProbesSection>()?;
    config.section::<Gates>()?;
    config.section::<Regulations>()?;
    config.section::<abatis_guard::Settings>()?;
    config.section::<abatis_policy::Policy>()?;
    config.section::<AuditSettings>()?;
    config.section::<Suppressions>().map(drop)
}
