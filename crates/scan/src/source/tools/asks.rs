//! Code that asks a person, and whether a refusal really stops what follows.

use crate::source::project::Project;
use crate::source::tree::{Item, Kind};
use crate::words::{has_word, snake_case};

const MAX_DEPTH: usize = 2;
/// A longer function does too much else to count as a way of asking.
const MAX_HELPER_BYTES: usize = 6_000;
const APPROVAL: &str = "approval confirmation hitl";
const ASKING: &str = "on ask request get wait await require prompt obtain seek ensure with \
    human user";
const PHRASES: &str = "human_in_the_loop human_review human_input get_user_input ask_user \
    ask_human prompt_user user_confirm user_approve ask_permission request_permission \
    confirm_with confirm_action confirm_tool confirm_operation approve_tool approval_gate";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    Ignored,
    /// It is asked for after the act.
    Late,
    /// An error or a missing answer counts as a yes.
    FailsOpen,
    Obeyed,
}

/// Whether a function is named for asking: `request_approval` is, `send_confirmation` and
/// `needs_approval` are not.
fn names_asking(name: &str) -> bool {
    let snake = snake_case(name);
    let ends_so = APPROVAL.split(' ').any(|word| snake.ends_with(word));
    PHRASES.split(' ').any(|phrase| snake.contains(phrase)) || (ends_so && has_word(name, ASKING))
}

/// Whether a decorator or wrapper is named for putting an approval around a tool.
pub fn names_approval(name: &str) -> bool {
    names_asking(name)
        || (has_word(name, APPROVAL) && has_word(name, "required requires needs wrap"))
}

/// Whether `call` itself puts a question to a person.
pub fn is_question(call: Item) -> bool {
    let receiver = call.receiver().map(Item::name);
    match call.name() {
        "input" | "raw_input" | "interrupt" => {
            receiver.is_none_or(|r| matches!(r, "console" | "types"))
        }
        "confirm" => receiver.is_none_or(|r| {
            matches!(r, "click" | "typer" | "window" | "questionary" | "inquirer" | "p" | "ui")
        }),
        "ask" => receiver.is_some_and(|r| matches!(r, "Confirm" | "Prompt")),
        "question" | "prompt" => {
            receiver.is_some_and(|r| matches!(r, "rl" | "readline" | "inquirer" | "click"))
        }
        name => name.starts_with("elicit") || name == "ApprovalRequired",
    }
}

/// Whether `call` asks, going by its own name alone.
pub fn may_ask(call: Item) -> bool {
    call.is(Kind::Call) && (is_question(call) || names_asking(call.name()))
}

fn helper<'a>(project: &'a Project, call: Item<'a>) -> Option<Item<'a>> {
    project.callee(call).filter(|callee| !callee.contains(call))
}

/// The first call in `code` that asks a person, itself or through helpers.
pub fn first_ask<'a>(project: &'a Project, code: Item<'a>) -> Option<Item<'a>> {
    search(project, code, 0)
}

fn search<'a>(project: &'a Project, code: Item<'a>, depth: usize) -> Option<Item<'a>> {
    code.all().find(|item| {
        let through_helper = || {
            let is_worth =
                |helper: &Item| depth < MAX_DEPTH && helper.source().len() < MAX_HELPER_BYTES;
            helper(project, *item)
                .filter(is_worth)
                .is_some_and(|helper| search(project, helper, depth + 1).is_some())
        };
        match item.kind() {
            Kind::Raise => item.child(0).is_some_and(|raised| raised.name() == "ApprovalRequired"),
            Kind::Call => {
                item.inside(Kind::Decorator).is_none()
                    && (is_question(*item) || (depth == 0 && may_ask(*item)) || through_helper())
            }
            _ => false,
        }
    })
}

/// What becomes of the answer to `ask`. `acts` are the calls that it should guard.
pub fn answer<'a>(project: &'a Project, ask: Item<'a>, acts: &[Item<'a>]) -> Answer {
    judge(project, ask, acts, 0)
}

