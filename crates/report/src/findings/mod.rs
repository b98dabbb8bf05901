//! Findings as text, Markdown, JSON and SARIF.
//!
//! Text and Markdown are for people: they show findings from a given severity up and count the
//! rest. JSON and SARIF hold everything.

mod markdown;
pub(crate) mod precedents;
mod sarif;
#[cfg(test)]
mod tests;
mod text;

use std::cmp::Reverse;

use abatis_core::{Finding, Place, Severity, Skipped, Suppressed};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::escape;

const FORMAT_VERSION: u32 = 1;
const SNIPPET_CHARS: usize = 200;
const MESSAGE_CHARS: usize = 600;
/// How many skipped files a report for people names, unless it shows everything.
const SKIPPED_SHOWN: usize = 10;

/// What one run of a review found, and what it looked at.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The Markdown heading.
    pub title: String,
    pub findings: Vec<Finding>,
    pub suppressed: Vec<Suppressed>,
    /// How many things were read.
    pub read: usize,
    /// What `read` counts, in the singular: `file`, `event`, `tool`.
    pub unit: &'static str,
    pub skipped: Vec<Skipped>,
    /// A command's own text, already escaped, to stand before the findings.
    pub text_before: String,
    /// The same for Markdown.
    pub markdown_before: String,
    /// The way from the repository's root to the folder under review, which SARIF paths need.
    pub path_in_repository: String,
    extra: Map<String, Value>,
}

impl Report {
    pub fn new(title: &str, findings: Vec<Finding>, read: usize, unit: &'static str) -> Self {
        Self { title: title.to_owned(), findings, read, unit, ..Self::default() }
    }

    /// Adds a command's own key to the JSON.
    pub fn add_key(&mut self, key: &str, value: &impl Serialize) {
        self.extra.insert(key.to_owned(), json!(value));
    }

    pub fn count_from(&self, lowest: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity >= lowest).count()
    }

    pub fn reaches(&self, severity: Severity) -> bool {
        self.findings.iter().any(|finding| finding.severity >= severity)
    }

    pub fn json(&self) -> String {
        let cited = |finding| {
            let mut shown = json!(printable(finding));
            shown["precedents"] = precedents::json(finding);
            shown
        };
        let findings: Vec<_> = self.ranked(Severity::Info).into_iter().map(cited).collect();
        let suppressed = self.suppressed.iter().map(|Suppressed { finding, reason }| Suppressed {
            finding: printable(finding),
            reason: escape::line(reason, MESSAGE_CHARS),
        });
        let counts = Severity::ALL.map(|s| (s.name().to_owned(), self.count(s).into()));
        let mut report = json!({
            "version": FORMAT_VERSION,
            "counts": Map::from_iter(counts),
            "findings": findings,
            "suppressed": suppressed.collect::<Vec<_>>(),
            "read": self.read,
            "skipped": self.skipped,
        });
        for (key, value) in &self.extra {
            report[key] = value.clone();
        }
        escape::json(&report)
    }

    /// The findings at `lowest` or above, the worst first.
    fn ranked(&self, lowest: Severity) -> Vec<&Finding> {
        let mut shown: Vec<_> = self.findings.iter().filter(|f| f.severity >= lowest).collect();
        shown.sort_by_key(|f| (Reverse(f.severity), f.place.event, &f.place, &f.rule));
        shown
    }

    /// [`Self::ranked`], with the findings of one rule and severity together.
    fn grouped(&self, lowest: Severity) -> Vec<Vec<&Finding>> {
        let mut groups: Vec<Vec<&Finding>> = Vec::new();
        for finding in self.ranked(lowest) {
            let is_alike = |other: &Finding| {
                (other.severity, &other.rule, &other.fix)
                    == (finding.severity, &finding.rule, &finding.fix)
            };
            match groups.iter_mut().find(|group| is_alike(group[0])) {
                Some(group) => group.push(finding),
                None => groups.push(vec![finding]),
            }
        }
        groups
    }

    fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// The skipped files that a report for people names, and how many more there are.
    fn skipped_shown(&self, lowest: Severity) -> (&[Skipped], usize) {
        let limit = if lowest == Severity::Info { usize::MAX } else { SKIPPED_SHOWN };
        let (shown, rest) = self.skipped.split_at(limit.min(self.skipped.len()));
        (shown, rest.len())
    }

    /// Such as `2 findings: 1 high, 1 medium. 14 files read, 0 skipped, 3 hidden (--all shows them).`
    fn summary(&self, lowest: Severity) -> String {
        let counts = Severity::ALL.into_iter().rev().map(|s| (s, self.count(s)));
        let shown: Vec<_> = counts.filter(|&(s, count)| s >= lowest && count > 0).collect();
        let total: usize = shown.iter().map(|(_, count)| count).sum();
        let hidden = self.findings.len() - total;
        let mut summary = match (total, hidden) {
            (0, 0) => "No findings.".to_owned(),
            (0, _) => format!("No findings at {lowest} or above."),
            _ => {
                let parts: Vec<_> = shown.iter().map(|(s, count)| format!("{count} {s}")).collect();
                format!("{}: {}.", counted(total, "finding"), parts.join(", "))
            }
        };
        let read = counted(self.read, self.unit);
        summary += &format!(" {read} read, {} skipped", self.skipped.len());
        if !self.suppressed.is_empty() {
            summary += &format!(", {} suppressed", counted(self.suppressed.len(), "finding"));
        }
        if hidden > 0 {
            summary += &format!(", {hidden} below {lowest} hidden (--all shows them)");
        }
        summary + "."
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `finding` with its untrusted text masked, made visible and cut, since models read JSON too.
fn printable(finding: &Finding) -> Finding {
    let place = |p: &Place| Place { snippet: escape::line(&p.snippet, SNIPPET_CHARS), ..p.clone() };
    Finding {
        message: escape::line(&finding.message, MESSAGE_CHARS),
        place: place(&finding.place),
        related: finding.related.iter().map(place).collect(),
        ..finding.clone()
    }
}

/// The OWASP and ATLAS ids of a finding.
fn taxonomy_ids(finding: &Finding) -> Vec<&str> {
    finding.owasp.iter().chain(&finding.atlas).map(String::as_str).collect()
}
