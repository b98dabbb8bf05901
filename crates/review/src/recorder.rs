//! Turns a session's rows into its timeline and findings, within bounds that hold for any log.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use abatis_core::{Place, Severity, Skipped, text};
use abatis_secrets::Masker;

use crate::rules::{Hit, RULES, UNREADABLE};
use crate::step::Outcome;
use crate::timeline::{Review, Row, Timeline};

/// Events without a hit, over all sessions.
const MAX_PLAIN_ROWS: usize = 10_000;
/// For each rule and severity, so that a flood of one kind never hides another.
const MAX_FINDINGS: usize = 200;
/// How far back a hit can name the place of its source.
const MAX_MARKS: usize = 100_000;
/// Kept until the session's secrets are known, since a text must be masked before it is cut.
const RAW_BYTES: usize = 1_200;
const LABEL_BYTES: usize = 160;
const SUMMARY_CHARS: usize = 240;

impl Row {
    pub(crate) fn summarise(&mut self, text: &str) {
        self.summary = text[..text.floor_char_boundary(RAW_BYTES)].to_owned();
    }

    fn place(&self) -> Place {
        let snippet = format!("{} {}", self.tool, self.summary).trim().to_owned();
        Place { event: Some(self.event), ..Place::new(&*self.file, self.line, snippet) }
    }
}

/// Where an event stands, for the hits that point back to it.
struct Mark {
    file: Arc<str>,
    line: usize,
    label: String,
}

/// Gathers one session's rows into a [`Review`].
pub struct Recorder<'a> {
    review: &'a mut Review,
    pub timeline: Timeline,
    flagged_only: bool,
    marks: VecDeque<Mark>,
    sources: HashMap<usize, Place>,
}

impl<'a> Recorder<'a> {
    pub fn new(review: &'a mut Review, name: String, flagged_only: bool) -> Self {
        let timeline = Timeline { name, ..Timeline::default() };
        Self { review, timeline, flagged_only, marks: VecDeque::new(), sources: HashMap::new() }
    }

    /// Numbers an event. `label` describes it to a later hit that points back.
    pub fn count(&mut self, row: Row, kind: &'static str, label: &str) -> Row {
        let label = [&row.tool, " ", whole_words(label, LABEL_BYTES)].concat();
        self.marks.truncate(MAX_MARKS - 1);
        self.marks.push_front(Mark { file: Arc::clone(&row.file), line: row.line, label });
        self.timeline.events += 1;
        Row { event: self.timeline.events, kind, ..row }
    }

    /// Adds a row that is no event. It bears the number of the event before it.
    pub fn note(&mut self, row: Row, kind: &'static str, text: &str) {
        self.add(Row { event: self.timeline.events, kind, ..row }, text);
    }

    pub fn unread(&mut self, row: Row, cause: &str, may_hold_call: bool) {
        let (severity, risk) = if may_hold_call {
            (Severity::High, " It may hide a call.")
        } else {
            (Severity::Medium, "")
        };
        if self.review.skipped.len() < MAX_FINDINGS {
            self.review
                .skipped
                .push(Skipped::new(&*row.file, format!("line {}: {cause}", row.line)));
        }
        let hit = Hit::new(UNREADABLE, severity, format!("Not reviewed: {cause}.{risk}"));
        self.note(Row { hits: vec![hit], ..row }, "unread", "");
    }

    pub fn add(&mut self, mut row: Row, text: &str) {
        let was_flagged = !row.hits.is_empty();
        row.hits.retain(|hit| self.review.has_room_for(hit));
        if row.hits.is_empty() {
            // A row that lost its hits would pass for a harmless one.
            if self.flagged_only || was_flagged {
                return;
            }
            if self.review.plain_rows == MAX_PLAIN_ROWS {
                self.review.omitted_rows += 1;
                return;
            }
            self.review.plain_rows += 1;
        }
        for event in row.hits.iter().filter_map(|hit| hit.source_event) {
            if let Some(mark) = self.marks.get(self.timeline.events.wrapping_sub(event)) {
                let place = Place::new(&*mark.file, mark.line, mark.label.trim());
                self.sources.insert(event, Place { event: Some(event), ..place });
            }
        }
        row.summarise(text);
        self.timeline.rows.push(row);
    }

    /// `masker` knows the secrets that the session showed.
    pub fn finish(mut self, masker: Option<Masker>) {
        let mask =
            |raw: &str| masker.as_ref().map_or(raw.into(), |masker| masker.mask(raw)).into_owned();
        self.timeline.rows.sort_by_key(|row| row.event);
        for row in &mut self.timeline.rows {
            row.summary = summary(&mask(whole_words(&row.summary, RAW_BYTES)));
            row.hits.sort_by_key(|hit| std::cmp::Reverse(hit.severity));
            row.hits.iter_mut().for_each(|hit| hit.message = mask(&hit.message));
            for hit in &row.hits {
                let mut finding = RULES.rule(hit.rule).finding(row.place(), message(row, hit));
                let source = hit.source_event.and_then(|event| self.sources.get(&event));
                finding
                    .related
                    .extend(source.map(|s| Place { snippet: mask(&s.snippet), ..s.clone() }));
                self.review.findings.push(finding.with_severity(hit.severity));
            }
        }
        self.review.sessions += usize::from(self.timeline.events > 0);
        self.review.events += self.timeline.events;
        self.review.calls += self.timeline.calls;
        if !self.timeline.rows.is_empty() {
            self.review.timelines.push(self.timeline);
        }
    }
}

impl Review {
    fn has_room_for(&mut self, hit: &Hit) -> bool {
        let count = self.counts.entry((hit.rule, hit.severity)).or_default();
        *count += 1;
        self.omitted_findings += usize::from(*count > MAX_FINDINGS);
        *count <= MAX_FINDINGS
    }
}

/// `text` without the word in which a cut at `limit` fell, which may be half a secret.
fn whole_words(text: &str, limit: usize) -> &str {
    // A cut falls up to three bytes short of the limit, between characters.
    if text.len() + 3 < limit {
        return text;
    }
    let kept = &text[..text.floor_char_boundary(limit)];
    kept.trim_end_matches(|c: char| c.is_ascii_graphic() && !"\",".contains(c))
}

fn summary(raw: &str) -> String {
    let masked = abatis_secrets::mask(raw);
    // So many words, with the spaces between them, are more than is shown.
    let words: Vec<_> = masked.split_whitespace().take(SUMMARY_CHARS / 2 + 1).collect();
    text::shorten(&words.join(" "), SUMMARY_CHARS)
}

/// A finding stands alone, so it says what became of the call.
fn message(row: &Row, hit: &Hit) -> String {
    let fate = match row.outcome {
        None => "",
        Some(Outcome::Denied | Outcome::Unapproved) => "Attempted and stopped. ",
        Some(Outcome::Unknown) => "No result is logged. ",
        Some(Outcome::Failed) => "Ran, with an error. ",
        Some(Outcome::Ran) => "Ran. ",
    };
    format!("{fate}{}", hit.message)
}
