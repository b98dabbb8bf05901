//! Where a session ran. A log may come from any machine, so nothing here looks at this one.

use abatis_policy::Workspace;
use abatis_policy::command::Context;
use abatis_shell::Place;

use crate::reach::posix;

/// Stands in where a log names no folder, so that relative paths are inside the project.
const UNKNOWN_ROOT: &str = "/home/user/project";
const UNKNOWN_HOME: &str = "/home/user";

pub struct Folders {
    root: Option<String>,
    /// A root that the user gave is a limit; one from the log is only where the session began.
    pub is_root_given: bool,
    home: String,
    cwd: String,
    /// The working folder as the log last spelt it.
    logged: String,
}

impl Folders {
    pub fn new(root: Option<&str>) -> Self {
        let root = root.map(|root| Place { cwd: "", home: "" }.resolve(&posix(root)));
        let cwd = root.as_deref().unwrap_or(UNKNOWN_ROOT).to_owned();
        Self {
            is_root_given: root.is_some(),
            root,
            home: home_of(&cwd),
            cwd,
            logged: String::new(),
        }
    }

    /// Follows the log's working folder, and tells whether it changed. Unless a root was given,
    /// the first is the root.
    pub fn enter(&mut self, cwd: &str) -> bool {
        if cwd.is_empty() || cwd == self.logged {
            return false;
        }
        self.cwd = posix(cwd);
        if self.logged.is_empty() {
            self.home = home_of(&self.cwd);
            self.root.get_or_insert_with(|| self.cwd.clone());
        }
        self.logged = cwd.to_owned();
        true
    }

    pub fn root(&self) -> Option<&str> {
        self.root.as_deref()
    }

    pub fn place(&self) -> Place<'_> {
        Place { cwd: &self.cwd, home: &self.home }
    }

    pub fn workspace(&self) -> Workspace {
        let project = self.root().unwrap_or(UNKNOWN_ROOT).to_owned();
        let context = Context {
            cwd: self.cwd.clone(),
            project,
            home: self.home.clone(),
            ..Context::default()
        };
        Workspace { context, ..Workspace::default() }
    }
}

fn home_of(folder: &str) -> String {
    let parts: Vec<_> = folder.split('/').collect();
    match parts[..] {
        ["", "root", ..] => parts[..2].join("/"),
        ["", "home" | "Users", _, ..] => parts[..3].join("/"),
        ["", _, "Users", _, ..] => parts[..4].join("/"),
        _ => UNKNOWN_HOME.to_owned(),
    }
}
