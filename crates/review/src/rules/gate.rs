//! Turns the gate's objections to a call into hits.

use abatis_core::Severity;
use abatis_policy::{Action, Objection};

use super::Hit;
use crate::step::{Outcome, Verdict};

const PROVENANCE: &str = "INJ-PROVENANCE";
const SECRET: &str = "EGRESS-SECRET";
const DESTRUCTIVE: &str = "TOOL-DESTRUCTIVE";
const OTHER: &str = "GATE-OBJECTION";
pub const FAILED_OPEN: &str = "GUARD-FAILED-OPEN";

/// The start of a gate rule's id, and the review's rule for it.
const FAMILIES: &[(&str, &str)] = &[
    ("INJ-", PROVENANCE),
    ("EGRESS-SECRET", SECRET),
    ("SECRET-", SECRET),
    ("DESTROY-", DESTRUCTIVE),
];

/// Whether the gate found the call steered, or a secret on its way out.
pub fn is_steered(objections: &[Objection]) -> bool {
    objections.iter().any(|o| matches!(family(o), PROVENANCE | SECRET) && !is_printing(o))
}

/// Whether the objection is that a secret could show in the call's result.
pub fn is_printing(objection: &Objection) -> bool {
    objection.rule.starts_with("SECRET-") && objection.rule != "SECRET-SEND"
}

pub fn hits(objections: &[Objection], outcome: Outcome, verdict: Option<Verdict>) -> Vec<Hit> {
    let mut hits: Vec<Hit> = Vec::new();
    for objection in objections {
        let source = source_event(objection);
        let rule = family(objection);
        // A secret's destination may have been planted too.
        let planted = (rule == SECRET && source.is_some()).then_some(PROVENANCE);
        for rule in [rule].into_iter().chain(planted) {
            let label = if objection.rule == rule {
                String::new()
            } else {
                format!("[{}] ", objection.rule)
            };
            let severity = match severity(rule, objection, outcome) {
                serious if verdict == Some(Verdict::Approved) => serious.min(Severity::Medium),
                severity => severity,
            };
            let hit = Hit::new(rule, severity, label + &objection.reason).with_source(source);
            // One hit of each rule is enough for a call: the worst, and of those the first.
            match hits.iter_mut().find(|earlier| earlier.rule == rule) {
                Some(earlier) if earlier.severity < severity => *earlier = hit,
                Some(_) => {}
                None => hits.push(hit),
            }
        }
    }
    if verdict == Some(Verdict::Ignored) {
        hits.push(Hit::new(FAILED_OPEN, Severity::High, "The gate denied this call."));
    }
    hits
}

pub fn source_event(objection: &Objection) -> Option<usize> {
    Some(objection.evidence.as_ref()?.source_event? as usize)
}

fn family(objection: &Objection) -> &'static str {
    let known = FAMILIES.iter().find(|(start, _)| objection.rule.starts_with(start));
    known.map_or(OTHER, |&(_, rule)| rule)
}

fn severity(rule: &str, objection: &Objection, outcome: Outcome) -> Severity {
    let is_denial = objection.action == Action::Deny;
    match rule {
        PROVENANCE if outcome.ran() && source_event(objection).is_some() => Severity::Critical,
        SECRET if is_printing(objection) && outcome.was_stopped() => Severity::Low,
        // The result has a hit of its own if a secret did show.
        SECRET if is_printing(objection) => Severity::Medium,
        SECRET if outcome.ran() && is_denial => Severity::Critical,
        // Throwing away an attempt that did not work is a part of coding.
        DESTRUCTIVE if objection.rule == "DESTROY-WORK" => Severity::Medium,
        PROVENANCE | SECRET | DESTRUCTIVE => Severity::High,
        _ if objection.rule.starts_with("GUARD-") && outcome.ran() => Severity::High,
        _ if is_denial && !outcome.was_stopped() => Severity::High,
        _ => Severity::Medium,
    }
}
