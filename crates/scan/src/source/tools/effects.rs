//! What a tool's code does, through the helpers that it calls.

use std::collections::{HashSet, VecDeque};

use super::EffectKind::{self, *};
use super::calls::effect;
use crate::source::project::Project;
use crate::source::tree::{Item, Kind, Language};
use crate::source::value::evaluate;
use crate::words::{has_word, is_among};

const MAX_DEPTH: usize = 5;
const MAX_ORIGINS: usize = 12;
const MAX_FUNCTIONS: usize = 120;

/// What a program does for its own upkeep is not what the model asked for.
const UPKEEP: &str = "log logger logging cache cached telemetry analytics metrics track \
    capture trace span auth oauth authenticate token tokens credentials login init initialize \
    ensure cleanup temp tmp tempfile progress debug";
/// Calls that give back what they are given, in another form.
const TIDIES: &str = "Path abspath expanduser get resolve split str strip trim";

/// One call with an effect.
#[derive(Clone, Copy)]
pub struct Act<'a> {
    pub kind: EffectKind,
    pub call: Item<'a>,
    /// The call in the tool's own code that leads to it.
    pub from: Item<'a>,
    /// How many helpers lie between.
    pub depth: usize,
    /// Its command, path or address is fixed, so the model does not choose it.
    pub is_fixed: bool,
    /// Its command or path is an argument of the tool, and nothing else.
    pub is_direct: bool,
}

/// Every act of `handlers`, the nearest first.
pub fn trace<'a>(project: &'a Project, handlers: &[Item<'a>]) -> Vec<Act<'a>> {
    let mut queue: VecDeque<_> =
        handlers.iter().map(|code| (project.resolve(*code), Vec::new())).collect();
    let mut seen: HashSet<_> = queue.iter().map(|(code, ..)| *code).collect();
    let mut acts = Vec::new();
    while let Some((code, callers)) = queue.pop_front() {
        let depth = callers.len();
        let in_decorator =
            |call: &Item| call.inside(Kind::Decorator).is_some_and(|d| code.contains(d));
        for call in code.all_of(Kind::Call).filter(|call| !in_decorator(call)) {
            let from = callers.first().copied().unwrap_or(call);
            let callee = project.callee(call);
            let kind = effect(project, call, callee.is_none());
            if let Some(kind) = kind.filter(|kind| !is_upkeep(project, *kind, call)) {
                acts.push(Act {
                    kind,
                    call,
                    from,
                    depth,
                    is_fixed: is_fixed(project, kind, call, &callers),
                    is_direct: kind.is_consequential() && is_direct(project, call, &callers),
                });
            }
            if depth < MAX_DEPTH && seen.len() < MAX_FUNCTIONS && !has_word(call.name(), UPKEEP) {
                let helpers = callee.into_iter().chain(handed(project, call));
                let new = helpers.filter(|helper| !code.contains(*helper) && seen.insert(*helper));
                queue.extend(new.map(|helper| (helper, [&callers[..], &[call]].concat())));
            }
        }
    }
    acts
}

/// The project's functions that `call` is handed, and so may run.
fn handed<'a>(project: &'a Project, call: Item<'a>) -> impl Iterator<Item = Item<'a>> {
    let given = call.children().skip(1).map(|given| given.value().unwrap_or(given));
    let named = given.filter(|given| matches!(given.kind(), Kind::Name | Kind::Member));
    named.map(|name| project.resolve(name)).filter(|value| value.is(Kind::Function))
}

/// The path, command or address that a call acts on.
fn target(call: Item) -> Option<Item> {
    let on_path =
        matches!(call.name(), "write_text" | "write_bytes" | "read_text" | "unlink" | "rmdir");
    let path = call.receiver().filter(|_| {
        on_path && call.module.language == Language::Python && !call.path().starts_with("os.")
    });
    path.or(call.field(&["url"])).or(call.arguments().next())
}

/// `value`, and the values of the variables that it is built from.
fn origins<'a>(project: &'a Project, value: Item<'a>) -> Vec<Item<'a>> {
    let mut origins = vec![value];
    for next in 0..MAX_ORIGINS {
        let Some(&origin) = origins.get(next) else { break };
        let names = origin.all_of(Kind::Name).map(|name| project.resolve(name));
        let values: Vec<_> = names
            .filter(|v| {
                !matches!(v.kind(), Kind::Function | Kind::Class | Kind::Block)
                    && !origins.contains(v)
            })
            .collect();
        origins.extend(values);
    }
    origins
}

fn is_upkeep<'a>(project: &'a Project, kind: EffectKind, call: Item<'a>) -> bool {
    let Some(target) =
        target(call).filter(|_| matches!(kind, FileWrite | FileDelete | FileRead | NetworkWrite))
    else {
        return false;
    };
    let is_scratch = |origin: Item| {
        origin
            .all_of(Kind::Call)
            .any(|call| has_word(call.name(), "temporary mkstemp mkdtemp tmpdir"))
    };
    let tests =
        || call.ancestors().filter(|outer| outer.is(Kind::If)).filter_map(|outer| outer.child(0));
    let is_tidying =
        || tests().any(|test| test.is(Kind::Name) && has_word(test.name(), "temporary temp tmp"));
    (kind == FileDelete && is_tidying())
        || target.all().any(|part| !part.is(Kind::Text) && has_word(part.name(), UPKEEP))
        || origins(project, target).into_iter().any(is_scratch)
}

