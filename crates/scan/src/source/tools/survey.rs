//! Joins declarations, effects and gates into the inventory.

use std::collections::HashSet;

use abatis_core::{Finding, Place};
use rayon::prelude::*;

use super::conduct::Conduct;
use super::declared::{Declared, Form};
use super::entries::{is_agent, is_claude_options};
use super::findings::{self, Case};
use super::oversight::Oversight;
use super::registry::{Registry, Site};
use super::{Agent, Expected, Inventory, Leg, Tool, Trifecta, Unresolved};
use super::{framework, gates, handlers, trifecta};
use crate::source::project::Project;
use crate::source::tree::{Item, Kind, Module};

pub fn run<'a>(
    project: &'a Project,
    modules: &[&'a Module],
    expected: &Expected,
) -> (Inventory, Vec<Declared<'a>>) {
    let mut registry = Registry::read(project, modules);
    handlers::attach(project, modules, &mut registry.tools);
    let oversight = Oversight::read(project, &registry, modules);
    let (mut tools, mut findings) = judge_tools(&registry, &oversight, expected);
    let mut agents = Vec::new();
    for site in agent_sites(&registry) {
        let is_gated = |index: usize| {
            let at_site = || oversight.at_site(index, site, tools[index].consequential);
            tools[index].gated || at_site().is_some_and(|gate| gate.kind.holds())
        };
        let (agent, finding) = agent(project, site, &tools, is_gated);
        agents.push(agent);
        findings.extend(finding);
    }
    let unresolved = unresolved(&registry, expected);
    tools.sort_by(|a, b| a.place.cmp(&b.place));
    (Inventory { tools, agents, unresolved, findings, ..Inventory::default() }, registry.tools)
}

/// Each tool, in the registry's order, and what is wrong with them.
fn judge_tools<'a>(
    registry: &Registry<'a, '_>,
    oversight: &Oversight<'a, '_>,
    expected: &Expected,
) -> (Vec<Tool>, Vec<Finding>) {
    let mut users: Vec<Vec<&Site>> = vec![Vec::new(); registry.tools.len()];
    for site in &registry.sites {
        site.tools.iter().for_each(|&index| users[index].push(site));
    }
    let files_with_agents: HashSet<_> =
        registry.sites.iter().map(|site| &site.at.module.file).collect();
    let judge = |(index, declared): (usize, &Declared<'a>)| {
        let (sites, file) = (&users[index], &declared.at.module.file);
        let conduct = Conduct::of(registry.project, declared);
        let overseen = || oversight.gate(index, sites, conduct.reason().is_some());
        let tool = describe(registry.project, declared, &conduct, sites, overseen);
        let case = Case {
            tool: &tool,
            conduct: &conduct,
            may_be_overseen: is_run_elsewhere(declared, sites) || oversight.may_ask(file),
            is_building_block: sites.is_empty()
                && declared.owner.is_none()
                && !files_with_agents.contains(file),
        };
        let findings = case.findings(expected);
        (tool, findings)
    };
    let (tools, findings): (_, Vec<_>) = registry.tools.par_iter().enumerate().map(judge).unzip();
    (tools, findings.concat())
}

/// Whether code that is not seen runs the tool, or confines it.
fn is_run_elsewhere(tool: &Declared, sites: &[&Site]) -> bool {
    let is_confined =
        |site: &&Site| is_claude_options(site.at) && site.at.field(&["hooks", "sandbox"]).is_some();
    let by_holders = match sites {
        [] => matches!(tool.form, Form::Class | Form::Schema),
        _ => sites.iter().all(is_confined),
    };
    by_holders || tool.lacks_code() || tool.is_only_described()
}

/// One for each agent: `bind_tools`, `ToolNode` and an executor in one file are parts of one.
fn agent_sites<'r, 'a>(registry: &'r Registry<'a, '_>) -> Vec<&'r Site<'a>> {
    let mut seen = HashSet::new();
    let is_new = |site: &&'r Site<'a>| {
        site.at.name() == "Agent" || seen.insert((&site.at.module.file, &site.tools))
    };
    registry.sites.iter().filter(|site| is_agent(site.at)).filter(is_new).collect()
}

fn describe<'a>(
    project: &'a Project,
    declared: &Declared<'a>,
    conduct: &Conduct<'a>,
    sites: &[&Site<'a>],
    overseen: impl FnOnce() -> Option<super::Gate>,
) -> Tool {
    let own = gates::own(project, declared, conduct);
    let framework = framework::of(declared, sites.iter().map(|site| site.at));
    let is_settled = own.as_ref().is_some_and(|gate| gate.kind.holds())
        || (framework == framework::MCP && sites.is_empty());
    let outer = if is_settled { None } else { overseen() };
    let gate = own.into_iter().chain(outer).max_by_key(|gate| gate.kind).unwrap_or_default();
    let reason = conduct.reason();
    Tool {
        name: declared.name.clone(),
        place: declared.at.place(),
        framework,
        ready_made: declared.form == Form::ReadyMade,
        consequential: reason.is_some(),
        reason,
        effects: conduct.effects(),
        gated: gate.kind.holds(),
        gate,
        legs: trifecta::legs(&declared.name, conduct),
    }
}

fn agent<'a>(
    project: &'a Project,
    site: &Site<'a>,
    tools: &[Tool],
    is_gated: impl Fn(usize) -> bool,
) -> (Agent, Option<Finding>) {
    let given = site.at.field(&["name", "role"]).and_then(|name| project.text(name));
    let holders =
        site.at.ancestors().filter(|outer| outer.is(Kind::Assign) || outer.is(Kind::Function));
    let name =
        given.or(holders.map(Item::name).find(|name| !name.is_empty())).unwrap_or(site.at.name());
    let names = site.tools.iter().map(|&index| tools[index].name.clone()).collect();
    let mut agent =
        Agent { name: name.to_owned(), place: site.at.place(), tools: names, trifecta: None };
    let leg = |leg: Leg| {
        let holding = site.tools.iter().copied().filter(|&index| tools[index].legs.contains(&leg));
        holding.min_by_key(|&i| {
            (leg == Leg::WayOut && is_gated(i), tools[i].legs.len(), tools[i].effects.is_empty())
        })
    };
    let (Some(private), Some(untrusted), Some(out)) =
        (leg(Leg::PrivateData), leg(Leg::UntrustedContent), leg(Leg::WayOut))
    else {
        return (agent, None);
    };
    let legs = [private, untrusted, out].map(|index| &tools[index]);
    let [private_data, untrusted_content, way_out] = legs.map(|tool| tool.name.clone());
    agent.trifecta = Some(Trifecta { private_data, untrusted_content, way_out });
    let finding = findings::trifecta(&agent, legs, is_gated(out));
    (agent, Some(finding))
}

fn unresolved(registry: &Registry, expected: &Expected) -> Vec<Unresolved> {
    let no_code = registry.tools.iter().filter(|tool| tool.lacks_code());
    let no_code = no_code.map(|tool| Unresolved {
        place: tool.at.place(),
        what: format!("the code behind `{}`", tool.name),
    });
    let absent =
        expected.tools.keys().filter(|name| registry.tools.iter().all(|tool| tool.name != **name));
    let absent = absent.map(|name| Unresolved {
        place: Place::new("policy", 1, ""),
        what: format!("`{name}`, which the policy names"),
    });
    let mut all: Vec<_> =
        registry.unresolved.iter().cloned().chain(no_code).chain(absent).collect();
    all.sort();
    all.dedup();
    all
}
