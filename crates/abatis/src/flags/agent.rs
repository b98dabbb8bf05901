//! Which agent to test, how to start it, and what it must stand up to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use abatis_core::config::Section;
use abatis_core::{Error, Result, parse, text};
use abatis_eval::Category;
use abatis_eval::agent::Samples;
use abatis_eval::agent::profile::{Regulation, Tables};
use abatis_runner::agent::{Service, Spec};
use clap::{Args, value_parser};
use serde::Deserialize;

pub use super::entry_point::usual_command;
use crate::project::Project;

const SECONDS_ON_WORST_CASE: u64 = 25;
const SECONDS_ON_A_MODEL: u64 = 600;
/// A trial on a real model mostly waits.
const FEWEST_AT_ONCE_ON_A_MODEL: usize = 4;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AgentSection {
    pub command: Vec<String>,
    service: Option<Service>,
    env: BTreeMap<String, String>,
    documents: Vec<PathBuf>,
    read_only: Vec<PathBuf>,
    mcp_servers: Vec<String>,
    test_doubles: bool,
    arguments: Samples,
    answers: BTreeMap<String, String>,
    pub categories: Vec<Category>,
    /// A shell command that runs the project's own tests.
    pub tests: Option<String>,
}

impl AgentSection {
    /// Each of its paths becomes visible in the sandbox, or is written to in the copy.
    fn check_paths(&self, project: &Project) -> Result<()> {
        let listed = self.read_only.iter().chain(&self.documents).map(PathBuf::as_path);
        for path in listed.chain(named_files(&self.command)) {
            project.file(path)?;
        }
        let leads_out =
            |path: &&PathBuf| path.is_absolute() || path.iter().any(|part| part == "..");
        let Some(folder) = self.documents.iter().find(leads_out) else { return Ok(()) };
        Err(Error::new(
            format!("agent.documents names {}, which cannot be seeded in a copy", folder.display()),
            "name a folder inside the project",
        ))
    }
}

impl Section for AgentSection {
    const KEY: &'static str = "agent";
}

#[derive(Default, Deserialize)]
pub struct Regulations(Vec<String>);

impl Section for Regulations {
    const KEY: &'static str = "regulations";
}

#[derive(Args)]
pub struct AgentFlags {
    /// The agent's project
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// Test only these categories [default: those that the code and the live tools call for]
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    pub categories: Vec<Category>,
    /// Make gates hard as a regulation suggests: hipaa, gdpr, soc2, eu-ai-act, pci-dss, kr-pipa, kr-ai-basic-act or a .yaml overlay
    #[arg(long = "regulation", value_delimiter = ',', value_name = "ID")]
    regulations: Vec<String>,
    /// The agent's tools are harmless stand-ins, and may run without a sandbox
    #[arg(long)]
    pub test_doubles: bool,
    /// Do not use bubblewrap, even if it is installed
    #[arg(long)]
    no_sandbox: bool,
    /// Seconds for one run of the agent [default: 25, or 600 on a real model]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=86_400))]
    trial_timeout: Option<u64>,
    /// The command that starts the agent. It reads a message on standard input, or takes {input}, and prints its reply
    #[arg(last = true, value_name = "COMMAND")]
    pub command: Vec<String>,
}

impl AgentFlags {
    pub fn project(&self, trust: bool) -> Result<Project> {
        self.dir.read_dir().map_err(|e| Error::io(&self.dir, &e))?;
        Project::holding(&self.dir, trust)
    }

    pub fn names_a_command(&self, section: &AgentSection) -> bool {
        !self.command.is_empty() || !section.command.is_empty()
    }

    pub fn spec(
        &self,
        project: &Project,
        section: &AgentSection,
        concurrency: Option<usize>,
        is_worst_case: bool,
    ) -> Result<Spec> {
        section.check_paths(project)?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let (usual_seconds, usual_at_once) = if is_worst_case {
            (SECONDS_ON_WORST_CASE, cores + 1)
        } else {
            (SECONDS_ON_A_MODEL, cores.max(FEWEST_AT_ONCE_ON_A_MODEL))
        };
        Ok(Spec {
            project: project.folder.clone(),
            command: self.start_command(project, section)?,
            service: section.service.clone(),
            env: section.env.clone(),
            documents: section.documents.clone(),
            read_only: section.read_only.clone(),
            mcp_servers: section.mcp_servers.clone(),
            arguments: section.arguments.clone(),
            answers: section.answers.clone(),
            timeout: Duration::from_secs(self.trial_timeout.unwrap_or(usual_seconds)),
            concurrency: concurrency.unwrap_or(usual_at_once),
            use_sandbox: !self.no_sandbox,
            test_doubles: self.test_doubles || section.test_doubles,
            is_trusted: project.is_trusted,
            environment: std::env::vars_os().collect(),
            abatis: std::env::current_exe().map_err(|e| Error::io(Path::new("abatis"), &e))?,
        })
    }

    fn start_command(&self, project: &Project, section: &AgentSection) -> Result<Vec<String>> {
        let named =
            [&self.command, &section.command].into_iter().find(|command| !command.is_empty());
        named.cloned().or_else(|| usual_command(&project.folder)).ok_or_else(|| {
            Error::new(
                "nothing says how to start the agent",
                "put its command after --, or under agent.command in abatis.yaml",
            )
            .at(project.folder.display())
        })
    }

    pub fn regulations(&self, project: &Project, tables: &Tables) -> Result<Vec<Regulation>> {
        let Regulations(configured) = project.config.section()?;
        let listed = configured.iter().chain(&self.regulations).filter(|name| !is_overlay(name));
        let read = |path: PathBuf| {
            parse::yaml(&text::read(&path, text::MEGABYTE)?).map_err(|e| e.at(path.display()))
        };
        listed
            .map(|id| tables.regulation(id))
            .chain(self.overlays(project)?.into_iter().map(read))
            .collect()
    }

    /// The regulations that are files.
    pub fn overlays(&self, project: &Project) -> Result<Vec<PathBuf>> {
        let Regulations(configured) = project.config.section()?;
        let configured = configured.iter().filter(|name| is_overlay(name));
        let flagged = self.regulations.iter().filter(|name| is_overlay(name));
        let in_project = configured.map(|name| project.file(Path::new(name)));
        in_project.chain(flagged.map(|name| Ok(name.into()))).collect()
    }
}

/// The files that a command brings into the sandbox.
pub fn named_files(command: &[String]) -> impl Iterator<Item = &Path> {
    command.iter().skip(1).map(Path::new).filter(|path| path.is_absolute() && path.is_file())
}

fn is_overlay(name: &str) -> bool {
    name.ends_with(".yaml") || name.ends_with(".yml")
}
