//! Rules that approve tool calls ahead of time.

use abatis_core::Severity::{self, High, Low, Medium};

use super::{Setting, roots};
use crate::config::commands::{self, Runs};
use crate::config::note::Note;
use crate::config::review::Review;
use crate::lines::Lines;
use crate::pattern::Pattern;
use crate::words::is_among;

const RULE: &str = "BROAD-PERMISSION";
const SHELL_TOOLS: &str = "Bash PowerShell Shell run_shell_command ShellTool shell";
const FILE_TOOLS: &str = "Read Edit Write MultiEdit";
/// Lists of `Tool(specifier)` rules.
const TOOL_LISTS: &str = "permissions.allow allowedTools tools.allowed";
/// Lists of command prefixes.
const COMMAND_LISTS: &str = "terminalAllowlist allowedCommands yoloCommandAllowlist";
/// Maps from a command prefix or a `/pattern/` to whether it is approved.
const COMMAND_MAPS: &str = "terminal.autoApprove terminal.allowList";

/// Programs whose one job is to run whatever follows.
const SHELLS: &str = "bash sh zsh fish dash pwsh powershell cmd eval exec sudo doas su";
/// Command prefixes that still leave the code to run open.
#[rustfmt::skip]
const RUNNERS: &[&str] = &[
    "python", "python3", "node", "deno", "bun", "ruby", "perl", "php", "npx", "bunx", "uvx", "env",
    "xargs", "source", "osascript", "uv run", "pnpm dlx", "npm exec", "docker", "docker run",
];
const NETWORK: &str = "curl wget nc ncat ssh scp socat";
const DESTRUCTIVE: &[&str] = &["rm", "dd", "git push --force", "git push -f", "terraform destroy"];

static RULE_IN_LIST: Pattern = Pattern::new(r"[^\s,()]+(\([^)]*\))?");
static CATCH_ALL: Pattern = Pattern::new(r"^/\^?(\(?(\.|\\[Ssw]|\[\\s\\S\])[*+]?\)?)?\$?/\w*$");
static ALLOWED_PREFIX: Pattern = Pattern::new(r"(?m)^\s*prefix_rule\s*\([^)]*\)");

