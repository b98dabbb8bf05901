//! A finding in the making: it knows its line, and not yet its file.

use std::sync::LazyLock;

use abatis_core::{Catalog, Confidence, Finding, Place, Severity};

static RULES: LazyLock<Catalog> =
    LazyLock::new(|| Catalog::built_in(include_str!("../../../../security_doc/rules/config.yaml")));

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Note {
    pub rule: &'static str,
    /// Counted from 0, so that a note on part of a file can be moved by adding.
    pub line: usize,
    pub snippet: String,
    pub message: String,
    pub severity: Option<Severity>,
}

impl Note {
    pub fn new(
        rule: &'static str,
        line: usize,
        snippet: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        Self { rule, line, snippet: snippet.into(), message: message.into(), severity: None }
    }

    /// With another severity than its rule's.
    pub fn at(self, severity: Severity) -> Self {
        Self { severity: Some(severity), ..self }
    }

    /// Lowers it to `ceiling`, and says why.
    pub fn cap(&mut self, ceiling: Severity, reason: &str) {
        if self.severity() > ceiling {
            self.message += &format!(" ({reason})");
            self.severity = Some(ceiling);
        }
    }

    pub fn moved(self, lines: usize) -> Self {
        Self { line: self.line + lines, ..self }
    }

    pub fn severity(&self) -> Severity {
        self.severity.unwrap_or_else(|| RULES.rule(self.rule).severity)
    }

    /// A note that falls short of its rule's severity is also less certain.
    pub fn finding(&self, place: Place) -> Finding {
        let rule = RULES.rule(self.rule);
        let finding = rule.finding(place, &self.message).with_severity(self.severity());
        let is_weaker = finding.severity < rule.severity;
        let ceiling = if is_weaker { Confidence::Medium } else { Confidence::High };
        finding.with_confidence(rule.confidence.min(ceiling))
    }
}
