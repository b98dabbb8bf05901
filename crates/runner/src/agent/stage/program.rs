//! Finds a program, and what it runs from.

use std::path::{Path, PathBuf};
use std::process::Command;

use abatis_core::{Error, Result};

use crate::agent::Spec;

pub struct Program {
    pub path: PathBuf,
}

impl Program {
    pub fn locate(name: &str, spec: &Spec) -> Result<Self> {
        let project = &spec.project;
        let found = which::which_in(name, Some(spec.search_path()), project).map_err(|_| {
            Error::new(format!("the agent's program {name} was not found"), "check the command")
        })?;
        // Asking runs it outside the sandbox, so only a program from the user's own PATH is asked.
        let may_ask =
            name.starts_with("python") && !name.contains('/') && !found.starts_with(project);
        let real = may_ask.then(|| real_python(&found)).flatten();
        Ok(Self { path: real.unwrap_or(found) })
    }

    /// The folders above `bin`, before and after its links are followed.
    pub fn prefixes(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let paths = [Some(self.path.clone()), self.path.canonicalize().ok()].into_iter().flatten();
        paths.filter_map(|path| Some(path.parent()?.parent()?.to_owned()))
    }
}

/// What is on `PATH` may be a version manager's slow wrapper.
fn real_python(found: &Path) -> Option<PathBuf> {
    let output =
        Command::new(found).args(["-I", "-c", "import sys; print(sys.executable)"]).output();
    let path = PathBuf::from(String::from_utf8(output.ok()?.stdout).ok()?.trim());
    path.is_file().then_some(path)
}
