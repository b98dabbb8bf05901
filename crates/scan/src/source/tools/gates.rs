//! The gate that a tool brings with it: a flag, a decorator, or a question in its code.

use super::asks::{self, Answer};
use super::conduct::Conduct;
use super::declared::Declared;
use super::{Gate, GateKind};
use crate::source::project::Project;
use crate::source::tree::{Item, Kind};

/// The OpenAI Agents and Vercel AI SDKs take only a boolean or a function for these.
const STRICT_FLAGS: &[&str] = &["needs_approval", "needsApproval"];
const FLAGS: &[&str] = &[
    "needs_approval",
    "needsApproval",
    "requires_approval",
    "requiresApproval",
    "require_approval",
    "requireApproval",
    "requires_confirmation",
    "requiresConfirmation",
    "require_confirmation",
    "requireConfirmation",
    "approval_mode",
];

const HOW_CHARS: usize = 200;

impl Gate {
    pub(super) fn at(kind: GateKind, item: Item) -> Self {
        let how = item.source().lines().next().unwrap_or_default();
        Self { kind, how: abatis_core::text::shorten(how, HOW_CHARS), place: Some(item.place()) }
    }
}

/// The strongest of a tool's own gates.
pub fn own<'a>(project: &'a Project, tool: &Declared<'a>, conduct: &Conduct<'a>) -> Option<Gate> {
    let flagged = tool.option(FLAGS).and_then(|value| flag(project, value));
    let on_toolset = tool.owner.and_then(|owner| flag(project, owner.field(FLAGS)?));
    let handlers = || tool.handlers.iter().map(|handler| project.resolve(*handler));
    let wrappers = handlers()
        .flat_map(|code| code.decorators().chain(Some(code).filter(|c| c.is(Kind::Call))));
    let wrapper = wrappers.filter_map(|wrapper| wrapped(project, wrapper));
    let wrapper = wrapper.filter(|gate| gate.kind.holds() || conduct.reason().is_some());
    let asked = handlers().filter_map(|code| asked(project, code, conduct));
    flagged.or(on_toolset).into_iter().chain(wrapper).chain(asked).max_by_key(|gate| gate.kind)
}

/// What a setting such as `needs_approval=…` makes of a tool.
pub fn flag<'a>(project: &'a Project, written: Item<'a>) -> Option<Gate> {
    let setting = written.parent()?;
    let value = project.resolve(written);
    let reads_environment = value.name() == "getenv"
        || value.path().starts_with("os.environ")
        || value.path().starts_with("process.env.");
    let is_other_type = matches!(
        value.kind(),
        Kind::Text | Kind::Template | Kind::List | Kind::Object | Kind::Constant
    ) || reads_environment;
    let kind = match (value.kind(), value.name()) {
        (Kind::Constant, "true") => GateKind::Always,
        (Kind::Constant, "false") => return None,
        (Kind::Constant, "null") if setting.name() != "needs_approval" => return None,
        (Kind::Function, _) => decided_by(value)?,
        _ if is_other_type && STRICT_FLAGS.contains(&setting.name()) => GateKind::NotBoolean,
        (Kind::Text, word) if word.starts_with("never") => return None,
        (Kind::Text | Kind::Object, _) => GateKind::Always,
        _ => GateKind::Conditional,
    };
    Some(Gate::at(kind, setting))
}

/// The gate of a function that says whether to ask.
fn decided_by(predicate: Item) -> Option<GateKind> {
    let is = |word: &str, value: Item| value.is(Kind::Constant) && value.name() == word;
    if predicate.returns().all(|value| is("false", value) || is("null", value)) {
        None
    } else if predicate
        .returns()
        .any(|value| is("false", value) && value.inside(Kind::Catch).is_some())
    {
        Some(GateKind::FailsOpen)
    } else if predicate.returns().all(|value| is("true", value))
        && predicate.all_of(Kind::If).next().is_none()
    {
        Some(GateKind::Always)
    } else {
        Some(GateKind::Conditional)
    }
}

pub fn kind_of(answer: Answer, obeyed: GateKind) -> GateKind {
    match answer {
        Answer::Ignored => GateKind::AnswerIgnored,
        Answer::Late => GateKind::AsksTooLate,
        Answer::FailsOpen => GateKind::FailsOpen,
        Answer::Obeyed => obeyed,
    }
}

/// A decorator or wrapper that asks before it runs the function.
pub fn wrapped<'a>(project: &'a Project, wrapper: Item<'a>) -> Option<Gate> {
    let callee = if wrapper.is(Kind::Call) { wrapper.child(0)? } else { wrapper };
    let code = Some(project.resolve(callee)).filter(|code| code.is(Kind::Function));
    let kind = match code.and_then(|code| asks::first_ask(project, code)) {
        Some(ask) => kind_of(asks::answer(project, ask, &[]), GateKind::Always),
        None if asks::names_approval(wrapper.name()) => GateKind::Always,
        None => return None,
    };
    Some(Gate::at(kind, wrapper))
}

fn asked<'a>(project: &'a Project, code: Item<'a>, conduct: &Conduct<'a>) -> Option<Gate> {
    // A tool such as `ask_user` asks in order to hand the answer to the model.
    let ask = asks::first_ask(project, code).filter(|_| conduct.reason().is_some())?;
    let acts = conduct.acts.iter().filter(|act| act.kind.is_consequential());
    let acts: Vec<_> = acts.map(|act| act.from).filter(|act| code.contains(*act)).collect();
    let is_skippable = ask.ancestors().take_while(|outer| *outer != code).any(|outer| {
        let branch = outer.children().skip(1).find(|branch| branch.contains(ask));
        let is_first_try = outer.child(0).is_some_and(|test| {
            test.source().contains("tool_call_approved") && !test.source().contains(" and ")
        });
        outer.is(Kind::If)
            && !is_first_try
            && branch.is_some_and(|branch| {
                acts.is_empty() || !acts.iter().all(|act| branch.contains(*act))
            })
    });
    let obeyed = if is_skippable { GateKind::Conditional } else { GateKind::Always };
    Some(Gate::at(kind_of(asks::answer(project, ask, &acts), obeyed), ask))
}
