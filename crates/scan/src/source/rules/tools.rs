//! What the rules need to know of the inventory's tools: where their code starts, which arguments
//! are free text, and what their descriptions say.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::OnceLock;

use abatis_core::{Finding, Place};
use rayon::prelude::*;

use super::RuleSet;
use super::set::Check;
use crate::config::text::{Role, review};
use crate::source::project::Project;
use crate::source::severity::finding;
use crate::source::tools::{Declared, Inventory};
use crate::source::tree::{Item, Kind};
use crate::source::value::evaluate;
use crate::words::{has_word, is_among};

const NOT_TEXT: &str = "int integer float number bool boolean uuid date";
const TEXT: &str = "str string any dict";
const LIMITS: &[&str] = &["Literal[", ".enum(", ".nativeEnum(", ".regex(", ".uuid(", "pattern="];
const VALIDATES: &str = "validate validator refine sanitize";

pub struct Tools<'a> {
    project: &'a Project<'a>,
    declared: &'a [Declared<'a>],
    /// The index of the tool that each function or branch is the code of.
    by_handler: HashMap<Item<'a>, usize>,
    /// The functions that pick such a branch.
    dispatchers: HashSet<Item<'a>>,
    gated: HashSet<(&'a str, usize)>,
    /// For each tool, the arguments that are not free text.
    limited: Vec<OnceLock<HashSet<String>>>,
}

impl<'a> Tools<'a> {
    pub fn new(project: &'a Project, declared: &'a [Declared<'a>], found: &'a Inventory) -> Self {
        let handlers = declared.iter().enumerate().flat_map(|(index, tool)| {
            tool.handlers.iter().map(move |code| (project.resolve(*code), index))
        });
        let by_handler: HashMap<_, _> = handlers.collect();
        let branches = by_handler.keys().filter(|code| !code.is(Kind::Function));
        let dispatchers = branches.filter_map(|code| code.inside(Kind::Function)).collect();
        let gated = found.tools.iter().filter(|tool| tool.gated);
        let gated = gated.map(|tool| (tool.place.file.as_str(), tool.place.line)).collect();
        let limited = declared.iter().map(|_| OnceLock::new()).collect();
        Self { project, declared, by_handler, dispatchers, gated, limited }
    }

    /// The files that hold a tool's code or its declaration.
    pub fn files(&self) -> BTreeSet<&'a str> {
        let places = self.by_handler.keys().copied().chain(self.declared.iter().map(|t| t.at));
        let code = places.filter(|item| item.module.language.is_code());
        code.map(|item| item.module.file.as_str()).collect()
    }

    pub fn run_by(&self, code: Item<'a>) -> Option<usize> {
        self.by_handler.get(&code).copied()
    }

    pub fn dispatches(&self, function: Item<'a>) -> bool {
        self.dispatchers.contains(&function)
    }