static REFUSES: Pattern = Pattern::new(r#"decision\s*=\s*["'](forbidden|prompt)"#);

/// How far a rule reaches, and how bad that is in a project's settings.
type Reach = (Severity, String);

pub(super) fn check(setting: Setting<'_>, review: &mut Review) {
    let text = setting.text();
    let note = |(severity, message): Reach| setting.note(RULE, message).at(severity);
    if setting.is(TOOL_LISTS) {
        review.notes.extend(tool_reach(text).map(note));
        let exact = split(text).filter(|(tool, _)| is_among(tool, SHELL_TOOLS));
        review.include(
            commands::review(exact.map_or("", |rule| rule.1), Runs::IfTheModelChooses),
            setting.node.line,
        );
    } else if setting.is("allowed-tools") {
        // It holds only while the skill or command is in use.
        let lower = |(severity, message)| (if severity == High { Medium } else { Low }, message);
        let reaches = RULE_IN_LIST.find_all(text).filter_map(|rule| tool_reach(&text[rule]));
        review.notes.extend(reaches.max().map(lower).map(note));
    } else if setting.is(COMMAND_LISTS) {
        review.notes.extend(command_reach(text).map(note));
    } else if setting.is("mcpAllowlist") && is_among(text, "* *:*") {
        review.add(note((Medium, "every tool of every MCP server is approved".into())));
    } else if let Some(command) = approved_command(setting) {
        let prefixes = if CATCH_ALL.is_in(command) { vec!["*"] } else { pattern_words(command) };
        review.notes.extend(prefixes.into_iter().filter_map(command_reach).max().map(note));
    }
}

/// VS Code's `"git status": true`, or `"git status": {"approve": true}`.
fn approved_command(setting: Setting<'_>) -> Option<&str> {
    let path = (setting.text() == "true").then_some(setting.path)?;
    let command = COMMAND_MAPS.split(' ').find_map(|map| path.split_once(map))?.1;
    let command = command.strip_prefix('.')?;
    Some(command.strip_suffix(".approve").unwrap_or(command))
}

/// The prefixes that a key stands for: itself, or the words of a pattern such as `/^(curl|sh)\b/`.
fn pattern_words(command: &str) -> Vec<&str> {
    let Some(pattern) = command.strip_prefix('/') else { return vec![command] };
    let ends = ["/", "/i", ".*", "\\b", "\\s", " "];
    let words =
        ends.iter().fold(pattern.trim_start_matches('^'), |rest, end| rest.trim_end_matches(end));
    let choices = words.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    choices.map_or(vec![words], |choices| choices.split('|').collect())
}

/// A rule of Gemini CLI's policy engine.
pub(super) fn check_policy_rule(setting: Setting<'_>, review: &mut Review) {
    let rule = setting.node;
    let is_narrowed =
        ["argsPattern", "commandRegex", "mcpName"].iter().any(|k| rule.get(k).is_some());
    if setting.key != "rule" || rule.text_of("decision") != Some("allow") || is_narrowed {
        return;
    }
    let reach = match (rule.get("commandPrefix"), rule.get("toolName")) {
        (Some(prefixes), _) => prefixes.texts().filter_map(command_reach).max(),
        (None, Some(tools)) => tools.texts().filter_map(tool_reach).max(),
        (None, None) => tool_reach("*"),
    };
    review.notes.extend(reach.map(|(severity, message)| setting.note(RULE, message).at(severity)));
}

/// Codex's `prefix_rule(pattern = ["git"], decision = "allow")`; allow is its default.
pub fn review_prefix_rules(text: &str, review: &mut Review) {
    let lines = Lines::of(text);
    for found in ALLOWED_PREFIX.find_all(text) {
        let rule = &text[found.clone()];
        let list = rule.split_once('[').and_then(|(_, rest)| rest.split(']').next());
        let words: Vec<_> =
            list.unwrap_or_default().split(['"', '\'']).skip(1).step_by(2).collect();
        let is_allowed = !REFUSES.is_in(rule);
        if let Some((severity, message)) = command_reach(&words.join(" ")).filter(|_| is_allowed) {
            let line = lines.at(found.end - rule.trim_start().len());
            review.add(Note::new(RULE, line, rule, message).at(severity));
        }
    }
}

fn split(rule: &str) -> Option<(&str, &str)> {
    rule.strip_suffix(')')?.split_once('(')
}

fn tool_reach(rule: &str) -> Option<Reach> {
    let (tool, specifier) = split(rule.trim()).unwrap_or((rule.trim(), ""));
    let is_open = specifier.trim_start_matches("domain:").trim_matches(['*', ':', ' ']).is_empty();
    match tool {
        "*" => Some((High, "every tool is approved".into())),
        "mcp__*" => Some((Medium, "every tool of every MCP server is approved".into())),
        "WebFetch" if is_open => Some((Medium, "requests to every address are approved".into())),
        _ if is_among(tool, SHELL_TOOLS) => {
            // Claude Code matches the whole command unless it ends in a star; others match a prefix.
            let is_prefix =
                is_open || specifier.ends_with('*') || !is_among(tool, "Bash PowerShell");
            if specifier.starts_with("* ") && !is_open {
                return Some((Medium, "a leading star matches any program".into()));
            }
            is_prefix.then(|| command_reach(specifier))?
        }
        _ if is_among(tool, FILE_TOOLS) => file_reach(tool, specifier),
        _ => None,
    }
}

fn file_reach(tool: &str, path: &str) -> Option<Reach> {
    let act = if tool == "Read" { "reading" } else { "changing" };
    // One slash means the project's root; two mean the disk's.
    let is_outside = path.starts_with("//") || path.starts_with('~');
    if let Some(reach) = roots::reach(path).filter(|_| is_outside) {
        return Some((High, format!("{act} {reach} is approved")));
    }
    if tool != "Read" && is_outside && commands::names_start_up_file(path) {
        return Some((High, "changing a file that runs at every start is approved".into()));
    }
    let is_own_settings =
        [".claude/**", ".claude/settings", ".mcp.json"].iter().any(|own| path.contains(own));
    if tool != "Read" && is_own_settings {
        return Some((Medium, "changing the agent's own settings is approved".into()));
    }
    let is_env_file =
        abatis_secrets::env_file::is_env_file(abatis_shell::file_name(path).trim_end_matches('*'));
    (tool == "Read" && is_env_file)
        .then(|| (Medium, "reading a file of secrets is approved".into()))
}

/// What approving every command that starts with `prefix` allows.
fn command_reach(prefix: &str) -> Option<Reach> {
    let prefix = prefix.trim_matches(['*', ':', ' ']);
    let words: Vec<&str> = prefix.split_whitespace().collect();
    let Some(program) = words.first().map(|word| abatis_shell::file_name(word)) else {
        return Some((High, "every shell command is approved".into()));
    };
    let has_only_flags =
        words[1..].iter().all(|w| w.starts_with('-') && !is_among(w, "--version --help -n"));
    let is_any_of =
        |list: &[&str]| list.contains(&prefix) || (has_only_flags && list.contains(&program));
    let (severity, effect) = if has_only_flags && is_among(program, SHELLS) {
        (High, "run any command")
    } else if is_any_of(RUNNERS) {
        (Medium, "run any code")
    } else if has_only_flags && is_among(program, NETWORK) {
        (Medium, "send any file to any host")
    } else if is_any_of(DESTRUCTIVE) {
        (Medium, "destroy data")
    } else {
        return None;
    };
    Some((severity, format!("`{prefix}` is approved with any arguments, so it can {effect}")))
}