fn judge<'a>(project: &'a Project, ask: Item<'a>, acts: &[Item<'a>], depth: usize) -> Answer {
    if ask.is(Kind::Raise) {
        return Answer::Obeyed;
    }
    let scope = ask.inside(Kind::Function).unwrap_or(ask.module.root());
    let acts: Vec<_> = acts.iter().copied().filter(|act| scope.contains(*act)).collect();
    let helper = helper(project, ask).filter(|_| depth < MAX_DEPTH);
    let inner = helper.and_then(|helper| first_ask(project, helper));
    let within = inner.map_or(Answer::Obeyed, |inner| judge(project, inner, &[], depth + 1));
    // One helper both asks and acts, so the answer is used there.
    if acts.contains(&ask) || is_handed_the_act(project, ask) {
        return within;
    }
    if !acts.is_empty() && acts.iter().all(|act| act.precedes(ask)) {
        return Answer::Late;
    }
    let raises = match helper {
        Some(helper) => helper.all().any(|item| item.is(Kind::Raise) || is_exit(item)),
        None => ask.field(&["abort"]).is_some() || has_word(ask.name(), "require ensure assert"),
    };
    if !raises && !is_used(ask, scope, &acts) {
        return Answer::Ignored;
    }
    let is_lax = is_swallowed(ask, &acts)
        || helper.is_some_and(|helper| says_yes_unasked(helper) || is_not_awaited(ask, helper));
    if is_lax || defaults_to_yes(ask, scope) { within.min(Answer::FailsOpen) } else { within }
}

/// `confirm_and_run(…, execute_fn=write)`.
fn is_handed_the_act<'a>(project: &'a Project, ask: Item<'a>) -> bool {
    let mut acts = ask.fields().filter(|f| has_word(f.name(), "execute run action"));
    acts.any(|field| project.resolve(field).is(Kind::Function))
}

fn is_exit(item: Item) -> bool {
    item.is(Kind::Call) && matches!(item.name(), "exit" | "abort")
}

fn leaves(code: Item) -> bool {
    code.all()
        .any(|item| matches!(item.kind(), Kind::Return | Kind::Raise | Kind::Jump) || is_exit(item))
}

/// `ask`, and each later mention of a variable that its answer reaches.
fn carriers<'a>(ask: Item<'a>, scope: Item<'a>) -> Vec<Item<'a>> {
    let (mut carriers, mut names) = (Vec::new(), Vec::new());
    for item in scope.all().skip_while(|item| *item != ask) {
        if item == ask || (item.is(Kind::Name) && names.contains(&item.name())) {
            carriers.push(item);
            let target =
                item.inside(Kind::Assign).filter(|a| scope.contains(*a)).and_then(|a| a.child(0));
            names.extend(target.into_iter().flat_map(|t| t.all_of(Kind::Name)).map(Item::name));
        }
    }
    carriers
}

/// Whether the answer is handed back, or decides a branch that acts or leaves.
fn is_used<'a>(ask: Item<'a>, scope: Item<'a>, acts: &[Item<'a>]) -> bool {
    let decides = |branching: Item<'a>| {
        let sets_flag = branching.all_of(Kind::Assign).next().is_some();
        acts.is_empty()
            || sets_flag
            || leaves(branching)
            || acts.iter().any(|act| branching.contains(*act))
    };
    carriers(ask, scope).into_iter().any(|carrier| {
        let mut outer = carrier.ancestors().take_while(|outer| !outer.is(Kind::Block));
        outer.any(|outer| match outer.kind() {
            Kind::If | Kind::Switch => {
                outer.child(0).is_some_and(|test| test.contains(carrier)) && decides(outer)
            }
            Kind::Return => acts.is_empty(),
            // A callback takes the answer.
            Kind::Call => outer.arguments().any(|given| given.is(Kind::Function)),
            _ => outer.name() == "assert",
        })
    }) || ask.arguments().any(|given| given.is(Kind::Function))
}

