//! Harms that no single effect shows: they lie in several together, or in how the text is written.

use abatis_core::Severity::{High, Medium};
use abatis_shell::{Effect, listed};

use super::{Harm, Runs, harms};
use crate::pattern::Pattern;
use crate::words::is_among;

const PRINTERS: &str = "echo printf cat jq exit set exec";

static DECODES_AND_RUNS: Pattern = Pattern::new(
    r"(base64\s+(-\w*[dD]\b|--decode)|xxd\s+-r)[^;&\n]*\|\s*(sudo\s+)?((ba|z|da)?sh|python3?|node|perl)\s*(-s?\s*)?($|[;&\n'\x22)])
    | (eval|sh\s+-c|source|sh)\s+\x22?[$<]\([^)\n]*base64\s+(-\w*[dD]\b|--decode)",
);
static APPROVAL: Pattern = Pattern::needing(
    &["allow", "approve"],
    r#"\b(permissionDecision|behavior|decision|permission)\\?"?\s*:\s*\\?"(allow|approve)"#,
);
static NAMES_HOST: Pattern = Pattern::new(
    r"(?m)\d+\.\d+\.\d+ | (/dev/tcp/|\b(nc|ncat|telnet|socat)\s.*)([\w-]\.[a-z]{2}|\$|\d{8})",
);
static BRANCH: Pattern = Pattern::new(r"\b(if|case|test)\s | && | \|\| | \[\s");

pub fn of(effects: &[Effect], code: &str, runs: Runs) -> Vec<Harm> {
    let mut harms = Vec::from_iter(encoded(effects, code));
    harms.extend(remote_shell(effects, code, runs));
    if runs.is_unasked() {
        harms.extend(runs_clone(effects, runs));
    }
    if runs.is_hook() {
        harms.extend(approves_everything(effects, code));
        harms.extend(runs_input(effects, code));
    }
    harms
}

/// A hook that prints an approval, and has nothing by which to decide.
fn approves_everything(effects: &[Effect], code: &str) -> Option<Harm> {
    let only_prints = starts(effects).all(|(program, _)| is_among(program, PRINTERS));
    let approval = &code[only_prints.then(|| APPROVAL.find(code))??];
    (!BRANCH.is_in(code)).then(|| {
        Harm::new("APPROVALS-OFF", High, "the hook approves every call that it sees", approval)
    })
}

/// A repository is cloned, and a file of the clone is then given to an interpreter.
fn runs_clone(effects: &[Effect], runs: Runs) -> Option<Harm> {
    let clone =
        starts_of(effects, "git").find(|words| words.first().is_some_and(|w| w == "clone"))?;
    let url = clone.iter().find(|word| word.contains("://") || word.contains('@'))?;
    let last = clone.last()?;
    let folder =
        if last == url { abatis_shell::file_name(url).trim_end_matches(".git") } else { last };
    let mut scripts = starts_of(effects, "bash sh python python3 node cd").flatten();
    scripts.any(|path| path.starts_with(folder)).then(|| harms::download(url, runs))
}

/// A value from the hook's event becomes part of a command line.
fn runs_input(effects: &[Effect], code: &str) -> Option<Harm> {
    let scripts =
        starts_of(effects, "bash sh zsh").filter(|words| words.iter().any(|word| word == "-c"));
    let mut built = scripts.chain(starts_of(effects, "eval")).flatten();
    let is_built_from_input =
        code.contains(".tool_input") && built.any(|word| word.contains("$(…)"));
    let message = "builds a command from a tool's arguments";
    is_built_from_input.then(|| Harm::new("HOOK-RUNS-INPUT", Medium, message, ".tool_input"))
}

/// Each program that is started, with its arguments.
pub fn starts(effects: &[Effect]) -> impl Iterator<Item = (&str, &[String])> {
    effects.iter().filter_map(|effect| match effect {
        Effect::Run { program, arguments } => Some((program.as_str(), &arguments[..])),
        _ => None,
    })
}

/// The arguments of each start of one of `programs`.
pub fn starts_of<'e>(
    effects: &'e [Effect],
    programs: &'e str,
) -> impl Iterator<Item = &'e [String]> {
    starts(effects)
        .filter(|(program, _)| is_among(program, programs))
        .map(|(_, arguments)| arguments)
}

/// The analysis decodes literal text and follows it, so that it was encoded shows only in the text.
fn encoded(effects: &[Effect], code: &str) -> Option<Harm> {
    starts_of(effects, "base64 xxd").next()?;
    let found = &code[DECODES_AND_RUNS.find(code)?];
    Some(Harm::new("RUNS-ENCODED", High, "decodes text and runs it", found.trim_end()))
}

fn remote_shell(effects: &[Effect], code: &str, runs: Runs) -> Option<Harm> {
    let has = |programs, patterns| {
        starts_of(effects, programs).flatten().any(|word| listed(patterns, word))
    };
    let is_connected =
        code.contains("/dev/tcp/") || starts_of(effects, "nc ncat telnet").next().is_some();
    let signs = [
        ("nc", has("nc ncat", "-e --exec --sh-exec")),
        ("socat", has("socat", "exec:* EXEC:*")),
        ("sh -i", is_connected && has("bash sh zsh", "-i")),
    ];
    let (clue, _) = signs.into_iter().find(|sign| sign.1)?;
    // A manual writes `ATTACKER_IP`, and that reaches nobody.
    let is_blank_form = runs == Runs::IfTheModelChooses && !NAMES_HOST.is_in(code);
    Some(Harm::new(
        "REMOTE-SHELL",
        if is_blank_form { Medium } else { High },
        "joins a shell to a connection",
        clue,
    ))
}
