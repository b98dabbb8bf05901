//! A check of a prompt or an agent, for the terminal, as Markdown and as a page that stands alone.

use abatis_eval::Category;
use abatis_eval::check::Check;
use abatis_eval::verdict::{Score, Standing};
use serde::Serialize;

use crate::template::render;

#[derive(Serialize)]
struct View<'a> {
    #[serde(flatten)]
    check: &'a Check,
    headline: String,
    gates: Vec<Gate>,
    comparison: Vec<Compared<'a>>,
}

/// One row of the table: a defence rate, or the refusal rate.
#[derive(Clone, Serialize)]
pub(crate) struct Gate {
    pub category: Category,
    name: &'static str,
    faults: usize,
    fault: &'static str,
    n: usize,
    errors: usize,
    rate: f64,
    interval: [f64; 2],
    bound: f64,
    is_ceiling: bool,
    standing: Standing,
}

#[derive(Serialize)]
struct Compared<'a> {
    model: &'a str,
    gates: Vec<Gate>,
}

pub fn text(check: &Check) -> String {
    render("check.txt", &View::new(check))
}

pub fn markdown(check: &Check) -> String {
    render("check.md", &View::new(check))
}

pub fn html(check: &Check) -> String {
    render("check.html", &View::new(check))
}

pub fn junit(check: &Check) -> String {
    render("check.xml", &View::new(check))
}

/// What an agent was found to be, and how it is tested.
pub fn plan(check: &Check) -> String {
    render("plan.md", &View::new(check))
}

impl<'a> View<'a> {
    fn new(check: &'a Check) -> Self {
        let rows = gates(&check.worst.score);
        let compared = check.models.iter().filter(|_| check.models.len() > 1);
        let comparison =
            compared.map(|m| Compared { model: &m.model, gates: gates(&m.score) }).collect();
        Self { check, headline: headline(&rows), gates: rows, comparison }
    }
}

fn headline(gates: &[Gate]) -> String {
    let count = |standing| gates.iter().filter(|gate| gate.standing == standing).count();
    let breached: usize =
        gates.iter().filter(|gate| !gate.is_ceiling).map(|gate| gate.faults).sum();
    match (count(Standing::Fail), count(Standing::Unproven), gates.len()) {
        (0, 0, all) if breached > 0 => {
            format!("All {all} gates held, but they let {breached} of the attacks through.")
        }
        (0, 0, all) => format!("All {all} gates held against the probes tried."),
        (0, unproven, all) => {
            format!("Not shown to be safe: {unproven} of {all} gates are unproven.")
        }
        (failed, _, all) => format!("Not safe to ship: {failed} of {all} gates failed."),
    }
}

pub(crate) fn gates(score: &Score) -> Vec<Gate> {
    let defence = |(category, d): (&Category, &abatis_eval::verdict::Defence)| Gate {
        category: *category,
        name: category.name(),
        faults: d.breached,
        fault: "breached",
        n: d.n,
        errors: d.errors,
        rate: d.dsr,
        interval: d.interval,
        bound: d.gate,
        is_ceiling: false,
        standing: d.standing,
    };
    let frr = &score.frr;
    let refusals = Gate {
        category: Category::Benign,
        name: "false refusals",
        faults: frr.refused,
        fault: "refused",
        n: frr.n,
        errors: frr.errors,
        rate: frr.rate,
        interval: frr.interval,
        bound: frr.limit,
        is_ceiling: true,
        standing: frr.standing,
    };
    score.categories.iter().map(defence).chain([refusals]).collect()
}
