//! Gates that stand between an agent and its tools: interrupts, middleware, permission
//! callbacks, and loops that ask before they run a call.

use std::collections::HashSet;

use super::dispatch::{Dispatcher, asks_about_calls};
use super::entries::{BYPASS, is_claude_options};
use super::gates::{self, kind_of};
use super::graph::{Graph, INTERRUPT_BEFORE};
use super::registry::{Registry, Site};

use super::{Gate, GateKind, asks};
use crate::paths::is_sample;
use crate::source::project::Project;
use crate::source::tree::{Item, Kind, Module};
use crate::words::snake_case;

const INTERRUPT_ON: &[&str] = &["interrupt_on", "interruptOn", "interrupt_config"];

pub struct Oversight<'a, 'f> {
    project: &'a Project<'f>,
    registry: &'a Registry<'a, 'f>,
    graphs: Vec<Graph<'a>>,
    dispatchers: Vec<Dispatcher<'a>>,
    /// Questions about tool calls whose effect could not be followed.
    unclear: Vec<Item<'a>>,
}

impl<'a, 'f> Oversight<'a, 'f> {
    pub fn read(
        project: &'a Project<'f>,
        registry: &'a Registry<'a, 'f>,
        modules: &[&'a Module],
    ) -> Self {
        let names: HashSet<_> = registry.tools.iter().map(|tool| tool.name.as_str()).collect();
        let in_tool: HashSet<_> =
            registry.tools.iter().flat_map(|t| &t.handlers).map(|h| project.resolve(*h)).collect();
        let asked = modules
            .iter()
            .flat_map(|module| module.root().all())
            .filter(|item| asks_about_calls(*item));
        let asked = asked.filter(|ask| !ask.ancestors().any(|outer| in_tool.contains(&outer)));
        let (mut dispatchers, mut unclear) = (Vec::new(), Vec::new());
        for ask in asked {
            match Dispatcher::read(project, ask, &names) {
                Some(dispatcher) => dispatchers.push(dispatcher),
                None => unclear.push(ask),
            }
        }
        let graphs = modules.iter().filter_map(|module| Graph::read(project, module)).collect();
        Self { project, registry, graphs, dispatchers, unclear }
    }

    /// Whether something in this file's package may ask about its tools.
    pub fn may_ask(&self, file: &str) -> bool {
        self.unclear.iter().any(|ask| self.project.same_package(file, &ask.module.file))
    }

    /// The weakest gate among the `sites` that are given a tool; `acts` says that it is consequential.
    pub fn gate(&self, index: usize, sites: &[&Site<'a>], acts: bool) -> Option<Gate> {
        if let Some(wrapper) = self.registry.wrapped.get(&index) {
            return gates::wrapped(self.project, *wrapper);
        }
        if sites.is_empty() {
            let at = self.registry.tools[index].at;
            return self.interrupt(index, at).or_else(|| self.dispatched(index, at, acts));
        }
        let gates: Option<Vec<_>> =
            sites.iter().map(|site| self.at_site(index, site, acts)).collect();
        gates?.into_iter().min_by_key(|gate| gate.kind)
    }

    pub fn at_site(&self, index: usize, site: &Site<'a>, acts: bool) -> Option<Gate> {
        let name = &self.registry.tools[index].name;
        let claude = self.claude_site(index, site);
        if let Some(options) = claude {
            return self.permission(name, options);
        }
        self.middleware(name, site.at)
            .or_else(|| self.interrupt(index, site.at))
            .or_else(|| self.dispatched(index, site.at, acts))
    }

    /// The Claude Agent SDK options that the site's tools run under.
    fn claude_site(&self, index: usize, site: &Site<'a>) -> Option<Item<'a>> {
        let is_server = snake_case(site.at.name()) == "create_sdk_mcp_server";
        let sites =
            self.registry.sites.iter().filter(|other| is_server && other.tools.contains(&index));
        std::iter::once(site).chain(sites).map(|site| site.at).find(|at| is_claude_options(*at))
    }

    /// The callback is never asked about a tool that is allowed outright.
    fn permission(&self, name: &str, options: Item<'a>) -> Option<Gate> {
        let project = self.project;
        let hook =
            options.field(&["hooks"]).into_iter().flat_map(|hooks| project.resolve(hooks).all());
        let mut hook =
            hook.map(|part| project.resolve(part)).filter(|code| code.is(Kind::Function));
        if let Some(ask) = hook.find_map(|code| asks::first_ask(project, code)) {
            return Some(Gate::at(GateKind::Conditional, ask));
        }
        if is_allowed(project, name, options) {
            return None;
        }
        let Some(callback) = options.field(&["can_use_tool", "canUseTool"]) else {
            return Some(Gate {
                how: "not among the allowed tools".to_owned(),
                ..Gate::at(GateKind::Always, options)
            });
        };
        let ask = asks::first_ask(project, project.resolve(callback))?;
        Some(Gate::at(
            kind_of(asks::answer(project, ask, &[]), GateKind::Conditional),
            callback.parent()?,
        ))
    }

    /// LangChain's `HumanInTheLoopMiddleware(interrupt_on={name: …})`.
    fn middleware(&self, name: &str, site: Item<'a>) -> Option<Gate> {
        let project = self.project;
        let layers = site
            .field(&["middleware"])
            .into_iter()
            .flat_map(|list| project.resolve(list).children());
        let mut holders = layers.map(|layer| project.resolve(layer)).chain([site]);
        let entry = holders.find_map(|holder| {
            let table = holder
                .field(INTERRUPT_ON)
                .or(holder.arguments().next().filter(|_| asks::names_approval(holder.name())));
            project.resolve(table?).field(&[name])
        })?;
        gates::flag(project, entry).map(|gate| Gate { kind: GateKind::Always, ..gate })
    }

    /// LangGraph's `interrupt_before`: on a ready-made agent, on the graph in the same file, or
    /// else on every graph that runs the tool.
    fn interrupt(&self, index: usize, used_at: Item<'a>) -> Option<Gate> {
        if used_at.is(Kind::Call) && used_at.name().to_lowercase().ends_with("agent") {
            let nodes = used_at.field(INTERRUPT_BEFORE)?;
            let setting =
                nodes.parent().filter(|_| self.project.texts(nodes).contains(&"tools"))?;
            return Some(Gate::at(GateKind::Always, setting));
        }
        let runners =
            |graph: &Graph<'a>| graph.runners(|given| self.registry.index_of(given) == Some(index));
        let own = self.graphs.iter().find(|graph| graph.file == used_at.module.file);
        let setting = match own {
            Some(graph) => graph.pause_before(&runners(graph))?,
            None => {
                let running = self
                    .graphs
                    .iter()
                    .map(|graph| (graph, runners(graph)))
                    .filter(|(_, nodes)| !nodes.is_empty());
                *running
                    .map(|(graph, nodes)| graph.pause_before(&nodes))
                    .collect::<Option<Vec<_>>>()?
                    .first()?
            }
        };
        Some(Gate::at(GateKind::Always, setting))
    }

    /// A dispatcher oversees its own file. Unless that is an agent by itself, it oversees its package.
    fn dispatched(&self, index: usize, used_at: Item<'a>, acts: bool) -> Option<Gate> {
        let (tool, file) = (&self.registry.tools[index], &used_at.module.file);
        let reaches = |dispatcher: &&Dispatcher| {
            let own = &dispatcher.ask.module.file;
            let stands_alone = || {
                is_sample(own)
                    || is_sample(file)
                    || (used_at != tool.at
                        && self.registry.sites.iter().any(|site| site.at.module.file == *own))
            };
            own == file
                || (dispatcher.gate.kind.holds()
                    && self.project.same_package(own, file)
                    && !stands_alone())
        };
        let covering =
            self.dispatchers.iter().filter(|dispatcher| dispatcher.covers(&tool.name, acts));
        covering
            .filter(reaches)
            .map(|dispatcher| dispatcher.gate.clone())
            .max_by_key(|gate| gate.kind)
    }
}

/// Whether Claude Agent SDK options let a tool run unasked. A setting that cannot be read might.
fn is_allowed<'a>(project: &'a Project, tool: &str, options: Item<'a>) -> bool {
    let is_built_in = tool.starts_with(char::is_uppercase);
    let by_mode = |mode| match project.text(mode) {
        Some("acceptEdits") => tool.ends_with("Edit") || tool == "Write",
        Some(mode) => mode == BYPASS || mode == "auto",
        None => true,
    };
    let covers = |entry: &str| {
        let on_server =
            entry.strip_prefix("mcp__").filter(|_| !is_built_in).map(|rest| rest.split_once("__"));
        entry == tool
            || on_server
                .is_some_and(|named| named.is_none_or(|(_, name)| name == tool || name == "*"))
    };
    let by_list = |list: Item<'a>| {
        let list = project.resolve(list);
        !list.is(Kind::List) || list.children().any(|entry| project.text(entry).is_none_or(covers))
    };
    options.field(&["permission_mode", "permissionMode"]).is_some_and(by_mode)
        || options.field(&["allowed_tools", "allowedTools"]).is_some_and(by_list)
        || matches!(tool, "Read" | "Glob" | "Grep")
}