    pub fn name(&self, tool: usize) -> &'a str {
        &self.declared[tool].name
    }

    pub fn is_gated(&self, tool: usize) -> bool {
        let at = self.declared[tool].at;
        self.gated.contains(&(at.module.file.as_str(), at.line()))
    }

    /// Whether the tool's schema keeps `argument` to a number, a choice or a pattern.
    pub fn is_limited(&self, tool: usize, argument: &str) -> bool {
        let declares = |item: &Item| match item.kind() {
            Kind::Assign => item.parent().and_then(Item::parent).is_some_and(|p| p.is(Kind::Class)),
            kind => matches!(kind, Kind::Field | Kind::Param),
        };
        let limited = self.limited[tool].get_or_init(|| {
            let declarations = self.schema(&self.declared[tool]).filter(declares);
            declarations.filter(|item| self.limits(*item)).map(|item| item.name().into()).collect()
        });
        limited.contains(argument)
    }

    /// Whether a validator in the tool's schema, or a decorator, may refuse a value first.
    pub fn may_validate(&self, tool: usize) -> bool {
        let tool = &self.declared[tool];
        let decorators =
            tool.handlers.iter().flat_map(|code| self.project.resolve(*code).decorators());
        let mut parts = self.schema(tool).chain(decorators);
        parts.any(|part| {
            matches!(part.kind(), Kind::Call | Kind::Name) && has_word(part.name(), VALIDATES)
        })
    }

    pub fn limits(&self, declaration: Item<'a>) -> bool {
        let value = declaration.value().map(|value| self.project.resolve(value));
        if let Some(schema) = value.filter(|value| value.is(Kind::Object)) {
            let kind = schema.field(&["type"]).map_or("", Item::name);
            return schema.field(&["enum", "pattern"]).is_some() || is_among(kind, NOT_TEXT);
        }
        let written = declaration.declared_type().unwrap_or(declaration.source());
        let written = written.trim_start_matches(declaration.name());
        let kind = written.split(['"', '\'', '`']).next().unwrap_or_default();
        let is_enum = |class: Item| {
            class.is(Kind::Class) && class.child(0).is_some_and(|b| b.source().contains("Enum"))
        };
        LIMITS.iter().any(|limit| declaration.source().contains(limit))
            || (has_word(kind, NOT_TEXT) && !has_word(kind, TEXT))
            || declaration.module.bindings(kind).any(is_enum)
    }

    /// Everything in a tool's options and parameters, and in the schemas and classes they name.
    fn schema(&self, tool: &Declared<'a>) -> impl Iterator<Item = Item<'a>> {
        let handlers = tool.handlers.iter().map(|code| self.project.resolve(*code));
        let parameters = handlers.flat_map(Item::children).filter(|item| item.is(Kind::Param));
        let own: Vec<_> =
            tool.options.iter().copied().chain(parameters).flat_map(outside_code).collect();
        let named = own.iter().filter_map(|item| match item.kind() {
            Kind::Name => Some(self.project.resolve(*item)),
            Kind::Type => item.module.bindings(item.name()).next().map(|c| self.project.resolve(c)),
            _ => None,
        });
        let named: HashSet<_> = named
            .filter(|item| matches!(item.kind(), Kind::Class | Kind::Call | Kind::Object))
            .collect();
        own.into_iter().chain(named.into_iter().flat_map(outside_code))
    }

    /// Hostile text in the description of a tool or of one of its parameters.
    pub fn poisoned(&self, rules: &RuleSet) -> Vec<Finding> {
        let checks: Vec<_> = rules.checks.iter().filter(|check| check.logic.descriptions).collect();
        let report = |tool: &Declared<'a>| {
            let mut findings = Vec::new();
            for hostile in self.descriptions(tool).into_iter().flat_map(|text| self.hostile(text)) {
                let message = format!("the description of `{}`: {}", tool.name, hostile.message);
                let report = |check: &&Check| {
                    finding(&check.text, hostile.place.clone(), &message, hostile.severity)
                };
                findings.extend(checks.iter().map(report));
            }
            findings
        };
        self.declared.par_iter().flat_map_iter(report).collect()
    }

    fn descriptions(&self, tool: &Declared<'a>) -> HashSet<Item<'a>> {
        let nested = self.schema(tool).filter_map(|item| match (item.kind(), item.name()) {
            (Kind::Field | Kind::Assign, "description" | "description_override") => item.value(),
            (Kind::Call, "describe") => item.arguments().next(),
            (Kind::Param, _) if item.source().contains("Annotated[") => {
                item.children().find(|part| part.is(Kind::Type))
            }
            _ => None,
        });
        let in_order = tool.options.iter().flat_map(|call| call.arguments());
        let docstrings =
            tool.handlers.iter().filter_map(|code| self.project.resolve(*code).docstring());
        nested.chain(in_order).chain(docstrings).collect()
    }

    /// The worst thing that a description says, at its own line.
    fn hostile(&self, written: Item<'a>) -> Option<Finding> {
        let at = self.project.resolve(written);
        let text = match at.kind() {
            Kind::Type => at.name().replace(['"', '\''], "\n\n"),
            _ => evaluate(self.project, at)?.text,
        };
        // Indented as it is in code, a docstring would read as a quoted block.
        let text: Vec<_> = text.lines().map(str::trim_start).collect();
        let found = review(&text.join("\n"), Role::ToolDescription, &at.module.file, at.line());
        let worst = found.into_iter().rev().max_by_key(|found| found.severity)?;
        let line = worst.place.line.min(at.line() + at.source().matches('\n').count());
        Some(Finding { place: Place { line, ..worst.place }, ..worst })
    }
}

/// `root` and what it holds, without the bodies of functions.
fn outside_code(root: Item<'_>) -> Vec<Item<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![root]);
    while let Some(item) = pending.pop() {
        found.push(item);
        pending.extend(
            item.children().filter(|child| !(item.is(Kind::Function) && child.is(Kind::Block))),
        );
    }
    found
}
