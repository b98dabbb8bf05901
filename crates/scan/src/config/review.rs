//! What the review of one file gathers.

use std::cmp::Reverse;
use std::collections::HashSet;

use abatis_core::{Finding, Place};
use abatis_secrets::MASK;

use super::Server;
use super::kind::Kind;
use super::note::Note;

/// More of one rule in one file would bury the rest of the report.
const MAX_OF_A_RULE: usize = 50;

#[derive(Default)]
pub(super) struct Review {
    pub notes: Vec<Note>,
    /// Paths, as written, of files that this one loads or runs, and as what.
    pub references: Vec<(String, Kind)>,
    /// Credentials that only their setting's name gives away, so that no snippet may show them.
    pub secrets: Vec<String>,
    /// Why part of the file could not be followed.
    pub gap: Option<String>,
    /// Their files are filled in later.
    pub servers: Vec<Server>,
}

impl Review {
    pub fn add(&mut self, note: Note) {
        self.notes.push(note);
    }

    /// Takes in the review of a part that starts at `line`.
    pub fn include(&mut self, part: Self, line: usize) {
        self.notes.extend(part.notes.into_iter().map(|note| note.moved(line)));
        self.references.extend(part.references);
        self.secrets.extend(part.secrets);
        self.servers.extend(part.servers);
        self.gap = self.gap.take().or(part.gap);
    }

    /// Takes in the review of a value, whose line breaks may be escapes and so no lines of the file.
    pub fn include_at(&mut self, mut part: Self, line: usize) {
        part.notes.iter_mut().for_each(|note| note.line = 0);
        self.include(part, line);
    }

    /// The worst notes of each rule, once each.
    pub fn findings(&mut self, file: &str) -> Vec<Finding> {
        self.notes.sort_by_cached_key(|note| (note.rule, Reverse(note.severity()), note.line));
        let mut seen = HashSet::new();
        self.notes.retain(|note| seen.insert((note.rule, note.line, note.snippet.clone())));
        let mask =
            |text: &str| self.secrets.iter().fold(text.to_owned(), |t, s| t.replace(s, MASK));
        let mut findings = Vec::new();
        for notes in self.notes.chunk_by(|a, b| a.rule == b.rule) {
            for (note, count) in notes.iter().zip(1..=MAX_OF_A_RULE) {
                let mut finding =
                    note.finding(Place::new(file, note.line + 1, mask(&note.snippet)));
                finding.message = mask(&finding.message);
                if count == MAX_OF_A_RULE && notes.len() > count {
                    finding.message += &format!(" (and {} more in this file)", notes.len() - count);
                }
                findings.push(finding);
            }
        }
        findings
    }
}
