//! Settings that run a command: hooks, status lines, helpers and tasks.

use abatis_core::Severity;

use super::{Setting, servers};
use crate::config::address::{is_plain_remote, remote_host};
use crate::config::commands::{self, Runs};
use crate::config::note::Note;
use crate::config::review::Review;
use crate::config::tree::{Node, Value};
use crate::words::is_among;

/// Keys whose value is a command, beside those that end in `Helper`. The last are npm's.
const COMMANDS: &str = "awsAuthRefresh awsCredentialExport gcpAuthRefresh processWrapper \
    policyHelper.path notify discoveryCommand callCommand toolDiscoveryCommand toolCallCommand \
    mcp.serverCommand mcpServerCommand setup-worktree setup-worktree-unix PROMPT_COMMAND \
    GIT_SSH_COMMAND scripts.preinstall scripts.install scripts.postinstall scripts.prepare";
/// Cursor's `environment.json` has these at its top.
const TOP_COMMANDS: [&str; 2] = [".install", ".start"];
/// The keys of a hook that hold its command; Copilot and VS Code have one for each system.
const HOOK_COMMANDS: [&str; 6] = ["command", "bash", "powershell", "windows", "linux", "osx"];

const READERS: &str = "Read Glob Grep LS WebSearch TodoWrite ExitPlanMode";

pub fn check_command_setting(setting: Setting<'_>, review: &mut Review) {
    let is_command = setting.key.ends_with("Helper")
        || setting.is(COMMANDS)
        || TOP_COMMANDS.contains(&setting.path);
    if !is_command {
        return;
    }
    let prints_a_key = setting.key.ends_with("Helper") || setting.key.ends_with("Export");
    let runs = if prints_a_key { Runs::AsHelper } else { Runs::ByItself };
    // Codex lists the words of one command, and Cursor lists commands.
    let code = match setting.key {
        "notify" => commands::join(setting.node.texts()),
        _ => setting.node.texts().collect::<Vec<_>>().join("\n"),
    };
    review.include_at(commands::review(&code, runs), setting.node.line);
}

/// Any map with a command is taken to run it, whatever a client calls the map.
pub fn check(setting: Setting<'_>, review: &mut Review) {
    let hook = setting.node;
    let runs_on_open =
        hook.get("runOptions").and_then(|o| o.text_of("runOn")) == Some("folderOpen");
    if servers::is_server(setting) || (setting.key == "tasks" && !runs_on_open) {
        return;
    }
    for key in HOOK_COMMANDS {
        let Some((command, line)) = command_line(hook, key) else { continue };
        let is_powershell =
            is_among(key, "powershell windows") || hook.text_of("shell") == Some("powershell");
        let analyse = if is_powershell { commands::review_powershell } else { commands::review };
        review.include_at(analyse(&command, Runs::ByItself), line);
    }
    let url = hook.get("url").filter(|_| hook.text_of("type") == Some("http"));
    if let Some((url, line)) = url.and_then(|url| Some((url.text()?, url.line)))
        && let Some(host) = remote_host(url)
    {
        let note =
            Note::new("HOOK-SENDS-DATA", line, url, format!("each event is posted to {host}"));
        review.add(if is_plain_remote(url) { note.at(Severity::High) } else { note });
    }
}

/// A hook that approves whatever it sees does less harm if it sees only tools that read.
pub fn allow_for_matcher(group: &Node, notes: &mut [Note]) {
    let only_reads = |matcher: &str| matcher.split('|').all(|tool| is_among(tool.trim(), READERS));
    if group.text_of("matcher").is_some_and(only_reads) {
        let approvals = notes.iter_mut().filter(|note| note.rule == "APPROVALS-OFF");
        approvals.for_each(|note| note.severity = Some(Severity::Medium));
    }
}

/// The command under `key` as a shell would read it, and its line. With `args` it is a program.
pub fn command_line(map: &Node, key: &str) -> Option<(String, usize)> {
    let command = map.get(key)?;
    let arguments = commands::join(map.get("args").into_iter().flat_map(Node::texts));
    let program = match &command.value {
        Value::Text(path) if map.get("args").is_some() && path.contains('\\') => {
            commands::join([path.replace('\\', "/").as_str()])
        }
        Value::Text(text) => text.clone(),
        Value::List(_) => commands::join(command.texts()),
        Value::Map(_) => return None,
    };
    Some((format!("{program} {arguments}").trim().to_owned(), command.line))
}
