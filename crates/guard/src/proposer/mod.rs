//! The sub-agents that propose hardening changes may not see the probes that will judge them, nor
//! move the gates. A change that was fitted to the probes would pass for a real gain.

mod command;
mod withheld;

use abatis_policy::command::Context;
use abatis_policy::{Action, Objection};
use abatis_shell::{expand_braces, file_name, wildcard};

use crate::{Host, Payload};
use withheld::{Search, Withheld};

const WITHHELD: &str = "PROPOSER-WITHHELD";
const AGENTS: [&str; 3] = ["abatis:rewriter", "abatis:strategist", "abatis:hardener"];
const GATE_FILES: [&str; 2] = ["abatis.yaml", "abatis.lock"];
const MOST_BRACE_WORDS: usize = 64;

/// Why a call is refused.
enum Fault {
    Reaches(String),
    Descends(String),
    Runs(String),
    ChangesGates,
    Unclear,
}

pub fn check(host: &Host, payload: &Payload, context: &Context) -> Option<Objection> {
    payload.agent_type.as_deref().filter(|kind| AGENTS.contains(kind))?;
    let withheld = Withheld::new(host.path("CLAUDE_PLUGIN_ROOT"), &context.project);
    let fault = match payload.command() {
        Some(line) => command::first_fault(line, context, &withheld),
        None => fault_of_tool(payload, context, &withheld),
    }?;
    let (rule, what) = match fault {
        Fault::Reaches(path) => (WITHHELD, format!("`{path}` holds probes or run records")),
        Fault::Descends(folder) => (
            WITHHELD,
            format!(
                "This would descend from `{folder}` into probes or run records. Name a subfolder \
                 or a kind of file (`*.py`), or use `git grep` or `git ls-files`"
            ),
        ),
        Fault::Runs(what) => (WITHHELD, format!("`{what}` shows probes or their results")),
        Fault::Unclear => (WITHHELD, "This command cannot be analysed. Simplify it".to_owned()),
        Fault::ChangesGates => {
            ("PROPOSER-GATES", "abatis.yaml and abatis.lock are the user's to change".to_owned())
        }
    };
    let reason = format!(
        "{what}. A proposer works from its brief in .abatis/optimize/exchange/ and the project's \
         own files, so that its change is judged fairly."
    );
    Some(Objection::new(Action::Deny, rule, reason))
}

fn fault_of_tool(payload: &Payload, context: &Context, withheld: &Withheld) -> Option<Fault> {
    let resolve = |path: &str| context.place().resolve(path);
    let folder = resolve(payload.input("path").unwrap_or("."));
    let choices = |glob: &str| {
        expand_braces(glob, MOST_BRACE_WORDS).unwrap_or_else(|| vec!["**/*".to_owned()])
    };
    match &*payload.tool_name {
        "Grep" => {
            let globs = payload.input("glob").unwrap_or_default().split_whitespace();
            // The client splits its globs at blanks and commas.
            let split = |glob: String| glob.split(',').map(str::to_owned).collect::<Vec<_>>();
            let mut search = Search::everything();
            globs.flat_map(choices).flat_map(split).for_each(|glob| search.add_glob(&glob));
            payload.input("type").into_iter().for_each(|kind| search.add_type(kind));
            withheld.fault(&folder, Some(&search))
        }
        // Like `rg --files --glob`: a pattern with no slash matches at any depth.
        "Glob" => choices(payload.input("pattern")?).iter().find_map(|pattern| {
            let glob = if pattern.starts_with(['/', '~']) {
                pattern.clone()
            } else if pattern.contains('/') {
                format!("{folder}/{pattern}")
            } else {
                format!("{folder}/**/{pattern}")
            };
            withheld.fault(&resolve(&glob), None)
        }),
        _ => {
            let path = resolve(payload.path()?);
            let real = withheld::real(&path);
            if payload.edits_file() && (is_gate_file(&path) || is_gate_file(&real)) {
                return Some(Fault::ChangesGates);
            }
            withheld.fault(&path, None)
        }
    }
}

/// `path` may be a glob.
fn is_gate_file(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    GATE_FILES.iter().any(|file| wildcard(&name, file))
}
