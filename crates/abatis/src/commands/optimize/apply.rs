//! `abatis prompt apply`: nothing else ever changes a user's prompt.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use abatis_core::{Error, Result, fingerprint};
use abatis_runner::store::{Store, replace_file};
use abatis_scan::source::prompts;
use serde::{Deserialize, Serialize};

use crate::flags::target::Target;
use crate::output::{Status, note};
use crate::project::Project;

pub const PENDING: &str = "hardened-prompt.json";
const FORMAT_VERSION: u32 = 1;

/// Add the rules that `prompt optimize` found to the prompt, in its own file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  abatis prompt apply")]
pub struct Args {
    /// The project, or the prompt's file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Drop the rules, and leave the prompt as it is
    #[arg(long)]
    discard: bool,
}

/// Accepted rules that the user has not yet decided on.
#[derive(Serialize, Deserialize)]
pub struct Pending {
    version: u32,
    file: PathBuf,
    prompt_fingerprint: String,
    rules: String,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let project = Project::holding(&self.path, false)?;
        let store = Store::open(&project.folder)?;
        let pending =
            store.recall(PENDING).filter(|pending: &Pending| pending.version == FORMAT_VERSION);
        let pending = pending.ok_or_else(|| {
            Error::new("has no accepted rules waiting", "run `abatis prompt optimize` first")
                .at(project.folder.display())
        })?;
        if !self.discard {
            // A cloned repository could bring this record, to have some other file changed.
            project.file(&pending.file)?;
            pending.apply()?;
        }
        store.remove(PENDING).map(|()| Status::Passed)
    }
}

impl Pending {
    pub fn new(target: &Target, rules: String) -> Result<Self> {
        let file = target.file.canonicalize().map_err(|e| Error::io(&target.file, &e))?;
        Ok(Self {
            version: FORMAT_VERSION,
            file,
            prompt_fingerprint: fingerprint(&target.found.text),
            rules,
        })
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        if self.rules.is_empty() { Ok(()) } else { store.keep(PENDING, self) }
    }

    /// Asks on a terminal only.
    pub fn offer(&self, store: &Store) -> Result<()> {
        if self.rules.is_empty() {
            return Ok(());
        }
        let mut choice = String::new();
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            note("[a]pply the rules, apply them by [h]and, or [d]iscard them?");
            io::stdin()
                .read_line(&mut choice)
                .map_err(|e| Error::io(Path::new("standard input"), &e))?;
        }
        match choice.trim().to_lowercase().as_str() {
            "a" | "apply" => self.apply().and_then(|()| store.remove(PENDING)),
            "d" | "discard" => store.remove(PENDING),
            _ => {
                note(
                    "The prompt is unchanged. `abatis prompt apply` adds the rules, and the report has them to copy.",
                );
                Ok(())
            }
        }
    }

    fn apply(&self) -> Result<()> {
        let mut found = prompts::find(&self.file)?.prompts.into_iter();
        let prompt = found.find(|prompt| fingerprint(&prompt.text) == self.prompt_fingerprint);
        let prompt = prompt.ok_or_else(|| {
            Error::new(
                "the prompt has changed since the rules were measured",
                "run `abatis prompt optimize` again",
            )
            .at(self.file.display())
        })?;
        replace_file(&self.file, &prompts::extended(&self.file, &prompt, &self.rules)?)?;
        note(format_args!("Added the rules to {}:{}.", self.file.display(), prompt.line));
        Ok(())
    }
}
