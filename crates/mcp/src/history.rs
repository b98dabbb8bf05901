//! The history that several proxies share, in the same ledger format as the hook's.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use abatis_core::{Error, Result};
use abatis_guard::ledger::{self, Ledger, Recall};
use abatis_guard::store;
use abatis_policy::{Call, Decision, Fact, Gate, History, Key, Observed};

pub enum Group {
    /// Every proxy given this name, until the ledger expires.
    Named(String),
    /// The proxies that this process started, for as long as one of them runs.
    Siblings { parent: u32 },
}

pub struct SharedHistory {
    path: PathBuf,
    /// The hook's ledger has the user's words. It is only read, or starting a proxy would be a
    /// way to put words in the user's mouth.
    hook_ledger: Option<PathBuf>,
    /// Held with a shared lock, which tells a new sibling that the group is alive.
    _membership: File,
}

/// The proxies' own ledger, and behind it the hook's.
struct Ledgers {
    own: Ledger,
    hook: Option<Ledger>,
}

impl History for Ledgers {
    fn get(&self, key: Key) -> Option<Fact> {
        self.own.get(key).or_else(|| self.hook.as_ref()?.get(key))
    }

    fn has_forgotten(&self) -> bool {
        self.own.has_forgotten() || self.hook.as_ref().is_some_and(Ledger::has_forgotten)
    }
}

impl SharedHistory {
    pub fn join(state: &Path, group: &Group, claude_session: Option<&str>) -> Result<Self> {
        let own_state = state.join("mcp");
        ledger::expire(&own_state);
        let path = match group {
            Group::Named(name) => ledger::path(&own_state, &format!("named {name}")),
            Group::Siblings { parent } => {
                ledger::path(&own_state, &format!("children of {parent}"))
            }
        };
        let joined = store::open(&path.with_extension("members")).and_then(|membership| {
            // The ledger of an earlier process with the same id is no part of this session.
            let is_first = matches!(group, Group::Siblings { .. }) && membership.try_lock().is_ok();
            if is_first && path.exists() {
                fs::remove_file(&path)?;
            }
            membership.lock_shared().map(|()| membership)
        });
        let _membership = joined.map_err(|e| Error::io(&path, &e))?;
        Ok(Self {
            path,
            hook_ledger: claude_session.map(|session| ledger::path(state, session)),
            _membership,
        })
    }

    /// Tells this history from others, for naming its log.
    pub fn id(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().chars().take(12).collect()
    }

    /// A call takes an event number too, so that numbers match those in the log.
    pub fn decide(&self, gate: &Gate, call: Call) -> Result<Decision> {
        self.with_ledger(|own| {
            let hook = self.hook_ledger.clone().filter(|path| path.exists());
            let ledgers = Ledgers { own, hook: hook.map(Ledger::open).transpose()? };
            let decision = gate.decide(&ledgers, call);
            ledgers.own.append(Vec::new()).map(|()| decision)
        })
    }

    pub fn observe(&self, gate: &Gate, observed: &[Observed]) -> Result<()> {
        self.with_ledger(|ledger| {
            let facts =
                observed.iter().flat_map(|part| gate.observe(ledger.next_event(), *part)).collect();
            ledger.append(facts)
        })
    }

    /// For a result that could not be read: it may have said anything.
    pub fn mark_incomplete(&self) -> Result<()> {
        self.with_ledger(|ledger| ledger.set_recall(Recall::Partial))
    }

    fn with_ledger<T>(&self, work: impl FnOnce(Ledger) -> io::Result<T>) -> Result<T> {
        Ledger::open(self.path.clone()).and_then(work).map_err(|e| Error::io(&self.path, &e))
    }
}