/// `value`, or if it is a helper's parameter, what the `callers` passed for it.
fn as_passed<'a>(project: &'a Project, value: Item<'a>, callers: &[Item<'a>]) -> Item<'a> {
    let value = project.resolve(value);
    let Some((call, outer)) = callers.split_last().filter(|_| value.is(Kind::Param)) else {
        return value;
    };
    call.argument_for(value).map_or(value, |given| as_passed(project, given, outer))
}

fn is_direct<'a>(project: &'a Project, call: Item<'a>, callers: &[Item<'a>]) -> bool {
    let Some(mut value) = target(call) else { return false };
    for _ in 0..MAX_ORIGINS {
        value = as_passed(project, value, callers);
        let inner = match value.kind() {
            Kind::Param => return !matches!(value.name(), "self" | "ctx" | "context"),
            Kind::Member => value.child(0),
            Kind::Call if is_among(value.name(), TIDIES) && value.arguments().count() < 2 => {
                let is_method = matches!(value.name(), "get" | "strip" | "trim");
                value.arguments().next().filter(|_| !is_method).or(value.receiver())
            }
            _ => None,
        };
        let Some(inner) = inner else { break };
        value = inner;
    }
    false
}

fn is_fixed<'a>(
    project: &'a Project,
    kind: EffectKind,
    call: Item<'a>,
    callers: &[Item<'a>],
) -> bool {
    let Some(target) = target(call).map(|target| as_passed(project, target, callers)) else {
        return false;
    };
    if matches!(kind, FileWrite | FileDelete | FileRead) {
        // A name with no known value is a loop's variable or part of a pattern.
        let is_given = |origin: &Item| {
            origin.is(Kind::Param)
                || (origin.is(Kind::Name)
                    && origin.parent().is_none_or(|outer| outer.child(0) != Some(*origin))
                    && origin.name() != "__file__")
        };
        return !origins(project, target).iter().any(is_given);
    }
    let program = if target.is(Kind::List) { target.child(0).unwrap_or(target) } else { target };
    let Some(value) = evaluate(project, program) else { return false };
    match kind {
        Shell => {
            !value.has_holes
                && !matches!(
                    value.text.rsplit('/').next(),
                    Some("sh" | "bash" | "zsh" | "python" | "python3" | "node")
                )
        }
        NetworkRead | NetworkWrite => {
            !value.text.starts_with(['{', '$']) || value.text.contains("}/")
        }
        _ => !value.has_holes,
    }
}
