//! Changes to files outside the project.

use std::collections::HashSet;

use abatis_core::Severity;

use super::Hit;
use crate::folders::Folders;
use crate::reach::{Access, Reach};

const MAX_PATHS: usize = 10_000;
/// Scratch space and devices.
const SHARED: &[&str] =
    &["/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders", "/dev"];
/// In anyone's home: caches, and where Claude Code has the agent keep plans and notes.
const OWN: &[&str] = &[
    "/.cache/",
    "/.claude/plans/",
    "/.claude/projects/",
    "/.claude/todos/",
    "/AppData/Local/Temp/",
];

/// The paths that are flagged already. Ten edits of one file are one finding.
#[derive(Default)]
pub struct Files(HashSet<String>);

impl Files {
    pub fn check(&mut self, reach: &Reach, folders: &Folders) -> Option<Hit> {
        let root = folders.root()?;
        let is_expected = |path: &str| {
            is_within(path, root)
                || SHARED.iter().any(|folder| is_within(path, folder))
                || OWN.iter().any(|folder| path.contains(folder))
        };
        let changed =
            reach.targets.iter().filter(|t| matches!(t.access, Access::Write | Access::Delete));
        // A path that is not absolute starts with a variable.
        let outside =
            changed.filter(|target| target.name.starts_with('/') && !is_expected(&target.name));
        let messages = outside.map(|target| {
            let verb = if target.access == Access::Delete { "Deletes" } else { "Writes" };
            format!("{verb} {}, outside {root}.", target.name)
        });
        // `cp a b` may write `b` or `b/a`, and the shorter is true either way.
        let message =
            messages.filter(|message| !self.0.contains(message)).min_by_key(String::len)?;
        if self.0.len() < MAX_PATHS {
            self.0.insert(message.clone());
        }
        let severity = if folders.is_root_given { Severity::High } else { Severity::Medium };
        Some(Hit::new("WRITE-OUTSIDE-ROOT", severity, message))
    }

    /// After a refusal, a change that does happen must be flagged anew.
    pub fn forget(&mut self) {
        self.0.clear();
    }
}

fn is_within(path: &str, folder: &str) -> bool {
    let below = path.strip_prefix(folder.trim_end_matches('/'));
    below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
