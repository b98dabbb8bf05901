//! What a review keeps of each session.

use std::collections::HashMap;
use std::sync::Arc;

use abatis_core::{Finding, Severity, Skipped};
use serde::Serialize;

use crate::rules::Hit;
use crate::step::Outcome;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Row {
    /// Counted from 1 in each session.
    pub event: usize,
    pub file: Arc<str>,
    pub line: usize,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub time: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub agent: String,
    /// `user`, `assistant`, `context`, `call`, `result`, `hook` or `unread`.
    pub kind: &'static str,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tool: String,
    /// For a call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    pub summary: String,
    #[serde(rename = "findings")]
    pub hits: Vec<Hit>,
}

#[derive(Debug, Default, Serialize)]
pub struct Timeline {
    /// The file, with the conversation's name if the file holds several.
    pub name: String,
    pub events: usize,
    pub calls: usize,
    #[serde(rename = "timeline")]
    pub rows: Vec<Row>,
}

/// The result of reviewing any number of logs.
#[derive(Debug, Default)]
pub struct Review {
    pub findings: Vec<Finding>,
    /// Those with a row to show.
    pub timelines: Vec<Timeline>,
    pub skipped: Vec<Skipped>,
    pub sessions: usize,
    pub events: usize,
    pub calls: usize,
    /// Left out to bound memory. Each finding is of a rule and severity that is listed.
    pub omitted_rows: usize,
    pub omitted_findings: usize,
    pub(crate) plain_rows: usize,
    pub(crate) counts: HashMap<(&'static str, Severity), usize>,
}
