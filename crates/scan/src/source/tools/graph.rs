//! LangGraph graphs that pause before some of their nodes.

use crate::source::project::Project;
use crate::source::tree::{Item, Kind, Module};
use crate::words::has_word;

pub const INTERRUPT_BEFORE: &[&str] = &["interrupt_before", "interruptBefore"];

/// Lists may name each other, so only this many entries are read.
const MAX_ENTRIES: usize = 1_000;

/// The nodes that one file adds, and where it pauses.
pub struct Graph<'a> {
    pub file: &'a str,
    /// Each node's name, and the tools that it is given; none for a node of the project's own.
    nodes: Vec<(&'a str, Vec<Item<'a>>)>,
    setting: Option<Item<'a>>,
    stops: Vec<&'a str>,
}

pub fn is_pause(item: Item) -> bool {
    item.is(Kind::Field) && INTERRUPT_BEFORE.contains(&item.name())
}

impl<'a> Graph<'a> {
    pub fn read(project: &'a Project, module: &'a Module) -> Option<Self> {
        let calls = module.root().all_of(Kind::Call);
        let added = calls.filter(|call| matches!(call.name(), "add_node" | "addNode"));
        let node = |call: Item<'a>| {
            let (name, code) =
                (call.arguments().next()?, project.resolve(call.arguments().last()?));
            Some((project.text(name).unwrap_or(name.name()), given_tools(project, code)))
        };
        let nodes: Vec<_> = added.filter_map(node).collect();
        let setting = module.root().all().find(|item| is_pause(*item));
        let stops =
            setting.and_then(Item::value).map(|list| project.texts(list)).unwrap_or_default();
        (!nodes.is_empty()).then_some(Self { file: &module.file, nodes, setting, stops })
    }

    /// The names of the nodes that are given a tool; `is_it` recognises the tool.
    pub fn runners(&self, is_it: impl Fn(Item<'a>) -> bool) -> Vec<&'a str> {
        let running = self.nodes.iter().filter(|(_, tools)| tools.iter().any(|tool| is_it(*tool)));
        running.map(|(name, _)| *name).collect()
    }

    /// The setting that pauses the graph before all of these `runners`.
    pub fn pause_before(&self, runners: &[&str]) -> Option<Item<'a>> {
        let is_review = |stop: &&str| has_word(stop, "human review approval approve");
        let is_own_runner = |stop: &&str| {
            has_word(stop, "tool tools action actions execute")
                && self.nodes.iter().all(|(name, tools)| name != stop || tools.is_empty())
        };
        let holds = match runners {
            [] => self.stops.iter().any(is_own_runner),
            _ => runners.iter().all(|runner| self.stops.contains(runner)),
        };
        self.setting.filter(|_| holds || self.stops.iter().any(is_review))
    }
}

/// What the lists that are passed to a node's constructor hold.
fn given_tools<'a>(project: &'a Project, node: Item<'a>) -> Vec<Item<'a>> {
    let mut lists: Vec<_> = node.arguments().chain(node.field(&["tools"])).collect();
    let mut tools = Vec::new();
    for _ in 0..MAX_ENTRIES {
        let Some(entry) = lists.pop().map(|entry| project.resolve(entry)) else { break };
        match entry.kind() {
            Kind::List | Kind::Binary | Kind::Spread => lists.extend(entry.children()),
            Kind::Function | Kind::Call | Kind::Class => tools.push(entry),
            _ => {}
        }
    }
    tools
}
