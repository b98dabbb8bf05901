//! One page with no script and no outside resource.

use abatis_core::{Finding, Severity};
use abatis_review::{Review, Row, Timeline};
use serde_json::{Value, json};

use super::{MESSAGE_CHARS, NAME_CHARS, TITLE, clock, omissions, printable};
use crate::findings::precedents;
use crate::{escape, template};

pub fn html(review: &Review) -> String {
    let sessions = review.timelines.iter().map(|timeline| {
        let rows: Vec<_> = timeline.rows.iter().map(row).collect();
        let name = escape::line(&timeline.name, NAME_CHARS);
        json!({"name": name, "events": timeline.events, "calls": timeline.calls, "rows": rows})
    });
    let skipped = review
        .skipped
        .iter()
        .map(|s| escape::line(&format!("{}: {}", s.file, s.reason), MESSAGE_CHARS));
    let page = json!({
        "title": TITLE,
        "totals": {"sessions": review.sessions, "events": review.events, "calls": review.calls},
        "groups": groups(review),
        "sessions": sessions.collect::<Vec<_>>(),
        "skipped": skipped.collect::<Vec<_>>(),
        "omissions": omissions(review),
    });
    template::render("timeline.html", &page)
}

fn row(row: &Row) -> Value {
    let row = printable(row);
    let mut shown = json!(row);
    shown["clock"] = clock(&row.time).into();
    shown["place"] = escape::line(&format!("{}:{}", row.file, row.line), NAME_CHARS).into();
    shown
}

/// Each rule and severity that was raised, the worst first, with its advice and its events.
fn groups(review: &Review) -> Vec<Value> {
    let mut raised: Vec<_> = review.findings.iter().collect();
    raised.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), &finding.rule));
    raised.dedup_by_key(|finding| (finding.severity, finding.rule.clone()));
    let group = |finding: &Finding| {
        let Finding { rule, severity, title, fix, .. } = finding;
        json!({
            "rule": rule,
            "severity": severity,
            "title": title,
            "fix": fix,
            "precedents": precedents::json(finding),
            "events": events(review, rule, *severity),
        })
    };
    raised.into_iter().map(group).collect()
}

fn events(review: &Review, rule: &str, severity: Severity) -> Vec<Value> {
    let has_hit =
        |row: &&Row| row.hits.iter().any(|hit| hit.rule == rule && hit.severity == severity);
    let sessions = review.timelines.iter().zip(1..);
    let of_session = |(timeline, session): (&Timeline, usize)| {
        let rows = timeline.rows.iter().filter(has_hit);
        rows.map(|row| json!({"session": session, "event": row.event})).collect::<Vec<_>>()
    };
    sessions.flat_map(of_session).collect()
}
