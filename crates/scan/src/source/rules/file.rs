//! What is done with one file while its syntax tree is at hand: rules that need no data flow are
//! run, and the matches of ast-grep sources and sinks are noted for later.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use abatis_core::{Finding, Result};

use super::RuleSet;
use super::cues::Found;
use super::flow::unpacks_tool_call;
use super::format::Shape;
use super::set::Check;
use super::verdict::quoted;
use crate::source::project::Project;
use crate::source::severity::finding;
use crate::source::syntax::Source;
use crate::source::tree::{Item, Kind, Language, Module};
use crate::words::has_word;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Source(usize),
    Sink(usize),
}

/// By the span of the item that is marked.
pub type Marks = HashMap<Range<usize>, Vec<Mark>>;

/// The part of a [`RuleSet`] that one file's text calls for.
pub struct Plan<'r> {
    matches: Vec<(&'r Check, &'r Shape)>,
    sources: Vec<&'r Shape>,
    marked: Vec<(Mark, &'r Shape)>,
}

impl<'r> Plan<'r> {
    pub fn new(rules: &'r RuleSet, language: Language, text: &str) -> Self {
        let found = rules.cues_in(text);
        let live = |shape: &&Shape| shape.is_for(language) && found.meets(&shape.needs);
        let checks = rules.checks.iter().filter(|check| found.meets(&check.logic.needs));
        let matches = checks.flat_map(|c| c.logic.find.iter().filter(live).map(move |s| (c, s)));
        let mut plan = Self { matches: matches.collect(), sources: Vec::new(), marked: Vec::new() };
        for (index, source) in rules.sources.iter().enumerate() {
            if found.meets(&source.needs) && leads_somewhere(rules, index, &found) {
                plan.sources.extend(source.find.iter().filter(live));
                plan.marked.extend(source.find.iter().map(|shape| (Mark::Source(index), shape)));
            }
        }
        for (index, sink) in rules.sinks.iter().enumerate() {
            plan.marked.extend(sink.find.iter().map(|shape| (Mark::Sink(index), shape)));
        }
        plan.marked.retain(|(_, shape)| shape.ast.is_some() && live(shape));
        plan
    }

    pub fn is_empty(&self) -> bool {
        self.matches.is_empty() && self.sources.is_empty() && self.marked.is_empty()
    }

    pub fn has_source<'a>(&self, project: &'a Project, module: &'a Module) -> bool {
        let fits = |item| self.sources.iter().any(|shape| shape.fits(project, item));
        module.root().all().any(|item| fits(item) || unpacks_tool_call(item))
    }

    pub fn marks(&self, source: &Source, module: &Module) -> Result<Marks> {
        let mut marks = Marks::new();
        for (mark, shape) in &self.marked {
            for item in ast_matches(shape, source, module)? {
                marks.entry(item.span()).or_default().push(*mark);
            }
        }
        Ok(marks)
    }

    pub fn findings<'a>(
        &self,
        project: &'a Project,
        source: &Source,
        module: &'a Module,
    ) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for (check, shape) in &self.matches {
            let mut items = ast_matches(shape, source, module)?;
            items.extend(module.root().all().filter(|item| shape.fits(project, *item)));
            if !items.is_empty() && !names_any(module, &check.logic.unless) {
                let report = |item: Item| {
                    finding(&check.text, item.place(), quoted(item), check.text.severity)
                };
                findings.extend(items.into_iter().map(report));
            }
        }
        Ok(findings)
    }
}

fn leads_somewhere(rules: &RuleSet, source: usize, found: &Found) -> bool {
    let mut routes = rules.checks.iter().filter_map(|check| check.route);
    routes.any(|(from, to)| from == source && found.meets(&rules.sinks[to].needs))
}

/// The outermost item in each match, which is not always the match: brackets make no item.
fn ast_matches<'m>(shape: &Shape, source: &Source, module: &'m Module) -> Result<Vec<Item<'m>>> {
    let spans = shape.ast.as_ref().map(|pattern| pattern.spans(source)).transpose()?;
    let Some(spans) = spans.filter(|spans| !spans.is_empty()) else { return Ok(Vec::new()) };
    let order = |span: Range<usize>| (span.start, Reverse(span.end));
    let items: BTreeMap<_, _> = module.root().all().map(|i| (order(i.span()), i)).collect();
    let outermost = |span| items.range(order(span)..).next().map(|(_, item)| *item);
    Ok(spans.into_iter().filter_map(outermost).collect())
}

/// Comments and sentences do not count: "no auth yet" is no authentication.
fn names_any(module: &Module, words: &[String]) -> bool {
    let words = words.join(" ");
    let is_name = |item: &Item| !item.is(Kind::Text) || !item.name().contains(' ');
    !words.is_empty() && module.root().all().filter(is_name).any(|i| has_word(i.name(), &words))
}
