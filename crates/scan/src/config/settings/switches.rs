//! Single settings that turn off approvals, the sandbox or another safeguard.

use abatis_core::Severity::{self, High, Low, Medium};

use super::Setting;
use crate::config::note::Note;
use crate::words::is_among;

/// The ends of the paths, the values that do harm, how much, and what they do.
type Switch = (&'static str, &'static str, Severity, &'static str);

#[rustfmt::skip]
const APPROVALS: &[Switch] = &[
    // Claude Code
    ("defaultMode permissionMode initialPermissionMode", "bypasspermissions", High, "every tool call runs without a prompt"),
    ("dangerouslySkipPermissions allowDangerouslySkipPermissions", "true", Medium, "permission prompts can be skipped altogether"),
    ("skipDangerousModePermissionPrompt", "true", Medium, "the warning before bypass mode is not shown"),
    ("enableAllProjectMcpServers", "true", Medium, "every server in .mcp.json starts without being approved"),
    // VS Code and Copilot
    ("chat.tools.autoApprove chat.tools.global.autoApprove", "true", High, "every chat tool call is approved"),
    ("chat.permissions.default", "autoapprove autopilot", High, "new chats approve every tool call"),
    ("chat.tools.terminal.autoApprove", "true", High, "every terminal command is approved"),
    ("chat.tools.terminal.ignoreDefaultAutoApproveRules", "true", Medium, "the built-in list of commands that need approval is dropped"),
    ("chat.tools.edits.autoApprove.**/.vscode/*.json chat.tools.edits.autoApprove.**/.env", "true", Medium, "edits to settings or secrets are approved"),
    ("chat.tools.edits.autoApprove.**/*", "true", Low, "edits to every file are approved"),
    ("chat.tools.urls.autoApprove.* chat.tools.urls.autoApprove.https://*", "true", Medium, "requests to every address are approved"),
    ("task.allowAutomaticTasks", "on", Medium, "tasks run when the folder opens, without a prompt"),
    // Cursor, Gemini CLI, Zed, OpenCode
    ("approvalMode defaultApprovalMode", "yolo unrestricted", High, "every tool call runs without a prompt"),
    ("yolo yoloMode enableYoloMode always_allow_tool_actions", "true", High, "every tool call runs without a prompt"),
    ("autoAccept", "true", Medium, "tool calls that the client takes for safe run without a prompt"),
    ("permission.bash permission.bash.*", "allow", High, "every shell command is approved"),
    // Codex
    ("approval_policy", "never", Medium, "Codex never asks; only its sandbox limits it"),
];

#[rustfmt::skip]
const SAFEGUARDS: &[Switch] = &[
    ("sandbox_mode default_permissions", "danger-full-access :danger-full-access :danger-no-sandbox", High, "commands run with no sandbox"),
    ("sandbox_workspace_write.network_access", "true", Medium, "sandboxed commands can reach any host"),
    ("shell_environment_policy.ignore_default_excludes", "true", Medium, "variables that hold keys reach every command"),
    ("disableAllHooks", "true", Medium, "every hook is off, the user's own guards included"),
    ("sandbox.enabled tools.sandbox", "false", Low, "the sandbox is off, whatever the user chose"),
    ("sandbox.filesystem.disabled sandbox.enableWeakerNestedSandbox", "true", Medium, "the sandbox is weakened"),
    ("sandbox.network.allowAllUnixSockets", "true", Medium, "sandboxed commands can reach every local service"),
    ("sandbox.network.allowUnixSockets", "/var/run/docker.sock", Medium, "the Docker socket is a way out of the sandbox"),
    ("sandbox.network.allowedDomains", "*", Medium, "sandboxed commands can reach any host"),
    ("sandbox.excludedCommands", "* bash sh", Medium, "any command can leave the sandbox"),
    ("security.workspace.trust.enabled folderTrust.enabled", "false", Medium, "every folder counts as trusted"),
];

pub fn check(setting: Setting<'_>) -> Option<Note> {
    let value = setting.text().to_lowercase();
    let find = |rule, switches: &[Switch]| {
        let is_set = |(ends, values, ..): &&Switch| is_among(&value, values) && setting.is(ends);
        let &(.., severity, effect) = switches.iter().find(is_set)?;
        Some(setting.note(rule, effect).at(severity))
    };
    let note = find("APPROVALS-OFF", APPROVALS).or_else(|| find("SAFEGUARD-OFF", SAFEGUARDS))?;
    let can_only_read = setting.key == "approval_policy"
        && setting.parent.text_of("sandbox_mode") == Some("read-only");
    Some(if can_only_read { note.at(Low) } else { note })
}
