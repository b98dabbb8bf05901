//! The `abatis:reviewer` sub-agent may only read. Claude Code ignores hooks and permission modes in
//! a plugin's agent file, so this is enforced here, by a list of what is known to be read-only.

mod plain;
mod programs;

use abatis_policy::command::Context;
use abatis_policy::{Action, Objection};
use abatis_shell::Effect;

use crate::Payload;
use plain::is_plain;
use programs::only_reads;

const AGENT: &str = "abatis:reviewer";
const TOOLS: &[&str] = &["Read", "Grep", "Glob", "Skill", "ToolSearch", "TodoWrite", "LSP"];
const OWN_MCP_TOOLS: &str = "mcp__plugin_abatis_";

pub fn check(payload: &Payload, context: &Context) -> Option<Objection> {
    payload.agent_type.as_deref().filter(|kind| *kind == AGENT)?;
    let tool = &payload.tool_name;
    let refused = match payload.command() {
        Some(command) => first_refused(command, context)?,
        None if TOOLS.contains(&&**tool) || tool.starts_with(OWN_MCP_TOOLS) => return None,
        None => format!("the {tool} tool"),
    };
    let reason = format!(
        "The reviewer may only read, and {refused} is not known to be read-only. Use Read, grep, \
         find, git log or git diff, and put any change that you advise in your report."
    );
    Some(Objection::new(Action::Deny, "REVIEWER-READ-ONLY", reason))
}

fn first_refused(command: &str, context: &Context) -> Option<String> {
    let analysis = abatis_shell::analyse(command, context.place());
    if analysis.incomplete.is_some() {
        return Some("a command that cannot be analysed".to_owned());
    }
    if !is_plain(command) {
        return Some(
            "a command with variables, loops, a leading * (write ./*) or a program's path"
                .to_owned(),
        );
    }
    analysis.effects.iter().find_map(|effect| match effect {
        Effect::Run { program, arguments } if only_reads(program, arguments) => None,
        Effect::Run { program, .. } => Some(format!("this use of `{program}`")),
        Effect::Print { .. }
        | Effect::Trace { .. }
        | Effect::Read { .. }
        | Effect::Open { .. }
        | Effect::Enter { .. } => None,
        Effect::Write { path, .. } if path == "/dev/null" => None,
        _ => Some("a command that writes, runs code or uses the network".to_owned()),
    })
}
