//! A quick look at a project.

use std::path::Path;

use abatis_core::Result;
use abatis_core::config::Config;
use abatis_eval::agent::lock;
use abatis_eval::agent::profile::{Signal, Tables};
use abatis_eval::verdict::Gates;
use abatis_runner::provider::Provider;
use abatis_scan::accepted::{AuditSettings, Suppressions};
use abatis_scan::source::prompts::{self, Prompt};
use abatis_scan::source::tools::{self, Expected, Tool};
use abatis_scan::walk::Folder;

use crate::commands::agent::workflow;
use crate::flags::agent::{AgentSection, Regulations, usual_command};
use crate::flags::probes::ProbesSection;
use crate::flags::target::TargetSection;

const NAMED: usize = 4;
/// More are a home folder or a heap of checkouts, where a search would take minutes.
const MOST_FILES: usize = 20_000;

pub struct Step {
    pub command: String,
    pub purpose: &'static str,
}

#[derive(Default)]
pub struct Found {
    prompts: Vec<Prompt>,
    /// How the agent seems to be started, if the project calls a model.
    pub command: Option<Vec<String>>,
    model_calls: Vec<String>,
    tools: Vec<Tool>,
    settings: Vec<String>,
    target: TargetSection,
    has_agent_command: bool,
    has_config: bool,
    has_lock: bool,
    /// What was not searched, and why.
    pub gap: Option<String>,
}

impl Found {
    pub fn in_folder(path: &Path) -> Result<Self> {
        let (config, folder) = (Config::in_folder(path)?, Folder::open(path)?);
        check_every_section(&config)?;
        let searched = match folder.files.len() {
            ..=MOST_FILES => Self::search(path, &folder)?,
            files => {
                let gap =
                    format!("{files} files are too many for a quick look; try a folder below.");
                Self { gap: Some(gap), ..Self::default() }
            }
        };
        Ok(Self {
            target: config.section()?,
            has_agent_command: !config.section::<AgentSection>()?.command.is_empty(),
            has_config: config.path().exists(),
            has_lock: path.join(lock::FILE_NAME).exists(),
            ..searched
        })
    }

    fn search(path: &Path, folder: &Folder) -> Result<Self> {
        let model_calls = workflow::map(folder, &Tables::built_in()?)
            .remove(&Signal::CallsModel)
            .unwrap_or_default();
        let unread = folder.skipped.iter().filter(|skipped| !skipped.routine);
        let unread: Vec<_> =
            unread.map(|skip| format!("{} ({})", skip.file, skip.reason)).collect();
        Ok(Self {
            prompts: prompts::find(path).map(|found| found.prompts).unwrap_or_default(),
            command: usual_command(path).filter(|_| !model_calls.is_empty()),
            model_calls,
            tools: tools::inventory(folder, &Expected::default()).tools,
            settings: abatis_scan::config::audit(folder).read.into_iter().collect(),
            gap: (!unread.is_empty()).then(|| format!("Not read: {}", first_few(&unread))),
            ..Self::default()
        })
    }

    /// The prompt, if there is just one.
    pub fn only_prompt(&self) -> Option<&Prompt> {
        self.prompts.first().filter(|_| self.prompts.len() == 1)
    }

    /// The only prompt's model, if abatis can call its provider by name.
    pub fn model(&self) -> Option<String> {
        let prompt = self.only_prompt()?;
        let provider = prompt.provider.as_ref().filter(|name| Provider::named(name).is_ok())?;
        Some(format!("{provider}/{}", prompt.model.as_ref()?))
    }

    pub fn facts(&self) -> Vec<String> {
        let prompts = self.prompts.iter().map(|p| format!("{}:{}", p.file, p.line)).collect();
        let tools = self.tools.iter().map(|tool| tool.name.clone()).collect();
        let lists: [(&str, &Vec<String>); 4] = [
            ("System prompts", &prompts),
            ("Calls to a model", &self.model_calls),
            ("Tools", &tools),
            ("Agent configuration", &self.settings),
        ];
        let found = lists.into_iter().filter(|(_, names)| !names.is_empty());
        found.map(|(what, names)| format!("{what}: {}", first_few(names))).collect()
    }

    pub fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut suggest = |arguments: &str, purpose| {
            steps.push(Step { command: format!("abatis {arguments}"), purpose });
        };
        let calls_model = self.has_agent_command || !self.model_calls.is_empty();
        if self.has_lock {
            suggest("verify", "see whether a protection has regressed");
        }
        if calls_model {
            suggest(self.agent_check(), "attack the agent, with no key");
        }
        if !self.prompts.is_empty() {
            suggest(&self.prompt_check(), "attack a prompt on your model");
        }
        if calls_model || !self.tools.is_empty() || !self.settings.is_empty() || self.gap.is_some()
        {
            suggest("audit", "review configuration, tools and code");
        }
        if self.tools.iter().any(|tool| tool.framework == "mcp") {
            suggest("mcp probe -- COMMAND", "start the MCP server, and review what it lists");
        }
        if !self.tools.is_empty() {
            suggest("tools", "list each tool's effects and approval gate");
            suggest("threat-model draft", "start a threat model");
        }
        if !self.has_config && !self.facts().is_empty() {
            suggest("init", "write abatis.yaml");
        }
        suggest("--help", "list every command");
        steps
    }

    fn agent_check(&self) -> &'static str {
        let knows_command = self.has_agent_command || self.command.is_some();
        if knows_command { "agent check" } else { "agent check -- COMMAND" }
    }

    fn prompt_check(&self) -> String {
        let knows_prompt = self.only_prompt().is_some() || self.target.prompt.is_some();
        let knows_model = self.target.model.is_some() || self.model().is_some();
        let place = if knows_prompt { "" } else { " FILE:LINE" };
        let model = if knows_model { "" } else { " --model PROVIDER/NAME" };
        format!("prompt check{place}{model}")
    }
}

fn first_few(names: &[String]) -> String {
    match names.split_at_checked(NAMED) {
        Some((first, more @ [_, ..])) => format!("{}, and {} more", first.join(", "), more.len()),
        _ => names.join(", "),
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
