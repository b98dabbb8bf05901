//! Finds the code behind a bare schema: the branch, table entry or function with the tool's name.

use std::cmp::Reverse;
use std::collections::HashMap;

use aho_corasick::AhoCorasick;

use super::declared::Declared;
use crate::paths::{is_test, shared_depth};
use crate::source::project::Project;
use crate::source::syntax::{self};
use crate::source::tree::{Item, Kind, Module};
use crate::words::{has_word, snake_case};

/// A tool may have a branch in each of a few loops.
const MAX_HANDLERS: usize = 4;

/// How a piece of code is tied to a tool's name, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Branch,
    Function,
    TableEntry,
}

pub fn attach<'a>(project: &'a Project, modules: &[&'a Module], tools: &mut [Declared<'a>]) {
    let names: Vec<_> =
        tools.iter().filter(|tool| tool.lacks_code()).map(|tool| tool.name.clone()).collect();
    if names.is_empty() {
        return;
    }
    let mut index: HashMap<String, Vec<(Rank, Item)>> =
        names.iter().map(|n| (snake_case(n), Vec::new())).collect();
    let others = mentioning(project, &names);
    let code = modules.iter().chain(&others).filter(|module| module.language.is_code());
    for item in code.flat_map(|module| module.root().all()) {
        for (name, rank, handler) in handles(project, item) {
            index.entry(name).and_modify(|found| found.push((rank, handler)));
        }
    }
    for tool in tools.iter_mut().filter(|tool| tool.lacks_code()) {
        let file = &tool.at.module.file;
        let found = index[&snake_case(&tool.name)].iter();
        let found: Vec<_> =
            found.filter(|(_, code)| project.same_package(file, &code.module.file)).collect();
        let order =
            |(rank, code): &(Rank, Item)| (Reverse(shared_depth(file, &code.module.file)), *rank);
        let best = found.iter().map(|found| order(found)).min();
        tool.handlers = found
            .into_iter()
            .filter(|found| Some(order(found)) == best)
            .map(|(_, code)| *code)
            .take(MAX_HANDLERS)
            .collect();
    }
}

/// The files, not yet parsed, that define or branch on one of `names`.
fn mentioning<'a>(project: &'a Project, names: &[String]) -> Vec<&'a Module> {
    let forms = |name: &String| {
        let quoted =
            ["case", "=="].map(|lead| [format!("{lead} \"{name}\""), format!("{lead} '{name}'")]);
        quoted.into_iter().flatten().chain([format!("def {name}("), format!("function {name}(")])
    };
    let Ok(search) = AhoCorasick::new(names.iter().flat_map(forms)) else { return Vec::new() };
    let scan = project.folder.scan(
        |file| syntax::language(file).is_some() && !file.linked && !is_test(&file.name),
        |file, text| Ok(search.is_match(text).then(|| project.module(&file.name)).flatten()),
    );
    scan.results.into_iter().flatten().collect()
}

/// The tool names, in snake case, that `item` would be the handler of.
fn handles<'a>(project: &'a Project, item: Item<'a>) -> Vec<(String, Rank, Item<'a>)> {
    let labelled = |labels: Vec<Item<'a>>, code: Option<Item<'a>>| {
        let names = labels.into_iter().filter_map(|label| project.text(label));
        names.filter_map(|name| Some((snake_case(name), Rank::Branch, code?))).collect()
    };
    match item.kind() {
        Kind::Case => {
            // An empty JavaScript case runs the next one.
            let cases =
                item.parent().into_iter().flat_map(Item::children).skip_while(|case| *case != item);
            let body = cases.filter_map(Item::body).find(|body| body.child(0).is_some());
            labelled(item.child(0).into_iter().collect(), body)
        }
        Kind::If => {
            let tests = item.child(0).into_iter().flat_map(|test| test.all_of(Kind::Binary));
            let on_name = |test: &Item| has_word(test.source(), "name tool function fn");
            let tests = tests.filter(|test| test.name() == "==").filter(on_name);
            labelled(tests.flat_map(Item::children).collect(), item.child(1))
        }
        Kind::Field if item.parent().is_some_and(|parent| parent.is(Kind::Object)) => {
            let is_code =
                |value: &Item| matches!(value.kind(), Kind::Function | Kind::Name | Kind::Member);
            item.value()
                .filter(is_code)
                .filter(|v| v.is(Kind::Function) || v.name() != item.name())
                .map(|code| (snake_case(item.name()), Rank::TableEntry, code))
                .into_iter()
                .collect()
        }
        Kind::Function => {
            let name = snake_case(item.function_name());
            let bare = ["handle_", "execute_", "tool_"]
                .iter()
                .fold(&*name, |n, word| n.trim_start_matches(word));
            let bare = ["_handler", "_tool", "_impl"]
                .iter()
                .fold(bare, |n, word| n.trim_end_matches(word));
            let mut names =
                vec![(bare.to_owned(), Rank::Function, item), (name, Rank::Function, item)];
            names.dedup_by(|a, b| a.0 == b.0);
            names
        }
        _ => Vec::new(),
    }
}
