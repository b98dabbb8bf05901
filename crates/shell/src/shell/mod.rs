//! A shell that runs on symbols: it keeps variables, folders and streams, and records effects.

mod builtins;
mod expand;
mod files;
pub(crate) mod holes;
mod redirect;
mod run;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use crate::syntax::Command;
use crate::{Analysis, Effect, Place, Source, Unanalysed};
pub(crate) use expand::HARMLESS_PREFIX;

/// All work is paid for in fuel, at about one unit a byte, so no verdict depends on a clock.
const FUEL: usize = 48_000_000;
const COMMAND_COST: usize = 2_000;
/// Callers have work to do for each effect, too.
const EFFECT_COST: usize = 2_000;
pub(crate) const ITEM_COST: usize = 100;
const MAX_DEPTH: usize = 96;
const MAX_WORDS: usize = 120_000;

/// Separates the elements of an array.
const ELEMENT: &str = "\u{1f}";

#[derive(Default)]
pub(crate) struct Shell {
    pub scope: Scope,
    pub stdin: String,
    stderr: String,
    /// Where the last program started.
    noted_folder: Rc<str>,
    functions: BTreeMap<String, Rc<Command>>,
    /// Functions that are running. Following one into itself would show nothing new.
    calling: Vec<String>,
    /// What the command line itself has put into files.
    files: BTreeMap<String, String>,
    /// The content that is ready for the next `git push`.
    pub staged: String,
    holes: Vec<Source>,
    inherited: BTreeMap<String, char>,
    analysis: Analysis,
    depth: usize,
    spent: usize,
    allowance: Cell<usize>,
}

/// What a subshell gets a copy of.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub cwd: Rc<str>,
    pub variables: BTreeMap<Rc<str>, Rc<str>>,
    pub tracing: bool,
    /// Inside a container that shares no files and is thrown away.
    pub disposable: bool,
}

impl Shell {
    pub fn analyse(command: &str, place: Place<'_>) -> Analysis {
        let mut shell = Self { allowance: Cell::new(MAX_WORDS), ..Self::default() };
        shell.scope.cwd = holes::without_holes(place.cwd).into();
        shell.noted_folder = shell.scope.cwd.clone();
        shell.set("HOME", &holes::without_holes(place.home));
        let output = shell.run_typed(&holes::without_holes(command));
        let printed = output + &mem::take(&mut shell.stderr);
        let data = shell.sources(&printed);
        if !data.is_empty() {
            shell.record(Effect::Print { data });
        }
        shell.analysis
    }

    pub fn record(&mut self, effect: Effect) {
        if self.spend(EFFECT_COST) {
            self.analysis.effects.push(effect);
        }
    }

    pub fn give_up(&mut self, cause: Unanalysed) {
        self.analysis.incomplete.get_or_insert(cause);
    }

    /// Pays for some work. False when the fuel has run out and the work must be left undone.
    pub fn spend(&mut self, cost: usize) -> bool {
        self.spent = self.spent.saturating_add(cost);
        if self.spent > FUEL {
            self.give_up(Unanalysed::TooLarge);
        }
        self.spent <= FUEL
    }

    /// Stops all further work.
    pub fn run_out(&mut self) {
        self.spend(usize::MAX);
    }

    /// A copy of `text`, or nothing when it cannot be paid for.
    pub fn copy(&mut self, text: &str) -> String {
        if self.spend(text.len()) { text.to_owned() } else { String::new() }
    }

    /// Goes one level deeper, if depth and fuel allow it. `leave` must then follow.
    pub fn enter(&mut self) -> Option<()> {
        if self.depth >= MAX_DEPTH {
            self.give_up(Unanalysed::TooDeep);
            self.run_out();
        }
        self.spend(ITEM_COST).then(|| self.depth += 1)
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    pub fn nested(&mut self, run: impl FnOnce(&mut Self) -> String) -> String {
        let Some(()) = self.enter() else { return String::new() };
        let output = run(self);
        self.leave();
        self.spend(output.len() / 8);
        output
    }

    pub fn subshell(&mut self, run: impl FnOnce(&mut Self) -> String) -> String {
        if !self.spend(self.scope.variables.len() * 8) {
            return String::new();
        }
        let outer = self.scope.clone();
        let output = run(self);
        self.scope = outer;
        output
    }

    pub fn with_stdin(&mut self, stdin: String, run: impl FnOnce(&mut Self) -> String) -> String {
        let outer = mem::replace(&mut self.stdin, stdin);
        let output = run(self);
        self.stdin = outer;
        output
    }

    pub fn take_stdin(&mut self) -> String {
        let stdin = mem::take(&mut self.stdin);
        self.spend(stdin.len());
        stdin
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.scope.variables.insert(name.into(), value.into());
    }

    /// Records that a debugging switch echoes whatever in `text` is not literal.
    pub fn trace(&mut self, switch: &str, text: &str) {
        let data = self.unknowns(text);
        if !data.is_empty() {
            self.record(Effect::Trace { switch: switch.to_owned(), data });
        }
    }
}
