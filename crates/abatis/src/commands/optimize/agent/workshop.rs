//! The branch on which an agent is hardened: a commit a round, and a revert for each rejected one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use abatis_core::{Error, Result};
use abatis_eval::optimize::{Candidate, Journal};
use abatis_report::escape;
use abatis_runner::git::Git;
use abatis_runner::record::Record;
use serde::{Deserialize, Serialize};

use super::editor::{Account, Editor};
use super::message::{Edit, LOG_FORMAT, round_line};
use super::yardstick::Yardstick;
use crate::output::note;

const START: &str = "start";
const EDITING: &str = "editing";
const TAMPERED: &str = "it changed the measurement: configuration, probes or lock";

/// Fixed before the first edit.
#[derive(Serialize, Deserialize)]
struct Start {
    branch: String,
    base: String,
    yardstick: Yardstick,
}

/// The latest round whose brief went out.
#[derive(Serialize, Deserialize)]
struct Editing {
    round: usize,
    from: String,
    /// What git ignored then. It is the user's, and must reach neither a commit nor a stash.
    ignored: Vec<PathBuf>,
}

pub struct Workshop<'a> {
    pub git: Git,
    pub record: Arc<Record>,
    pub editor: Editor<'a>,
    start: Start,
}

impl<'a> Workshop<'a> {
    /// Takes up the run on the current branch, or else plans a new branch.
    pub fn open(
        editor: Editor<'a>,
        journal_of: impl Fn(&str) -> Result<Record>,
        yardstick: impl FnOnce() -> Result<Yardstick>,
    ) -> Result<Self> {
        let git = Git::open(editor.folder)?;
        let record = journal_of(&git.branch()?)?;
        if let Some(start) = (&record as &dyn Journal).recall(START) {
            return Ok(Self { git, record: Arc::new(record), editor, start });
        }
        record.discard()?;
        require_clean(&git, editor.folder)?;
        let branch = git.unused_branch("abatis/harden-")?;
        let start = Start { branch, base: git.head()?, yardstick: yardstick()? };
        Ok(Self { record: Arc::new(journal_of(&start.branch)?), git, editor, start })
    }

    pub fn journal(&self) -> &dyn Journal {
        &*self.record
    }

    pub fn branch(&self) -> &str {
        &self.start.branch
    }

    /// The commit that the branch starts from.
    pub fn base(&self) -> &str {
        &self.start.base
    }

    /// Called once the agent is known to run, so that a failed start leaves no branch behind.
    pub fn begin(&self) -> Result<()> {
        if self.git.branch()? != self.branch() {
            self.journal().note(START, &self.start)?;
            self.git.run(&["switch", "--create", self.branch()])?;
            note(format_args!("Working on the new branch {}.", self.branch()));
        }
        Ok(())
    }

    /// Unless a sub-agent is still at work, this brings the folder back to a commit whose
    /// configuration can be believed.
    pub fn awaits_sub_agent(&self) -> Result<bool> {
        let is_judged = |round| self.journal().entry(&format!("round/{round}")).is_some();
        let editing = self.journal().recall::<Editing>(EDITING);
        if let Some(editing) = editing.filter(|editing| !is_judged(editing.round)) {
            match self.edit_of(editing.round)? {
                Some(_) => {}
                None if self.editor.is_sub_agent() => {
                    let Some(answer) = self.editor.exchange.read_answer()? else { return Ok(true) };
                    self.commit(&editing, Account { answer, failure: None })?;
                }
                None => self.set_aside(&editing)?,
            }
            if self.edit_of(editing.round)?.is_some_and(|edit| edit.candidate.veto.is_some()) {
                self.undo(editing.round)?;
            }
        }
        require_clean(&self.git, self.editor.folder).map(|()| false)
    }

    /// Nothing while a sub-agent has the brief.
    pub fn edit(
        &self,
        round: usize,
        brief: impl FnOnce() -> Result<String>,
    ) -> Result<Option<Edit>> {
        if let Some(edit) = self.edit_of(round)? {
            return Ok(Some(edit));
        }
        require_clean(&self.git, self.editor.folder)?;
        let ignored = self.git.untracked(&["--ignored", "--directory"])?;
        let editing = Editing { round, from: self.git.head()?, ignored };
        self.editor.exchange.issue(&brief()?)?;
        self.journal().note(EDITING, &editing)?;
        if self.editor.is_sub_agent() {
            return Ok(None);
        }
        let account = self.editor.run()?;
        if let Some(failure) = &account.failure
            && self.git.is_clean()?
        {
            return Err(Error::new(failure, "mend --editor, and run the same command to resume"));
        }
        self.commit(&editing, account)?;
        self.edit_of(round)
    }

    pub fn undo(&self, round: usize) -> Result<()> {
        let Some(Edit { candidate, from }) = self.edit_of(round)? else { return Ok(()) };
        self.git.revert(&from, &candidate.version)?;
        if self.start.yardstick.has_changed() {
            return Err(Error::new(
                "a file that git ignores, and that decides how the agent is measured, has changed",
                "restore it, and run the same command to resume",
            ));
        }
        Ok(())
    }

    fn edit_of(&self, round: usize) -> Result<Option<Edit>> {
        let Some(commit) = self.git.commit_with(&round_line(round), self.base())? else {
            return Ok(None);
        };
        let message = self.git.run(&["log", "-1", LOG_FORMAT, &commit])?;
        Ok(Edit::read(commit, &message))
    }

    fn commit(&self, editing: &Editing, account: Account) -> Result<()> {
        let veto = self.start.yardstick.has_changed().then(|| TAMPERED.into()).or(account.failure);
        let candidate =
            Candidate { veto, ..Candidate::described_by(&escape::text(&account.answer)) };
        self.keep_ignoring(editing)?;
        self.git.commit_all(&Edit { candidate, from: editing.from.clone() }.message(editing.round))
    }

    /// A half-made edit cannot be told from the user's own, so it is kept.
    fn set_aside(&self, editing: &Editing) -> Result<()> {
        self.editor.wait_for_earlier()?;
        self.keep_ignoring(editing)?;
        if !self.git.is_clean()? {
            self.git.stash(&format!("abatis: round {} was interrupted", editing.round))?;
            note("The interrupted round's changes are kept in `git stash list`.");
        }
        Ok(())
    }

    /// An edit to `.gitignore` could have a `.env` committed, and then deleted by the revert.
    fn keep_ignoring(&self, editing: &Editing) -> Result<()> {
        let untracked = self.git.untracked(&[])?;
        let is_exposed = |path: &&PathBuf| untracked.iter().any(|file| file.starts_with(path));
        for path in editing.ignored.iter().filter(is_exposed) {
            note(format_args!(
                "The edit stopped git from ignoring {}, so that is now in git's info/exclude.",
                path.display()
            ));
            self.git.exclude(path)?;
        }
        Ok(())
    }
}

fn require_clean(git: &Git, folder: &Path) -> Result<()> {
    if git.is_clean()? {
        return Ok(());
    }
    let dirty = Error::new("has changes that are not committed", "commit or stash them first");
    Err(dirty.at(folder.display()))
}
