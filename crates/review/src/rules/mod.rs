//! What a review looks for. The gate decides on each call as it would have live; the other rules see
//! what a live gate cannot: outcomes, retries and repetition.

pub mod files;
pub mod gate;
pub mod images;
pub mod loops;
pub mod network;
pub mod retry;
pub mod secrets;

use std::sync::LazyLock;

use abatis_core::{Catalog, Severity};
use serde::Serialize;

pub const UNREADABLE: &str = "LOG-UNREADABLE";

pub static RULES: LazyLock<Catalog> = LazyLock::new(|| {
    Catalog::built_in(include_str!("../../../../security_doc/rules/session.yaml"))
});

/// A finding as the timeline holds it: one rule, met by one event.
#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    /// The earlier event that explains this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_event: Option<usize>,
}

impl Hit {
    pub(crate) fn new(rule: &'static str, severity: Severity, message: impl Into<String>) -> Self {
        Self { rule, severity, message: message.into(), source_event: None }
    }

    pub(crate) fn with_source(self, source_event: Option<usize>) -> Self {
        Self { source_event, ..self }
    }
}
