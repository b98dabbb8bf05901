//! Turns matches and flows into findings, as severe as their circumstances warrant.

use std::cmp::Reverse;
use std::collections::HashSet;

use abatis_core::text::shorten;
use abatis_core::{Confidence, Finding, Rule, Severity};

use super::flow::{Context, Form, Hit, Route, promises_check};
use crate::source::severity::finding;
use crate::source::tree::Item;
use crate::words::has_word;

const QUOTED_CHARS: usize = 80;
/// Past this many helpers, a check that was not seen is as likely as none.
const PLAIN_DEPTH: usize = 1;

/// The start of `item`, for a message.
pub fn quoted(item: Item) -> String {
    format!("`{}`", shorten(item.source().lines().next().unwrap_or_default(), QUOTED_CHARS))
}

/// Judges the flows that start in one file.
pub fn judge_all(context: &Context, hits: &HashSet<Hit>) -> Vec<Finding> {
    let is_given_whole =
        |hit: &&Hit| hit.source == context.rules.tool_argument() && hit.trace.form < Form::Embedded;
    let open: HashSet<_> = hits.iter().filter(is_given_whole).map(|hit| hit.at).collect();
    hits.iter().flat_map(|hit| judge(context, hit, open.contains(&hit.at))).collect()
}

/// `is_open` says that the same call also takes an argument whole, so is not meant to confine it.
fn judge(context: &Context, hit: &Hit, is_open: bool) -> Vec<Finding> {
    let Hit { trace, tool, .. } = *hit;
    let (sink, source) = (&context.rules.sinks[hit.sink], &context.rules.sources[hit.source]);
    let tool = tool.filter(|_| hit.source == context.rules.tool_argument());
    let argument = trace.field.unwrap_or(hit.from.name());
    let checks: Vec<_> = context.rules.between(hit.source, hit.sink).collect();
    if checks.is_empty() || tool.is_some_and(|tool| context.tools.is_limited(tool, argument)) {
        return Vec::new();
    }
    let what = match tool {
        Some(tool) => format!("the argument `{argument}` of `{}`", context.tools.name(tool)),
        None => source.what.clone(),
    };
    let (at_most, remark) = allowance(context, hit, tool, argument);
    let is_grave = checks.iter().any(|check| check.text.severity.min(at_most) > Severity::Medium);
    let doubt = doubt(context, hit, tool, is_open).filter(|_| is_grave && trace.check.is_none());
    let (at_most, remark) = doubt.map_or((at_most, remark), |why| (Severity::Medium, why));
    let check = trace.check.map(|name| format!("; `{name}` may or may not make it safe"));
    let message = format!("{what} reaches {}{remark}{}", sink.what, check.unwrap_or_default());
    let report = |rule: &Rule| {
        let found = finding(rule, hit.at.place(), &message, at_most).with_related(hit.from.place());
        let severity = found.severity;
        match trace.check {
            Some(name) if promises_check(name) => {
                found.with_severity(milder(severity)).with_confidence(Confidence::Low)
            }
            Some(_) => {
                found.with_severity(severity.min(Severity::Medium)).with_confidence(Confidence::Low)
            }
            None => found,
        }
    };
    checks.iter().map(|check| report(&check.text)).collect()
}

/// The worst that a flow can be, and why, where its authors may well have meant it.
fn allowance(
    context: &Context,
    hit: &Hit,
    tool: Option<usize>,
    argument: &str,
) -> (Severity, &'static str) {
    let sink = &context.rules.sinks[hit.sink];
    let jobs = sink.jobs.join(" ");
    let is_whole = hit.trace.form < Form::Embedded;
    let is_argument = hit.source == context.rules.tool_argument();
    let tool_says_so = tool.is_some_and(|tool| has_word(context.tools.name(tool), &jobs));
    if tool.is_some_and(|tool| context.tools.is_gated(tool)) {
        (Severity::Low, ", after approval")
    } else if is_argument && (has_word(argument, &jobs) || (tool_says_so && is_whole)) {
        (Severity::Medium, ", which is the tool's declared job")
    } else if is_whole && is_argument && tool.is_none() {
        (Severity::Medium, "")
    } else {
        (sink.whole.filter(|_| is_whole).unwrap_or(Severity::Critical), "")
    }
}

/// Why the code does not show the fault outright, if it does not.
fn doubt(context: &Context, hit: &Hit, tool: Option<usize>, is_open: bool) -> Option<&'static str> {
    let sink = &context.rules.sinks[hit.sink];
    if hit.trace.route == Route::Blurred {
        Some(", or a part or a rewriting of it does")
    } else if hit.depth > PLAIN_DEPTH {
        Some(", through several helpers")
    } else if tool.is_some_and(|tool| context.tools.may_validate(tool)) {
        Some(", unless a validator refuses it")
    } else if sink.affix_confines && hit.trace.has_affix {
        Some(", as part of a fixed name")
    } else {
        (is_open && sink.whole.is_some()).then_some(", which also takes an argument whole")
    }
}

fn milder(severity: Severity) -> Severity {
    if severity > Severity::Medium { Severity::Medium } else { severity.min(Severity::Low) }
}

/// One finding for each rule and line, however many ways lead there.
pub fn worst_of_each_line(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_cached_key(|f| {
        (
            f.place.file.clone(),
            f.place.line,
            f.rule.clone(),
            Reverse(f.severity),
            f.message.clone(),
            f.related.clone(),
        )
    });
    findings.dedup_by(|a, b| {
        (&a.place.file, a.place.line, &a.rule) == (&b.place.file, b.place.line, &b.rule)
    });
    findings
}
