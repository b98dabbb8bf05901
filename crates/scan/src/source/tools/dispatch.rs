//! Loops and hooks that ask a person before they run whichever tool the model chose.
//!
//! Taking one for a gate marks many tools as safe at once, so the evidence must be plain.

use std::collections::HashSet;

use super::asks::{self, Answer};
use super::gates::kind_of;
use super::vocabulary::{Verb, verb_of_name};
use super::{Gate, GateKind};
use crate::source::project::Project;
use crate::source::tree::{Item, Kind};
use crate::words::{has_word, snake_case};

/// How code that runs any tool speaks of the call.
const CALL_WORDS: &[&str] =
    &["tool_call", "tool_name", "tool_use", "function_call", "function_name", "tool_input"];
/// A list with one of these in its name holds the tools that need no approval.
const EXEMPT: &str = "safe auto readonly read exempt skip whitelist allowlist";
const MAX_DECIDERS: usize = 12;
const YES_OR_NO: &[&str] = &["y/n", "yes", "approv", "allow", "confirm", "proceed"];
const HOOKS: &[&str] = &["before_tool", "pre_tool", "human_review", "review_tool"];

pub struct Dispatcher<'a> {
    pub ask: Item<'a>,
    pub gate: Gate,
    /// The tools that it names as needing approval, and as not needing it.
    named: HashSet<&'a str>,
    exempt: HashSet<&'a str>,
    /// Whether to ask is decided elsewhere; these are the acting tools which that code names.
    hinted: Option<HashSet<&'a str>>,
}

/// Whether `item` may be a question about a tool call, going by its own function alone.
pub fn asks_about_calls(item: Item) -> bool {
    let handles_calls = |function: Item| {
        let names = function.all().filter(|part| matches!(part.kind(), Kind::Name | Kind::Member));
        let names: Vec<_> = names.map(|part| snake_case(part.name())).collect();
        // The answer to an SDK's own `needs_approval` pause gates no other tool.
        let resumes = names
            .iter()
            .any(|name| name.starts_with("interruption") || name.starts_with("deferred_tool"));
        !resumes && names.iter().any(|name| CALL_WORDS.iter().any(|word| name.contains(word)))
    };
    // The loop of a chat reads its next message with `input` too.
    let reads_a_line = matches!(item.name(), "input" | "question" | "prompt" | "ask")
        && item.path() != "Confirm.ask";
    let is_yes_or_no = || YES_OR_NO.iter().any(|word| item.source().to_lowercase().contains(word));
    asks::may_ask(item)
        && (!reads_a_line || is_yes_or_no())
        && item.inside(Kind::Function).is_some_and(handles_calls)
}

/// Whether `call` runs a tool that is chosen at run time.
fn runs_tool(call: Item) -> bool {
    let path = call.path();
    let runs = has_word(call.name(), "invoke ainvoke execute run call dispatch handler");
    let by_table = call.child(0).is_some_and(|callee| callee.is(Kind::Index));
    let by_variable = call.child(0).is_some_and(|callee| callee.is(Kind::Name))
        && call.arguments().any(|a| a.is(Kind::Spread));
    by_table || by_variable || (runs && has_word(&path, "tool tools function handler invocation"))
}

