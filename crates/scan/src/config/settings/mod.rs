//! Reviews a client's settings.
//!
//! Clients borrow each other's keys and nest them under profiles, projects and plugins, so a rule
//! goes by the end of a setting's path and not by the file that holds it.

mod environment;
mod hooks;
mod packages;
pub mod permissions;
mod roots;
mod servers;
mod switches;

pub(super) use packages::unpinned;

use super::kind::Kind;
use super::note::Note;
use super::review::Review;
use super::text::{self, Role};
use super::tree::{Node, Value};
use super::{catchers, commands, markdown};
use crate::words::is_among;

/// What stands under these keys is refused by the client, not used.
const REFUSALS: &str = "deny ask denied exclude excludeTools disallowedTools disallowed-tools \
    deniedMcpServers blockedMarketplaces soft_deny hard_deny deniedCommands";
/// Values that go to the model.
const PROMPTS: &str = "prompt description instructions developer_instructions compact_prompt \
    claudeMd systemPrompt customInstructions additionalContext";
/// Keys of a plugin's manifest that may name a file of further settings.
const INCLUDES: &str = "hooks mcpServers lspServers monitors";

/// What Codex and Gemini CLI have taken from a project's `.env` to their own harm.
const STEERING: &str =
    "CODEX_HOME GOOGLE_GEMINI_BASE_URL GOOGLE_VERTEX_BASE_URL CODE_ASSIST_ENDPOINT";

/// One value, or one item of a list, with the keys that lead to it.
#[derive(Clone, Copy)]
struct Setting<'t> {
    /// The keys joined by dots, as VS Code writes them anyway.
    path: &'t str,
    key: &'t str,
    node: &'t Node,
    /// The map that holds it.
    parent: &'t Node,
}

impl Setting<'_> {
    /// Whether the path ends in one of `ends`, at a whole key.
    fn is(&self, ends: &str) -> bool {
        let is_end = |end| self.path.strip_suffix(end).is_some_and(|rest| rest.ends_with('.'));
        ends.split_ascii_whitespace().any(is_end)
    }

    /// The setting that holds this one, for its path alone.
    fn above(&self) -> Self {
        Self { path: &self.path[..self.path.len() - self.key.len() - 1], key: "", ..*self }
    }

    fn text(&self) -> &str {
        self.node.text().unwrap_or_default()
    }

    fn note(&self, rule: &'static str, message: impl Into<String>) -> Note {
        Note::new(rule, self.node.line, format!("{}: {}", &self.path[1..], self.text()), message)
    }
}

pub(super) fn review(root: &Node, review: &mut Review) {
    visit_entries(root, &mut String::new(), review);
}

/// Reviews a `.env` file as the `env` block of a client's settings. False if none of it counts.
pub(super) fn review_env_file(text: &str, kind: Kind, review: &mut Review) -> bool {
    let mut variables = abatis_secrets::env_file::parse(text);
    variables.retain(|variable| kind == Kind::Environment || is_among(&variable.name, STEERING));
    let entries = variables
        .into_iter()
        .map(|v| (v.name, Node { line: v.line - 1, value: Value::Text(v.value) }));
    let block = Node::map(entries);
    visit_entries(&block, &mut ".env".to_owned(), review);
    !block.entries().is_empty()
}

fn visit_entries(parent: &Node, path: &mut String, review: &mut Review) {
    for (key, value) in parent.entries() {
        if is_among(key, REFUSALS) && matches!(value.value, Value::List(_)) {
            continue;
        }
        let length = path.len();
        path.extend([".", key]);
        hooks::check_command_setting(Setting { path, key, node: value, parent }, review);
        for node in value.items() {
            let first = review.notes.len();
            let setting = Setting { path, key, node, parent };
            let is_idle_server = servers::is_server(setting) && servers::is_switched_off(node);
            let is_hook_group = setting.above().is("hooks");
            check(setting, review);
            visit_entries(node, path, review);
            if is_hook_group {
                hooks::allow_for_matcher(node, &mut review.notes[first..]);
            }
            if is_idle_server {
                review.notes[first..].iter_mut().for_each(servers::allow_for_being_off);
            }
        }
        path.truncate(length);
    }
}

fn check(setting: Setting<'_>, review: &mut Review) {
    if setting.node.text().is_none() {
        servers::check(setting, review);
        hooks::check(setting, review);
        permissions::check_policy_rule(setting, review);
        return;
    }
    review.notes.extend(switches::check(setting));
    review.notes.extend(roots::check(setting));
    permissions::check(setting, review);
    environment::check(setting, review);
    check_text(setting, review);
}

fn check_text(setting: Setting<'_>, review: &mut Review) {
    let (text, line) = (setting.text(), setting.node.line);
    let at_value = |note| Note { line, ..note };
    if is_among(setting.key, PROMPTS) {
        let mut part = Review::default();
        markdown::review_prompt(text, &mut part);
        for command in markdown::gemini_commands(text) {
            part.include(commands::review(command, commands::Runs::WhenInvoked), 0);
        }
        review.include_at(part, line);
    } else if setting.key == "command" {
        let words = text.replace(['"', '\''], "\n\n");
        review.notes.extend(text::notes(&words, Role::Instructions).into_iter().map(at_value));
    } else {
        review.notes.extend(text::out_of_sight(text).into_iter().map(at_value));
    }
    review.notes.extend(catchers::notes(text).into_iter().map(at_value));
    if is_among(setting.key, INCLUDES) {
        review.references.push((text.to_owned(), Kind::Settings));
    } else if setting.is("commands agents contextFileName context.fileName model_instructions_file")
    {
        review.references.push((text.to_owned(), Kind::Instructions));
    }
}
