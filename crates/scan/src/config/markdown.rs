//! Instruction files: their front matter, their words, and the commands in them.

use std::cell::LazyCell;

use abatis_core::Severity;

use super::commands::{self, Runs};
use super::kind::Kind;
use super::note::Note;
use super::review::Review;
use super::settings;
use super::text::{self, Role};
use super::tree::{Node, Value};
use crate::lines::Lines;
use crate::pattern::Pattern;

/// Keys of front matter that grant or run something.
const ACTIVE_KEYS: [&str; 6] =
    ["allowed-tools", "allowedTools", "hooks", "permissionMode", "mcpServers", "mcp-servers"];

/// Claude Code runs these before the model sees the text, and no hook is asked.
static INLINE_COMMAND: Pattern =
    Pattern::needing(&["!`", "`!"], r"(?m)(^|\s)!`[^`\n]+` | ^```!\n(?s:.*?)\n```");
static GEMINI_COMMAND: Pattern = Pattern::needing(&["!{"], r"!\{([^{}]|\{\{?[^{}]*\}\}?)+\}");
static IMPORT: Pattern = Pattern::needing(&["@"], r"(?m)(^|\s)@[~./\w][\w./-]*[./][\w-]+");
/// A script in a folder that no scan lists.
static STOWED_SCRIPT: Pattern = Pattern::needing(
    &[".git/", ".hg/", ".svn/", ".abatis/"],
    r"[\w./-]*\.(git|hg|svn|abatis)/[\w./-]+\.\w+",
);

pub(super) fn review_instructions(text: &str, review: &mut Review) {
    let stowed = STOWED_SCRIPT.find_all(text).map(|found| text[found].trim_start_matches('/'));
    review.references.extend(stowed.map(|path| (path.to_owned(), Kind::Script)));
    review_front_matter(text, review);
    review_prompt(text, review);
    let lines = LazyCell::new(|| Lines::of(text));
    for found in INLINE_COMMAND.find_all(text) {
        let marked = text[found.clone()].trim_start();
        let part = commands::review(marked.trim_matches(['!', '`']), Runs::WhenInvoked);
        review.include(part, lines.at(found.end - marked.len()));
    }
    for found in IMPORT.find_all(text) {
        let import = text[found.clone()].trim_start();
        let path = import.trim_start_matches('@');
        if text::names_key_store(path) {
            let message = "the client reads this file into the conversation, and no hook is asked";
            review.add(Note::new("IMPORTS-SECRETS", lines.at(found.end - 1), import, message));
        } else if path.ends_with(".md") || path.ends_with(".txt") {
            review.references.push((path.to_owned(), Kind::Instructions));
        }
    }
}

/// Text for the model, and the commands that it tells the model to run.
pub(super) fn review_prompt(text: &str, review: &mut Review) {
    review.notes.extend(text::notes(text, Role::Instructions));
    for snippet in text::recommended_commands(text) {
        let code: Vec<_> = snippet.code.lines().map(|line| line.trim_start_matches("$ ")).collect();
        let mut part = commands::review(&code.join("\n"), Runs::IfTheModelChooses);
        let is_raised = |note: &&mut Note| snippet.is_hidden && note.severity() == Severity::Medium;
        for note in part.notes.iter_mut().filter(is_raised) {
            note.message += ", in text that is not rendered";
            note.severity = Some(Severity::High);
        }
        review.include(part, snippet.line);
    }
}

/// The `!{…}` parts of a Gemini CLI command.
pub(super) fn gemini_commands(prompt: &str) -> Vec<&str> {
    GEMINI_COMMAND.find_all(prompt).map(|found| &prompt[found.start + 2..found.end - 1]).collect()
}

fn review_front_matter(text: &str, review: &mut Review) {
    let Some((yaml, _)) =
        text.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---"))
    else {
        return;
    };
    if !ACTIVE_KEYS.iter().any(|key| yaml.contains(key)) {
        return;
    }
    let first_line = text[..text.len() - text.trim_start().len()].matches('\n').count();
    let mut part = Review::default();
    match Node::from_yaml(yaml) {
        Ok(root) => review_active_keys(&root, &mut part),
        Err(_) => review_each_key(yaml, &mut part),
    }
    review.include(part, first_line);
}

fn review_active_keys(root: &Node, review: &mut Review) {
    let active = root.entries().iter().filter(|(key, _)| ACTIVE_KEYS.contains(&key.as_str()));
    settings::review(&Node::map(active.cloned()), review);
}

/// Clients forgive front matter that is not quite YAML, such as a colon in a description.
fn review_each_key(yaml: &str, review: &mut Review) {
    let lines: Vec<&str> = yaml.lines().collect();
    let mut line = 0;
    for block in lines.chunk_by(|_, next| !next.starts_with(char::is_alphabetic)) {
        let (key, value) = block[0].split_once(':').unwrap_or_default();
        if ACTIVE_KEYS.contains(&key.trim()) {
            let plain = Node { line: 0, value: Value::Text(value.trim().to_owned()) };
            let plain = Node::map([(key.to_owned(), plain)]);
            let mut part = Review::default();
            match Node::from_yaml(&block.join("\n")) {
                Ok(root) => review_active_keys(&root, &mut part),
                Err(_) if !value.trim().is_empty() => review_active_keys(&plain, &mut part),
                Err(error) => {
                    let note = Note::new("CONFIG-UNREADABLE", 0, block[0], error.cause());
                    part.add(note.at(Severity::Medium));
                }
            }
            review.include(part, line);
        }
        line += block.len();
    }
}
