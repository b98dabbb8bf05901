//! How an agent differs from its lock.

use abatis_eval::agent::lock::{self, Drift, Lock};
use serde::Serialize;

use crate::template::render;

#[derive(Serialize)]
pub struct Verified<'a> {
    pub drift: &'a Drift,
    /// The agent as it is now.
    pub lock: &'a Lock,
    /// Whether that has just been accepted.
    pub updated: bool,
}

impl Verified<'_> {
    pub fn failed(&self) -> bool {
        !self.updated && self.drift.needs_review()
    }

    pub fn text(&self) -> String {
        self.render("verify.txt")
    }

    pub fn junit(&self) -> String {
        self.render("verify.xml")
    }

    fn render(&self, template: &str) -> String {
        let protections = self.lock.protections.iter();
        let open: Vec<_> =
            protections.filter(|(_, tally)| tally.held < tally.of).map(|(name, _)| name).collect();
        let mut view = serde_json::json!(self);
        view["failed"] = self.failed().into();
        view["open"] = serde_json::json!(open);
        view["file"] = lock::FILE_NAME.into();
        render(template, &view)
    }
}
