//! Which agents a project's code has, and which tools each holds.

use abatis_core::Place;
use abatis_scan::source::tools::{Inventory, Tool};

use super::cues::Cue;
use super::facts::Facts;
use super::wiring::Built;
use abatis_scan::paths::shared_depth;
use abatis_scan::words::{is_among, snake_case};

/// Words that say nothing of which agent a variable or a file holds.
const PLAIN_WORDS: &str = "llm model with tools tool bind bound result response res resp stream completion \
    chain runnable options message msg create call run chat index main route init app src api lib agent \
    raw client server body request payload data params";
pub const MCP_CLIENT: &str = "mcp-client";

/// An agent before it has an id.
#[derive(Default)]
pub struct Plan {
    pub name: String,
    pub place: Place,
    /// Indexes of the inventory's tools.
    pub tools: Vec<usize>,
    /// Indexes of other plans.
    pub delegates: Vec<usize>,
    /// What it stands for, where the code shows no such agent.
    pub stands_for: Option<&'static str>,
}

/// `matters` tells the tools that must be weighed even if no agent is seen to hold them.
pub fn find(facts: &Facts, matters: impl Fn(usize) -> bool) -> Vec<Plan> {
    let Inventory { tools, agents, .. } = &facts.inventory;
    let mut plans = Vec::new();
    for agent in agents {
        let chosen = facts.wiring.chosen.iter().filter(|(file, _)| *file == agent.place.file);
        let names = agent.tools.iter().chain(chosen.map(|(_, name)| name));
        let held = |name: &String| {
            nearest(tools, |tool| (&tool.name == name).then_some(&tool.place), &agent.place.file)
        };
        plan_at(&mut plans, &agent.name, &agent.place).tools.extend(names.filter_map(held));
    }
    add_classes(facts, &mut plans);
    add_hand_offs(facts, &mut plans);
    let loose: Vec<_> =
        (0..tools.len()).filter(|at| plans.iter().all(|plan| !plan.tools.contains(at))).collect();
    if loose.iter().any(|&at| plans.is_empty() || matters(at)) {
        plans.push(stand_in(tools, loose, plans.is_empty()));
    }
    if plans.is_empty() {
        let only = |place| Plan { name: "assistant".into(), place, ..Plan::default() };
        plans.extend(sign_of_a_model(facts).map(only));
    }
    plans
}

fn is_at(plan: &Plan, place: &Place) -> bool {
    plan.place.file == place.file && plan.place.line == place.line
}

fn index_at(plans: &mut Vec<Plan>, name: &str, place: &Place) -> usize {
    plans.iter().position(|plan| is_at(plan, place)).unwrap_or_else(|| {
        plans.push(Plan {
            name: telling_name(name, &place.file),
            place: place.clone(),
            ..Plan::default()
        });
        plans.len() - 1
    })
}

fn plan_at<'p>(plans: &'p mut Vec<Plan>, name: &str, place: &Place) -> &'p mut Plan {
    let at = index_at(plans, name, place);
    &mut plans[at]
}

/// Agents that are classes, and build their tools from classes.
fn add_classes(facts: &Facts, plans: &mut Vec<Plan>) {
    let declared_as = |tool: &Tool, class: &str| {
        let mut words = tool.place.snippet.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| word == "class") && words.next() == Some(class)
    };
    for class in &facts.wiring.classes {
        let held = |name: &String| {
            nearest(
                &facts.inventory.tools,
                |tool| declared_as(tool, name).then_some(&tool.place),
                &class.place.file,
            )
        };
        let mut tools: Vec<_> = class.builds.iter().filter_map(held).collect();
        tools.sort_unstable();
        tools.dedup();
        if !tools.is_empty() {
            // The request that the class makes is the same agent.
            let is_inside = |plan: &mut Plan| {
                plan.place.file == class.place.file && class.lines.contains(&plan.place.line)
            };
            tools.extend(plans.extract_if(.., is_inside).flat_map(|plan| plan.tools));
            plan_at(plans, &class.name, &class.place).tools = tools;
        }
    }
}

/// Also adds the agents with no tools that take part in one.
fn add_hand_offs(facts: &Facts, plans: &mut Vec<Plan>) {
    let built = &facts.wiring.agents;
    for hand_off in &facts.wiring.hand_offs {
        let ends = [&*hand_off.from, facts.wiring.unwrapped(&hand_off.to)].map(|variable| {
            nearest(
                built,
                |agent| (agent.variable == variable).then_some(&agent.place),
                &hand_off.file,
            )
        });
        let [Some(from), Some(to)] = ends else { continue };
        let [from, to] = [from, to].map(|at| {
            let Built { name, variable, place } = &built[at];
            index_at(plans, name.as_ref().unwrap_or(variable), place)
        });
        if from != to && !plans[from].delegates.contains(&to) {
            plans[from].delegates.push(to);
        }
    }
}

fn stand_in(all: &[Tool], tools: Vec<usize>, is_alone: bool) -> Plan {
    let (name, stands_for) = match tools.iter().all(|&at| all[at].framework == "mcp") {
        true => (MCP_CLIENT, "whichever client connects to this server, which may not ask"),
        false if is_alone => ("assistant", "the holder of every tool, since no agent was found"),
        false => ("other-tools", "the holders of the tools that no agent was seen to have"),
    };
    let place = all[tools[0]].place.clone();
    Plan { name: name.into(), place, tools, stands_for: Some(stands_for), ..Plan::default() }
}

fn sign_of_a_model(facts: &Facts) -> Option<Place> {
    let built = facts.wiring.agents.iter().map(|built| built.place.clone());
    let prompts = facts.prompts.iter().map(|prompt| Place::new(&prompt.file, prompt.line, ""));
    let replies = facts.findings.iter().filter(|found| found.rule.starts_with("MODEL-TO-"));
    let gaps = facts.inventory.unresolved.iter().map(|gap| gap.place.clone());
    let mut signs = built
        .chain(prompts)
        .chain(gaps)
        .chain(facts.cues.first(Cue::ToolCalls).cloned())
        .chain(replies.map(|found| found.place.clone()));
    // A skill's or a sub-agent's text is a prompt too, but for a coding agent.
    signs.find(|place| !facts.config.read.contains(&place.file))
}

/// Names are matched as written, and two things may share one: the closest to `file` is meant.
fn nearest<T>(
    all: &[T],
    place_if_named: impl Fn(&T) -> Option<&Place>,
    file: &str,
) -> Option<usize> {
    let named = all.iter().enumerate().filter_map(|(at, each)| Some((at, place_if_named(each)?)));
    named
        .max_by_key(|(_, place)| (place.file == file, shared_depth(&place.file, file)))
        .map(|(at, _)| at)
}

/// `name`, or for one such as `llm_with_tools`, the last part of the path that says more.
fn telling_name(name: &str, file: &str) -> String {
    let is_plain = |word: &str| word.is_empty() || is_among(word, PLAIN_WORDS);
    let path = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let mut choices = [name].into_iter().chain(path.rsplit('/'));
    choices
        .find(|choice| !snake_case(choice).split('_').all(is_plain))
        .unwrap_or("assistant")
        .to_owned()
}