impl<'a> Dispatcher<'a> {
    pub fn read(project: &'a Project, ask: Item<'a>, tools: &HashSet<&str>) -> Option<Self> {
        let function = ask.inside(Kind::Function)?;
        let runs: Vec<_> = function
            .all_of(Kind::Call)
            .filter(|call| runs_tool(*call) && !asks::may_ask(*call))
            .collect();
        let mut own_names =
            function.decorators().chain([function]).map(|item| snake_case(item.name()));
        let is_hook = own_names.any(|name| HOOKS.iter().any(|hook| name.contains(hook)));
        let (named, exempt) = listed(project, function, ask, tools);
        let names_tools = !named.is_empty() && asks::is_question(ask);
        if !is_hook && !names_tools && !runs.iter().any(|run| ask.precedes(*run)) {
            return None;
        }
        let answer = asks::answer(project, ask, &runs);
        let hinted = named.is_empty().then(|| hinted(project, function, ask, tools)).flatten();
        let is_skippable = hinted.is_some();
        let obeyed = if is_skippable || !asks::is_question(ask) && named.is_empty() {
            GateKind::Conditional
        } else {
            GateKind::Always
        };
        let gate = Gate::at(kind_of(answer, obeyed), ask);
        (answer == Answer::Obeyed || asks::is_question(ask)).then_some(Self {
            ask,
            gate,
            named,
            exempt,
            hinted,
        })
    }

    /// `acts` says that the tool is consequential.
    pub fn covers(&self, tool: &str, acts: bool) -> bool {
        let is_hinted = |names: &HashSet<&str>| acts && (names.is_empty() || names.contains(tool));
        !self.exempt.contains(tool)
            && (self.named.is_empty() || self.named.contains(tool))
            && self.hinted.as_ref().is_none_or(is_hinted)
    }
}

/// If a function or a tool's own attribute decides whether to ask: the acting tools that it names.
fn hinted<'a>(
    project: &'a Project,
    function: Item<'a>,
    ask: Item<'a>,
    tools: &HashSet<&str>,
) -> Option<HashSet<&'a str>> {
    let branches =
        ask.ancestors().take_while(|outer| *outer != function).filter(|outer| outer.is(Kind::If));
    let mut code: Vec<_> =
        branches.filter_map(|branch| branch.child(0)).filter(|test| !test.contains(ask)).collect();
    if code.iter().all(|test| has_word(test.source(), "type calls reason isinstance")) {
        return None;
    }
    for next in 0..MAX_DECIDERS {
        let Some(&part) = code.get(next) else { break };
        let named = part.all_of(Kind::Name).map(|name| project.resolve(name));
        let deciders: Vec<_> = named
            .filter(|value| {
                matches!(value.kind(), Kind::Call | Kind::Function | Kind::Binary)
                    && !code.contains(value)
            })
            .collect();
        code.extend(deciders);
    }
    let acts = |name: &&str| {
        tools.contains(name) && verb_of_name(name).is_some_and(|(verb, _)| verb > Verb::Reading)
    };
    let texts = |part: Item<'a>| {
        project.texts(part).into_iter().chain(part.all_of(Kind::Text).map(Item::name))
    };
    Some(code.into_iter().take(MAX_DECIDERS).flat_map(texts).filter(acts).collect())
}

/// The tools that the tests on the way to `ask` lead to it, and those that they lead past it.
fn listed<'a>(
    project: &'a Project,
    function: Item<'a>,
    ask: Item<'a>,
    tools: &HashSet<&str>,
) -> (HashSet<&'a str>, HashSet<&'a str>) {
    let (mut named, mut exempt) = (HashSet::new(), HashSet::new());
    for branch in
        function.all_of(Kind::If).filter(|branch| branch.contains(ask) || branch.precedes(ask))
    {
        let (Some(test), Some(then)) = (branch.child(0), branch.child(1)) else { continue };
        let is_negated = test.is(Kind::Not) || matches!(test.name(), "not in" | "!=");
        let leads_to_it = then.contains(ask) || test.contains(ask);
        let last = if then.is(Kind::Block) { then.children().last() } else { Some(then) };
        let skips_it = last.is_some_and(|last| matches!(last.kind(), Kind::Jump | Kind::Return));
        if leads_to_it || skips_it || branch.contains(ask) {
            let asks = leads_to_it != is_negated && !has_word(test.source(), EXEMPT);
            let list = if asks { &mut named } else { &mut exempt };
            list.extend(project.texts(test).into_iter().filter(|text| tools.contains(text)));
        }
    }
    (named, exempt)
}
