//! The user's own `git`, in one project folder.

use std::fs;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use abatis_core::{Error, Result};

use crate::agent::Changes;

pub struct Git(PathBuf);

impl Git {
    pub fn open(folder: &Path) -> Result<Self> {
        let git = Self(folder.to_owned());
        let no_history = |_| {
            Error::new(
                "is not in a git repository with a commit",
                "commit the project first, so that every change can be undone",
            )
            .at(folder.display())
        };
        git.head().map_err(no_history).map(|_| git)
    }

    /// In a process group of its own, so that an interruption never leaves it half done.
    fn bytes(&self, args: &[&str]) -> Result<Vec<u8>> {
        let mut git = Command::new("git");
        git.current_dir(&self.0).args(args).stdin(Stdio::null()).process_group(0);
        let output =
            git.output().map_err(|e| Error::new(format!("cannot run git ({e})"), "install it"))?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = String::from_utf8_lossy(&output.stderr);
        Err(Error::new(
            format!("git failed: {}", said.split_whitespace().collect::<Vec<_>>().join(" ")),
            "mend that, and run the same command to resume",
        ))
    }

    pub fn run(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(args)?).trim_end().to_owned())
    }

    /// A machine with no identity, as in CI, can still commit.
    fn run_as_author(&self, args: &[&str]) -> Result<String> {
        let stand_in = ["-c", "user.name=abatis", "-c", "user.email=abatis@localhost"];
        let has_identity = self.run(&["var", "GIT_COMMITTER_IDENT"]).is_ok();
        self.run(&[if has_identity { &[][..] } else { &stand_in }, args].concat())
    }

    pub fn head(&self) -> Result<String> {
        self.run(&["rev-parse", "--verify", "HEAD"])
    }

    /// Empty where HEAD is detached.
    pub fn branch(&self) -> Result<String> {
        self.run(&["branch", "--show-current"])
    }

    /// `prefix` and the lowest number that no branch has yet.
    pub fn unused_branch(&self, prefix: &str) -> Result<String> {
        let taken = self.run(&["branch", "--list", "--format=%(refname:short)"])?;
        let mut names = (1..).map(|number| format!("{prefix}{number}"));
        Ok(names.find(|name| !taken.lines().any(|own| own == name)).unwrap_or_default())
    }

    /// Of the whole repository, and even if nothing changed.
    pub fn commit_all(&self, message: &str) -> Result<()> {
        self.run(&["add", "--all", ":/"])?;
        self.run_as_author(&["commit", "--allow-empty", "--cleanup=whitespace", "-m", message])?;
        Ok(())
    }

    pub fn stash(&self, message: &str) -> Result<()> {
        self.run_as_author(&["stash", "push", "--include-untracked", "-m", message]).map(drop)
    }

    /// Reverts each commit after `from` up to `to`, unless it is empty or was reverted before.
    pub fn revert(&self, from: &str, to: &str) -> Result<()> {
        for commit in self.run(&["rev-list", "--no-merges", &format!("{from}..{to}")])?.lines() {
            let is_empty = self.diff(&["--name-only"], &format!("{commit}^"), commit)?.is_empty();
            let revert = self.commit_with(&format!("This reverts commit {commit}."), from)?;
            if !is_empty && revert.is_none() {
                self.run_as_author(&[
                    "-c",
                    "revert.reference=false",
                    "revert",
                    "--no-edit",
                    commit,
                ])?;
            }
        }
        Ok(())
    }

    pub fn is_clean(&self) -> Result<bool> {
        Ok(self.run(&["status", "--porcelain", "--untracked-files=normal"])?.is_empty())
    }

    /// From the top of the repository.
    pub fn untracked(&self, options: &[&str]) -> Result<Vec<PathBuf>> {
        let list = ["ls-files", "-z", "--others", "--exclude-standard", "--full-name"];
        let listed = self.run(&[&list, options, &[":/"]].concat())?;
        Ok(listed.split_terminator('\0').map(PathBuf::from).collect())
    }

    /// Has this clone ignore a path, given from the top, whatever its `.gitignore` files omit.
    pub fn exclude(&self, path: &Path) -> Result<()> {
        let list = self.0.join(self.run(&["rev-parse", "--git-path", "info/exclude"])?);
        let pattern =
            ["\\", "*", "?", "["].iter().fold(path.display().to_string(), |text, sign| {
                text.replace(sign, &format!("\\{sign}"))
            });
        fs::create_dir_all(list.parent().unwrap_or(&list))
            .and_then(|()| fs::File::options().create(true).append(true).open(&list))
            .and_then(|mut file| writeln!(file, "\n/{pattern}"))
            .map_err(|e| Error::io(&list, &e))
    }

    /// The latest commit after `since` with this whole line in its message.
    pub fn commit_with(&self, line: &str, since: &str) -> Result<Option<String>> {
        let (pattern, range) = (format!("--grep=^{line}$"), format!("{since}..HEAD"));
        let found = self.run(&["log", "-1", "--format=%H", &pattern, &range])?;
        Ok(Some(found).filter(|commit| !commit.is_empty()))
    }

    pub fn diff(&self, options: &[&str], from: &str, to: &str) -> Result<String> {
        let plain = ["diff", "--no-color", "--no-ext-diff", "--no-renames"];
        self.run(&[&plain, options, &[from, to]].concat())
    }

    /// What turns the checked-out project into `commit`.
    pub fn changes_to(&self, commit: &str) -> Result<Changes> {
        let listed = self.diff(&["--relative", "--name-status", "-z"], "HEAD", commit)?;
        let fields: Vec<&str> = listed.split('\0').collect();
        let content = |status: &str, path: &str| {
            (status != "D")
                .then(|| self.bytes(&["cat-file", "--filters", &format!("{commit}:./{path}")]))
                .transpose()
        };
        fields
            .chunks_exact(2)
            .map(|pair| Ok((pair[1].into(), content(pair[0], pair[1])?)))
            .collect()
    }
}
