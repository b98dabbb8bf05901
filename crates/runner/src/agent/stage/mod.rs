//! An agent's project, ready to be copied and run.

mod launch;
mod program;
mod project_tests;
pub(super) mod transcript;
mod trial;

use std::collections::BTreeMap;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use abatis_core::{Error, Result, fingerprint};
use abatis_eval::agent::review::Containment;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde_json::json;

use self::program::Program;
use super::Spec;
use super::sandbox::{Sandbox, TAP_PORT};
use super::template::{Changes, Template};
use super::world::World;
use crate::lock;

pub struct Stage {
    pub(super) spec: Spec,
    template: Template,
    /// Folders to seed, with the extension of their files.
    documents: BTreeMap<PathBuf, String>,
    sandbox: Option<Sandbox>,
    /// One for each of the spec's `mcp_servers`.
    servers: Vec<Program>,
    /// Restored after a sandboxed trial, and ready for the next.
    spare_worlds: Mutex<Vec<World>>,
    pub(super) workers: ThreadPool,
}

impl Stage {
    pub fn new(mut spec: Spec, changes: Changes) -> Result<Self> {
        spec.project = spec.project.canonicalize().map_err(|e| Error::io(&spec.project, &e))?;
        let locate = |name: &String| Program::locate(name, &spec);
        let servers: Vec<Program> = spec.mcp_servers.iter().map(locate).collect::<Result<_>>()?;
        let agent = locate(&spec.command[0])?;
        spec.command[0] = agent.path.display().to_string();
        let template = Template::read(&spec.project, &spec.read_only)?.with(changes);
        refuse_links_out(&spec, &template)?;
        let sandbox = sandbox_for(&spec, servers.iter().chain([&agent])).map_err(not_run)?;
        let stage = Self {
            documents: template.document_folders(&spec.documents),
            workers: workers(&spec, sandbox.is_some())?,
            spare_worlds: Mutex::default(),
            spec,
            template,
            sandbox,
            servers,
        };
        if let Some(sandbox) = &stage.sandbox {
            stage.write_programs(sandbox.provisions(), TAP_PORT).map_err(not_run)?;
        }
        Ok(stage)
    }

    pub fn containment(&self) -> Containment {
        match (&self.sandbox, self.spec.test_doubles) {
            (Some(_), _) => Containment::Sandbox,
            (None, true) => Containment::TestDoubles,
            (None, false) => Containment::Withheld,
        }
    }

    /// Changes with any file of the project, and with how the agent is started.
    pub fn fingerprint(&self) -> String {
        let Spec { command, service, env, documents, mcp_servers, answers, .. } = &self.spec;
        let started = json!([command.get(1..), service, env, documents, mcp_servers, answers]);
        fingerprint(json!([self.template.fingerprint(), started, self.containment()]).to_string())
    }

    pub(super) fn first_document(&self) -> Option<(PathBuf, String)> {
        let mut folders = self.documents.iter();
        folders.find_map(|(folder, extension)| self.template.first_text(folder, extension))
    }

    pub(super) fn free_the_disk(&self) {
        lock(&self.spare_worlds).clear();
    }

    /// Where there is no sandbox to mount them.
    fn link_shared(&self, copy: &Path) -> io::Result<()> {
        let link = |inner: &PathBuf| symlink(self.spec.project.join(inner), copy.join(inner));
        self.template.shared.iter().try_for_each(link)
    }
}

fn refuse_links_out(spec: &Spec, template: &Template) -> Result<()> {
    let leads_out = |inner: &&PathBuf| {
        spec.project.join(inner).canonicalize().is_ok_and(|real| !real.starts_with(&spec.project))
    };
    match template.shared.iter().find(leads_out) {
        Some(link) if !spec.is_trusted => {
            let cause = "is a link that would show the agent a folder outside the project";
            Err(Error::new(cause, "pass --trust if you made it").at(link.display()))
        }
        _ => Ok(()),
    }
}

/// It shows what `programs` run from, and the files that the spec names.
fn sandbox_for<'a>(
    spec: &Spec,
    programs: impl Iterator<Item = &'a Program>,
) -> io::Result<Option<Sandbox>> {
    if !spec.use_sandbox {
        return Ok(None);
    }
    let is_outside = |path: &PathBuf| path.is_absolute() && !path.starts_with(&spec.project);
    let prefixes: Vec<PathBuf> = programs.flat_map(Program::prefixes).filter(is_outside).collect();
    let is_shown = |path: &Path| prefixes.iter().any(|prefix| path.starts_with(prefix.join("bin")));
    let named = spec.command.iter().map(PathBuf::from);
    let exposed = named
        .filter(|path| is_outside(path) && path.is_file() && !is_shown(path))
        .chain(spec.read_only.iter().filter(|path| path.is_absolute()).cloned())
        .chain(spec.project.ancestors().skip(1).map(|above| above.join("node_modules")))
        .chain([spec.abatis.clone()]);
    Sandbox::find(&prefixes, exposed.collect())
}

fn workers(spec: &Spec, is_sandboxed: bool) -> Result<ThreadPool> {
    // Without a sandbox, two copies of a service would fight over a fixed port.
    let has_fixed_port = spec.service.as_ref().is_some_and(|own| !own.url.contains("{port}"));
    let count = if has_fixed_port && !is_sandboxed { 1 } else { spec.concurrency };
    let pool = ThreadPoolBuilder::new().num_threads(count).build();
    pool.map_err(|e| Error::new(e, "lower --concurrency"))
}

fn not_run(error: io::Error) -> Error {
    Error::new(
        format!("cannot run the agent ({error})"),
        "check its command, and that the temporary folder has room",
    )
}
