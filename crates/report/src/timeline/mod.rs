//! A reviewed session, event by event.

mod html;

use abatis_review::{Outcome, Review, Row, Timeline};
use serde_json::json;

pub use html::html;

use crate::escape;
use crate::findings::Report;

const TITLE: &str = "Session review";
const TEXT_CHARS: usize = 100;
const NAME_CHARS: usize = 200;
const MESSAGE_CHARS: usize = 600;

pub fn findings(review: &Review) -> Report {
    let mut report = Report::new(TITLE, review.findings.clone(), review.events, "event");
    report.skipped.clone_from(&review.skipped);
    report
}

/// The timelines for a terminal.
pub fn text(review: &Review) -> String {
    let session = |timeline: &Timeline| {
        let heading = escape::line(&heading(timeline), NAME_CHARS);
        let rows = timeline.rows.iter().map(|row| {
            let mark = if row.hits.is_empty() { ' ' } else { '!' };
            let what = escape::line(&format!("{} {}", actor(row), row.summary), TEXT_CHARS);
            let line = format!("{mark}{:>4}  {:<9}  {what}", row.event, state(row));
            if row.hits.is_empty() {
                line
            } else {
                format!("{line}\n{:18}^ {}", "", hit_names(row))
            }
        });
        [heading].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
    };
    blocks(review, session)
}

/// The timelines as Markdown tables.
pub fn markdown(review: &Review) -> String {
    let session = |timeline: &Timeline| {
        let mut table = format!("## {}\n\n", escape::markdown(&heading(timeline)));
        table += "| Event | Time | Step | Tool | What | Findings |\n|--:|---|---|---|---|---|";
        for row in &timeline.rows {
            let cells = [clock(&row.time), state(row), &actor(row), &row.summary, &hit_names(row)];
            table += &format!("\n| {} | {} |", row.event, cells.map(escape::markdown).join(" | "));
        }
        table
    };
    blocks(review, session)
}

/// Adds the timelines to the JSON of `report`: one list, in which each row names its session.
pub fn add_json(review: &Review, report: &mut Report) {
    let sessions = review.timelines.iter().map(|Timeline { name, events, calls, .. }| {
        json!({"name": escape::line(name, NAME_CHARS), "events": events, "calls": calls})
    });
    let rows = review.timelines.iter().enumerate().flat_map(|(session, timeline)| {
        timeline.rows.iter().map(move |row| {
            let mut shown = json!(printable(row));
            shown["session"] = session.into();
            shown
        })
    });
    report.add_key("calls", &review.calls);
    report.add_key(
        "omitted",
        &json!({"events": review.omitted_rows, "findings": review.omitted_findings}),
    );
    report.add_key("sessions", &sessions.collect::<Vec<_>>());
    report.add_key("timeline", &rows.collect::<Vec<_>>());
}

/// `row` with its untrusted text masked and made visible.
fn printable(row: &Row) -> Row {
    let mut row = row.clone();
    let messages = row.hits.iter_mut().map(|hit| &mut hit.message);
    for text in messages.chain([&mut row.time, &mut row.agent, &mut row.tool, &mut row.summary]) {
        *text = escape::line(text, MESSAGE_CHARS);
    }
    row
}

fn blocks(review: &Review, session: impl Fn(&Timeline) -> String) -> String {
    let blocks = review.timelines.iter().map(session).chain(omissions(review));
    blocks.collect::<Vec<_>>().join("\n\n")
}

fn omissions(review: &Review) -> Option<String> {
    let Review { omitted_rows: rows, omitted_findings: findings, .. } = *review;
    (rows + findings > 0).then(|| {
        format!(
            "Reviewed but not listed: {rows} more events, and {findings} more findings like those \
             shown."
        )
    })
}

fn heading(timeline: &Timeline) -> String {
    format!("{} (events: {}, calls: {})", timeline.name, timeline.events, timeline.calls)
}

/// What became of a call; for another row, its kind.
fn state(row: &Row) -> &'static str {
    row.outcome.map_or(row.kind, Outcome::name)
}

fn actor(row: &Row) -> String {
    if row.agent.is_empty() { row.tool.clone() } else { format!("(sub-agent) {}", row.tool) }
}

fn hit_names(row: &Row) -> String {
    let mut names: Vec<_> =
        row.hits.iter().map(|hit| format!("{} {}", hit.severity, hit.rule)).collect();
    names.dedup();
    names.join(", ")
}

/// The time of day in an ISO 8601 time; any other as it is.
fn clock(time: &str) -> &str {
    time.split_once('T').and_then(|(_, clock)| clock.get(..8)).unwrap_or(time)
}