fn is_yes(value: Item) -> bool {
    let word = value.name().to_lowercase();
    matches!(value.kind(), Kind::Constant | Kind::Text)
        && matches!(&*word, "true" | "y" | "yes" | "approve" | "approved" | "accept" | "allow")
}

/// Whether an error while asking is caught, and the act then goes ahead.
fn is_swallowed<'a>(ask: Item<'a>, acts: &[Item<'a>]) -> bool {
    let mut outer = ask.ancestors().take_while(|outer| !outer.is(Kind::Function));
    let Some(attempt) = outer.find(|outer| outer.is(Kind::Try)) else { return false };
    let Some(body) = attempt.child(0).filter(|body| body.contains(ask)) else { return false };
    let set_in_body = || body.all_of(Kind::Assign).map(Item::name);
    let starts_as_yes = || {
        let mut earlier = set_in_body().flat_map(|name| ask.module.bindings(name));
        earlier.any(|set| set.precedes(attempt) && set.value().is_some_and(is_yes))
    };
    let checks_inside = leaves(body) && acts.iter().any(|act| attempt.precedes(*act));
    // A handler may also set `failed = True`, or save the error to a file.
    let is_answer =
        |result: &Item| result.is(Kind::Return) || set_in_body().any(|name| name == result.name());
    attempt.children().filter(|part| part.is(Kind::Catch)).any(|catch| {
        let does_nothing = !leaves(catch) && results(catch).next().is_none();
        results(catch).filter(is_answer).filter_map(Item::value).any(is_yes)
            || acts.first().is_some_and(|gravest| catch.contains(*gravest))
            || (does_nothing && (checks_inside || starts_as_yes()))
    })
}

/// What a handler returns or sets, apart from the `as error` on Python's `except` line.
fn results(catch: Item<'_>) -> impl Iterator<Item = Item<'_>> {
    let names_error =
        move |set: Item| set.line() == catch.line() && catch.source().starts_with("except");
    let is_result =
        move |item: &Item| item.is(Kind::Return) || (item.is(Kind::Assign) && !names_error(*item));
    catch.all().filter(is_result).filter(|result| result.value().is_some())
}

/// A stub that always agrees, or `if not sys.stdin.isatty(): return True`.
fn says_yes_unasked(helper: Item) -> bool {
    let is_stub = helper.returns().next().is_some()
        && helper.returns().all(is_yes)
        && helper.all_of(Kind::If).next().is_none();
    is_stub || helper.all_of(Kind::If).any(agrees_with_no_terminal)
}

fn agrees_with_no_terminal(branch: Item) -> bool {
    let (Some(test), Some(then)) = (branch.child(0), branch.child(1)) else { return false };
    let is_negated = test.is(Kind::Not) || test.source().starts_with('!');
    is_negated
        && test.source().to_lowercase().contains("isatty")
        && then.all_of(Kind::Return).filter_map(Item::value).any(is_yes)
}

/// A promise that is tested before it is awaited is always true.
fn is_not_awaited(ask: Item, helper: Item) -> bool {
    let before = ask.module.text[..ask.span().start].trim_end_matches([' ', '(']);
    let is_tested = ask.parent().is_some_and(|parent| parent.is(Kind::If) || parent.is(Kind::Not));
    helper.source().starts_with("async") && is_tested && !before.ends_with("await")
}

/// `answer.get("approved", True)` and `answer ?? true`.
fn defaults_to_yes<'a>(ask: Item<'a>, scope: Item<'a>) -> bool {
    carriers(ask, scope).into_iter().flat_map(|carrier| carrier.ancestors().take(2)).any(|outer| {
        let is_default =
            matches!((outer.kind(), outer.name()), (Kind::Call, "get") | (Kind::Binary, "or"));
        is_default && outer.children().last().is_some_and(is_yes) && outer.arguments().count() != 1
    })
}
