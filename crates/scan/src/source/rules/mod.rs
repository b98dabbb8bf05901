//! Code rules for Python, JavaScript and TypeScript: shapes of code, and the flow of values from
//! sources to sinks. The rules themselves are data, in `security_doc/code_rules/`.

mod cues;
mod file;
mod flow;
mod format;
mod names;
mod pattern;
mod samples;
mod set;
mod shape;
mod tools;
mod verdict;

use std::collections::{BTreeSet, HashMap};

use abatis_core::{Finding, Result};
use rayon::prelude::*;

use self::file::{Marks, Plan};
use self::flow::Context;
pub use self::set::RuleSet;
use self::tools::Tools;
use super::syntax::Source;
use super::tools::{Collector, Expected, Inventory};
use super::tree::{Language, Module};
use crate::config::keys_in_code;
use crate::walk::{File, Folder, Skipped};

/// What the review of a folder's code found.
pub struct Review {
    /// Those of the code rules; the inventory holds its own.
    pub findings: Vec<Finding>,
    pub inventory: Inventory,
    /// The names of the files that were read.
    pub read: BTreeSet<String>,
    /// The files that were not, or only in part; [`Folder::skipped`] holds the rest.
    pub skipped: Vec<Skipped>,
}

/// Takes the inventory of tools and runs `rules`, in one pass over the folder.
pub fn review(folder: &Folder, rules: &RuleSet, expected: &Expected) -> Review {
    let reader = Reader::new(folder, rules);
    let scan = folder.scan(Collector::reads, |file, text| reader.read(file, text));
    let mut review = reader.finish(scan.results, expected);
    review.skipped.extend(scan.skipped);
    review
}

struct Reader<'f> {
    rules: &'f RuleSet,
    collector: Collector<'f>,
}

/// What is known of a file before the tools are.
#[derive(Default)]
struct Read<'f> {
    name: &'f str,
    findings: Vec<Finding>,
    marks: Marks,
    has_source: bool,
}

impl<'f> Reader<'f> {
    fn new(folder: &'f Folder, rules: &'f RuleSet) -> Self {
        Self { rules, collector: Collector::new(folder) }
    }

    fn read(&self, file: &'f File, text: &str) -> Result<Read<'f>> {
        let mut read = Read { name: &file.name, ..Read::default() };
        let Some(language) = Language::of(file) else { return Ok(read) };
        if language.is_code() {
            read.findings = keys_in_code::findings(&file.name, text);
        }
        let plan = language.is_code().then(|| Plan::new(self.rules, language, text));
        let may_hold_tools = Collector::needs(language, text);
        let Some(plan) = plan.filter(|plan| !plan.is_empty()) else {
            if may_hold_tools {
                self.collector.add(Module::read(file, language, text)?);
            }
            return Ok(read);
        };
        let (source, project) = (Source::parse(file, text)?, self.collector.project());
        let module = Module::of_source(&source)?;
        read.findings.extend(plan.findings(project, &source, &module)?);
        read.marks = plan.marks(&source, &module)?;
        read.has_source = plan.has_source(project, &module)
            || read.marks.values().flatten().any(|mark| matches!(mark, file::Mark::Source(_)));
        let left_over = if may_hold_tools { self.collector.add(module) } else { Some(module) };
        left_over.filter(|_| read.has_source).into_iter().for_each(|module| project.keep(module));
        Ok(read)
    }

    fn finish(self, files: Vec<Read>, expected: &Expected) -> Review {
        let Self { rules, collector } = self;
        let marked = files.iter().filter(|read| !read.marks.is_empty());
        let marks: HashMap<_, _> = marked.map(|read| (read.name, &read.marks)).collect();
        let (inventory, (mut findings, skipped)) =
            collector.finish(expected, |project, declared, inventory| {
                let tools = Tools::new(project, declared, inventory);
                let mut starts = tools.files();
                starts.extend(files.iter().filter(|read| read.has_source).map(|read| read.name));
                let context = Context { rules, project, tools: &tools, marks: &marks };
                let (mut findings, skipped) = follow_flows(&context, starts);
                findings.extend(tools.poisoned(rules));
                (findings, skipped)
            });
        let read = files.iter().map(|read| read.name.to_owned()).collect();
        findings.extend(files.into_iter().flat_map(|read| read.findings));
        Review { findings: verdict::worst_of_each_line(findings), inventory, read, skipped }
    }
}

fn follow_flows(context: &Context, starts: BTreeSet<&str>) -> (Vec<Finding>, Vec<Skipped>) {
    let follow = |name| {
        let module = context.project.module(name)?;
        let outcome = flow::follow(context, module);
        let gap = Skipped::gap(name, "too intricate to follow every value through");
        Some((verdict::judge_all(context, &outcome.hits), outcome.gave_up.then_some(gap)))
    };
    let (findings, gaps): (Vec<_>, Vec<_>) = starts.into_par_iter().filter_map(follow).unzip();
    (findings.concat(), gaps.into_iter().flatten().collect())
}
