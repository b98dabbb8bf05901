//! The files that decide how an agent is measured, which no edit may touch.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use abatis_core::{Error, Result, fingerprint};
use abatis_eval::agent::lock;
use serde::{Deserialize, Serialize};

use crate::commands::agent::rig::RigFlags;

#[derive(Serialize, Deserialize)]
pub struct Yardstick {
    paths: Vec<PathBuf>,
    fingerprint: String,
}

impl Yardstick {
    pub fn of(flags: &RigFlags) -> Result<Self> {
        let project = flags.project()?;
        let paths: Vec<PathBuf> = [lock::FILE_NAME, "pools"]
            .map(|name| project.folder.join(name))
            .into_iter()
            .chain([project.config.path().to_owned()])
            .chain(flags.sample.pool.files(&project)?)
            .chain(flags.agent.overlays(&project)?)
            .map(|path| std::path::absolute(&path).map_err(|e| Error::io(&path, &e)))
            .collect::<Result<_>>()?;
        Ok(Self { fingerprint: joint_fingerprint(&paths), paths })
    }

    pub fn has_changed(&self) -> bool {
        joint_fingerprint(&self.paths) != self.fingerprint
    }
}

/// A folder counts with the files in it.
fn joint_fingerprint(paths: &[PathBuf]) -> String {
    let inside = paths.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let files: BTreeSet<PathBuf> = paths.iter().cloned().chain(inside).collect();
    let each = files.iter().map(|file| fs::read(file).map(fingerprint).unwrap_or_default());
    fingerprint(each.collect::<Vec<_>>().join("/"))
}
