//! The flags that choose a policy and a catalog.

use std::path::{Path, PathBuf};

use abatis_core::config::Config;
use abatis_core::{Error, Result, text};
use abatis_policy::command::Context;
use abatis_policy::{Catalog, Gate, Policy, Workspace};

use crate::output;

#[derive(clap::Args)]
pub struct Setup {
    /// The agent's tools, as an MCP tools/list result; without it, roles come from each call
    #[arg(long, value_name = "CATALOG.json")]
    tools: Option<PathBuf>,
    /// Use the policy in this file, in place of ./abatis.yaml, and trust it
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Report objections, but allow every call
    #[arg(long)]
    observe: bool,
}

impl Setup {
    pub fn gate(&self) -> Result<Gate> {
        let home = std::env::home_dir().ok_or_else(|| Error::new("no home folder", "set HOME"))?;
        let folder = std::env::current_dir().map_err(|e| Error::io(Path::new("."), &e))?;
        let mut policy = self.policy(&home)?;
        if self.observe {
            policy.observe_only();
        }
        let catalog = self.tools.as_deref().map(read_catalog).transpose()?.unwrap_or_default();
        let (project, home) = (folder.display().to_string(), home.display().to_string());
        let context = Context { cwd: project.clone(), project, home, ..Context::default() };
        let workspace = Some(Workspace { context, remotes: Vec::new() });
        Ok(Gate { policy, catalog, workspace, ..Gate::default() })
    }

    fn policy(&self, home: &Path) -> Result<Policy> {
        let user = Config::of_user(home)?;
        if let Some(path) = &self.policy {
            return Ok(user.section::<Policy>()?.merge(read_policy(path)?, true));
        }
        in_force(&user, &Config::in_folder(Path::new("."))?)
    }
}

/// The user's policy, with as much of the project's as counts. The rest is named in a note.
pub fn in_force(user: &Config, project: &Config) -> Result<Policy> {
    let policy = Policy::load(user, project)?;
    let ignored = policy.ignored();
    if !ignored.is_empty() {
        output::note(format_args!(
            "abatis: this folder is not trusted, so its policy only tightens. \
             Ignored: {}. Pass --policy abatis.yaml to use all of it.",
            ignored.join(", ")
        ));
    }
    Ok(policy)
}

/// A file that was named as a policy must hold one.
pub fn read_policy(path: &Path) -> Result<Policy> {
    let policy: Policy = Config::open(path)?.section()?;
    if policy.is_empty() {
        let error =
            Error::new("nothing is set under `policy:`", "draft a policy with `abatis gate init`");
        return Err(error.at(path.display()));
    }
    Ok(policy)
}

pub fn read_catalog(path: &Path) -> Result<Catalog> {
    let json = serde_json::from_str(&text::read(path, 64 * text::MEGABYTE)?)
        .map_err(|e| Error::new(e, "correct the JSON"));
    let catalog =
        json.and_then(|json| Catalog::from_json(&json)).map_err(|e| e.at(path.display()))?;
    if catalog.tools().next().is_none() {
        return Err(
            Error::new("the list of tools is empty", "list the agent's tools").at(path.display())
        );
    }
    Ok(catalog)
}
