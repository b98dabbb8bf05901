//! The strings that can end up in a variable, a key or an argument.

use super::wording::{self, Naming, naming};
use crate::source::project::Project;
use crate::source::tree::{Item, Kind};
use crate::source::value::{self, evaluate};
use crate::words::is_among;

/// Calls that hand on the text that they are given.
const WRAPPERS: &str = "Field field Template PromptTemplate from_template fromTemplate raw useState \
    from_text prompt_with_handoff_instructions";
const MAX_BRANCHES: usize = 16;
/// Less text than this around another prompt is no prompt of its own.
const FRAME_BYTES: usize = 80;
const MAX_HOPS: u8 = 6;

/// The string expressions that can end up in `slot`.
pub fn sources<'a>(project: &'a Project, slot: Item<'a>) -> Vec<Item<'a>> {
    follow(project, slot, MAX_HOPS)
}

fn follow<'a>(project: &'a Project, slot: Item<'a>, hops: u8) -> Vec<Item<'a>> {
    let Some(hops) = hops.checked_sub(1) else { return Vec::new() };
    let item = project.resolve(slot);
    let parts: Vec<_> = match item.kind() {
        Kind::If => item.children().skip(1).collect(),
        Kind::Binary if item.name() == "or" => item.children().collect(),
        Kind::Binary if item.name() == "%" => item.child(0).into_iter().collect(),
        Kind::Function => item.returns().collect(),
        Kind::Param => item.value().into_iter().collect(),
        Kind::Object => {
            item.field(&["text", "content", "append", "parts", "template"]).into_iter().collect()
        }
        Kind::List if item.children().any(|part| part.is(Kind::Object)) => {
            item.children().filter(|part| part.field(&["role"]).is_none()).collect()
        }
        Kind::Call if !value::tidies(item) => passed_through(project, item),
        _ if (has_own_words(item) && !only_frames(project, item))
            || joins_constants(project, item) =>
        {
            return vec![item];
        }
        _ => item.all().filter(|part| is_operand(*part, item)).collect(),
    };
    parts.into_iter().take(MAX_BRANCHES).flat_map(|part| follow(project, part, hops)).collect()
}

/// Whether `part` is a name or call that `whole` joins or tidies.
pub fn is_operand(part: Item, whole: Item) -> bool {
    let is_reference = matches!(part.kind(), Kind::Name | Kind::Member | Kind::Call);
    let joined = |outer: Item| {
        matches!(outer.kind(), Kind::Hole | Kind::Binary | Kind::List)
            || value::tidies(outer) && outer.child(0) != Some(part)
            || outer
                .parent()
                .is_some_and(|call| value::tidies(call) && call.child(0) == Some(outer))
    };
    part != whole && is_reference && part.parent().is_some_and(joined)
}

pub fn has_own_words(item: Item) -> bool {
    wording::is_prose(&item.all_of(Kind::Text).map(Item::name).collect::<Vec<_>>().join(" "))
}

/// Whether `item` adds just a line to a prompt from elsewhere, as in `f"{prompt}\nToday: {date}"`.
fn only_frames<'a>(project: &'a Project, item: Item<'a>) -> bool {
    let names_prompt = |part: Item| {
        is_operand(part, item)
            && part.name().to_lowercase().contains("prompt")
            && naming(part.name()) >= Naming::Prompt
    };
    literal_bytes(item) < FRAME_BYTES
        && item.all().any(names_prompt)
        && evaluate(project, item).is_some_and(|value| value.has_holes)
}

/// Whether `item` is made of several known strings and nothing else.
fn joins_constants<'a>(project: &'a Project, item: Item<'a>) -> bool {
    item.all().filter(|part| is_operand(*part, item)).count() > 1
        && evaluate(project, item).is_some_and(|value| !value.has_holes)
}

/// What a call hands on: its template, its default, or what the function returns.
fn passed_through<'a>(project: &'a Project, call: Item<'a>) -> Vec<Item<'a>> {
    let first =
        || call.field(&["default", "template", "content", "text"]).or(call.arguments().next());
    let part = match call.name() {
        "getenv" | "get" => call.field(&["default"]).or(call.arguments().nth(1)),
        name if is_among(name, WRAPPERS) => first(),
        _ => value::filled(call).or_else(|| project.callee(call)),
    };
    part.into_iter().collect()
}

/// How much of a string expression is literal text.
pub fn literal_bytes(item: Item) -> usize {
    item.all_of(Kind::Text).map(|text| text.name().len()).sum()
}
