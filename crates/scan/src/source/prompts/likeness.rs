//! Strings that read as a system prompt, wherever they go.

use super::roles::{is_translation, owner};
use super::sources::{has_own_words, literal_bytes};
use super::wording::{self, FIRST_PARAGRAPH, FIRST_WORDS, Naming, has_persona, naming};
use crate::source::project::Project;
use crate::source::tree::{Item, Kind};
use crate::source::value::{self, evaluate};
use crate::words::is_among;

const MIN_LITERAL_BYTES: usize = 16;
/// A persona with this much text needs no other sign.
const LONG_BYTES: usize = 150;
/// How many steps out a string is still part of a longer one, or of a call.
const NEAR: usize = 3;
/// Calls whose text is for a person.
const SHOWS: &str = "print log info warn warning error debug input ask confirm alert write \
    markdown toast success echo send reply question describe";

/// Whether `item` is a whole string expression that, by its words and name, is a system prompt.
pub fn reads_as_prompt<'a>(project: &'a Project, item: Item<'a>) -> bool {
    let is_text = (is_string(item) || is_lines(item)) && literal_bytes(item) >= MIN_LITERAL_BYTES;
    let is_docstring = item.parent().is_some_and(|parent| parent.is(Kind::Block));
    if !is_text
        || is_docstring
        || is_piece(item)
        || is_shown(item)
        || is_translation(item)
        || !has_own_words(item)
    {
        return false;
    }
    let Some(text) = evaluate(project, item).map(|value| value.text) else { return false };
    let holder = holder(item);
    // Agno and others put an agent's persona in its description.
    let describes_agent = holder.and_then(owner).is_some_and(|o| o.name().ends_with("Agent"));
    match holder.map_or(Naming::Neutral, |holder| naming(holder.name())) {
        Naming::Against => describes_agent && has_persona(&text, FIRST_WORDS),
        Naming::Neutral => {
            has_persona(&text, FIRST_WORDS)
                && (text.len() > LONG_BYTES || wording::directions(&text) > 0)
        }
        Naming::Prompt => has_persona(&text, FIRST_PARAGRAPH),
        Naming::Instructions | Naming::System => {
            has_persona(&text, FIRST_PARAGRAPH) || wording::directions(&text) >= 2
        }
    }
}

fn is_string(item: Item) -> bool {
    matches!((item.kind(), item.name()), (Kind::Text | Kind::Template, _) | (Kind::Binary, "+"))
        || value::tidies(item)
}

/// A list of strings under a prompt's name.
fn is_lines(item: Item) -> bool {
    let is_named = |holder: Item| !holder.is(Kind::Call) && naming(holder.name()) >= Naming::Prompt;
    item.is(Kind::List)
        && item.parent().is_some_and(is_named)
        && item.children().all(|line| matches!(line.kind(), Kind::Text | Kind::Template))
}

fn is_piece(string: Item) -> bool {
    let outer = string.ancestors().take(NEAR);
    let mut outer = outer.take_while(|outer| !matches!(outer.kind(), Kind::Block | Kind::Field));
    outer.any(|outer| is_string(outer) || is_lines(outer) || outer.name() == "+=")
}

fn is_shown(item: Item) -> bool {
    let mut outer = item.ancestors().take_while(|outer| !outer.is(Kind::Block)).take(NEAR);
    outer.any(|outer| match outer.kind() {
        Kind::Call => is_among(outer.name(), SHOWS) || outer.name().ends_with("Error"),
        kind => kind == Kind::Raise || (kind == Kind::Other && outer.name() == "markup"),
    })
}

/// The variable, key or function that a string is the value of.
pub fn holder(string: Item) -> Option<Item> {
    let holds =
        |i: &Item| matches!(i.kind(), Kind::Assign | Kind::Field | Kind::Param | Kind::Function);
    let is_telling =
        |i: &Item| !matches!(i.name(), "" | "default") || i.parent() == Some(i.module.root());
    string.ancestors().filter(holds).find(is_telling)
}
