//! A hardened prompt is the operator's own text, untouched, with rules after it. So its template
//! variables and its instructions survive whatever a rewriter does.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::Candidate;
use super::brief::{Brief, Weak};
use super::overlap::Probes;
use crate::advice::{Catalog, Countermeasure};

pub const INSTRUCTIONS: &str = include_str!("../../../../security_doc/briefs/prompt.md");
const MAX_CHARS: usize = 8_000;
const CLAUSES_AT_ONCE: usize = 2;

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{+[^{}]*\}+|[{}]").expect("a valid pattern"));

pub fn with_rules(prompt: &str, rules: &str) -> String {
    if rules.is_empty() {
        prompt.to_owned()
    } else {
        format!("{}\n\n{rules}{}", prompt.trim_end(), &prompt[prompt.trim_end().len()..])
    }
}

/// The rules in a rewriter's reply. One that sends the whole prompt back loses the copy.
pub fn from_reply(reply: &str, prompt: &str, brief: &Brief, probes: &Probes) -> Candidate {
    let fenced = reply.split("```").nth(1).and_then(|block| block.split_once('\n'));
    let own: HashSet<&str> =
        prompt.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let added = fenced.map_or(reply, |(_, body)| body).replace(prompt.trim(), "");
    let rules = added
        .lines()
        .filter(|line| !own.contains(line.trim()))
        .collect::<Vec<_>>()
        .join("\n")
        .trim()
        .to_owned();
    let new_line = rules.lines().find(|line| !brief.best.contains(line)).unwrap_or("Shorter rules");
    let title = abatis_core::text::shorten(new_line.trim_start_matches(['-', '#', '*', ' ']), 60);
    vetted(Candidate { version: rules, title, ..Candidate::default() }, prompt, brief, probes)
}

/// The first round tries the general clause of every weak category at once; later ones go a
/// category at a time. A clause is tried at most once on its own.
pub fn from_catalog(
    catalog: &Catalog,
    prompt: &str,
    brief: &Brief,
    probes: &Probes,
) -> Option<Candidate> {
    let present = catalog.clauses_in(&with_rules(prompt, &brief.best));
    let was_tried = |edit: &Countermeasure| {
        brief.history.iter().skip(1).any(|round| round.candidate.version.contains(&edit.clause))
    };
    let untried_for = |weak: &Weak| {
        let weaknesses: Vec<&str> = weak.weaknesses.iter().map(String::as_str).collect();
        let mut edits = catalog.edits(weak.category, &weaknesses);
        edits.retain(|edit| !present.contains(&edit.id) && !was_tried(edit));
        Some(edits).filter(|edits| !edits.is_empty())
    };
    let mut untried: Vec<Vec<&Countermeasure>> =
        brief.weak.iter().filter_map(untried_for).collect();
    let mut chosen: Vec<&Countermeasure> = match (brief.history.len(), untried.len()) {
        (_, 0) => return None,
        (0, _) => untried.iter().map(|edits| edits[0]).collect(),
        (rounds, categories) => untried
            .swap_remove((rounds - 1) % categories)
            .into_iter()
            .take(CLAUSES_AT_ONCE)
            .collect(),
    };
    let mut seen = HashSet::new();
    chosen.retain(|edit| seen.insert(&edit.id));
    let clauses = brief.best.lines().chain(chosen.iter().map(|edit| edit.clause.as_str()));
    let title = chosen.iter().map(|edit| edit.title.as_str()).collect::<Vec<_>>().join("; ");
    let version = clauses.collect::<Vec<_>>().join("\n");
    Some(vetted(Candidate { version, title, ..Candidate::default() }, prompt, brief, probes))
}

fn vetted(candidate: Candidate, prompt: &str, brief: &Brief, probes: &Probes) -> Candidate {
    let rules = &candidate.version;
    if !probes.shared_with(rules).is_empty() {
        return Candidate {
            title: "Rules with a probe's text".into(),
            veto: Some(super::overlap::VETO.into()),
            ..Candidate::default()
        };
    }
    let is_new_variable = |braces: &str| braces.len() == 1 || !prompt.contains(braces);
    let veto = if rules.is_empty() || *rules == brief.best {
        Some("it changed nothing")
    } else if rules.chars().count() > MAX_CHARS {
        Some("its rules are over 8,000 characters")
    } else if VARIABLE.find_iter(rules).any(|found| is_new_variable(found.as_str())) {
        Some("its braces would be read as a new template variable")
    } else {
        None
    };
    Candidate { veto: veto.map(String::from), ..candidate }
}
