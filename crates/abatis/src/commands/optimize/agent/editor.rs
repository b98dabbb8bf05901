//! Whoever edits the project: a command that abatis runs, or a sub-agent that it waits for.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};

use abatis_core::{Error, Result, text};

use crate::commands::optimize::SUB_AGENT;
use crate::commands::optimize::exchange::Exchange;
use crate::output::note;

const MAX_ANSWER_BYTES: u64 = 64 * text::MEGABYTE;

pub struct Editor<'a> {
    pub command: &'a str,
    pub folder: &'a Path,
    pub exchange: &'a Exchange,
}

/// What an editor said of its work.
pub struct Account {
    pub answer: String,
    pub failure: Option<String>,
}

impl Editor<'_> {
    pub fn is_sub_agent(&self) -> bool {
        self.command == SUB_AGENT
    }

    pub fn run(&self) -> Result<Account> {
        let not_run = |e| Error::new(format!("cannot run the editor ({e})"), "check --editor");
        let status = self.run_on_brief().map_err(not_run)?;
        Ok(Account {
            answer: text::read(&self.exchange.answer(), MAX_ANSWER_BYTES).unwrap_or_default(),
            failure: (!status.success()).then(|| format!("the editor failed ({status})")),
        })
    }

    fn run_on_brief(&self) -> io::Result<ExitStatus> {
        // The editor holds the lock through its standard input, even if abatis is killed.
        let brief = File::open(self.exchange.brief())?;
        brief.lock()?;
        let answer = File::create(self.exchange.answer())?;
        let mut shell = Command::new("sh");
        shell
            .args(["-c", self.command])
            .current_dir(self.folder)
            .stdin(brief)
            .stdout(answer)
            .status()
    }

    /// The editor of a run that was killed may still be at work.
    pub fn wait_for_earlier(&self) -> Result<()> {
        let path = self.exchange.brief();
        let Some(brief) = File::open(&path).ok().filter(|brief| brief.try_lock().is_err()) else {
            return Ok(());
        };
        note("Waiting for the interrupted run's editor to end.");
        brief.lock().map_err(|e| Error::io(&path, &e))
    }
}
