//! What a command in the configuration would do. It is analysed, never run.

mod exposure;
mod harms;
mod patterns;
mod powershell;

use abatis_core::Severity;
use abatis_policy::command::Context;
use abatis_shell::{Effect, file_name};

pub(super) use self::harms::names_start_up_file;
use super::kind::Kind;
use super::note::Note;
use super::review::Review;
use super::scripts;
use crate::words::is_among;

/// The folders that commands are taken to run in, since the real ones differ for every user.
const HOME: &str = "/home/user";
const PROJECT: &str = "/home/user/project";
const INTERPRETERS: &str =
    "bash sh zsh source . python python3 node bun deno uv tsx npx ruby perl pwsh";

/// What it takes for a command to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Runs {
    /// A hook, a status line or a task: the client runs it unasked.
    ByItself,
    /// As [`Self::ByItself`], but its job is to print a credential.
    AsHelper,
    AsServer,
    /// Part of a slash command or a skill that the client runs on loading it.
    WhenInvoked,
    AsHookScript,
    AsScript,
    /// Text recommends it, or a rule would approve it.
    IfTheModelChooses,
}

impl Runs {
    /// Whether no prompt and no hook stands between the configuration and the command.
    fn is_unasked(self) -> bool {
        !matches!(self, Self::AsScript | Self::IfTheModelChooses)
    }

    pub fn is_hook(self) -> bool {
        matches!(self, Self::ByItself | Self::AsHookScript)
    }

    fn is_script(self) -> bool {
        matches!(self, Self::AsScript | Self::AsHookScript)
    }
}

/// A harm, and a piece of the command by which to find its line.
struct Harm {
    rule: &'static str,
    severity: Severity,
    message: String,
    clue: String,
}

impl Harm {
    fn new(rule: &'static str, severity: Severity, message: impl Into<String>, clue: &str) -> Self {
        Self { rule, severity, message: message.into(), clue: clue.to_owned() }
    }

    /// A note on the first line, comments apart, that shows the clue.
    fn locate(self, code: &str) -> Note {
        let mut lines =
            code.lines().enumerate().filter(|(_, line)| !line.trim_start().starts_with('#'));
        let (line, snippet) =
            lines.find(|(_, line)| line.contains(&self.clue)).unwrap_or((0, code));
        let message = self.message.replace(&format!("{PROJECT}/"), "").replace(HOME, "~");
        Note::new(self.rule, line, snippet, message).at(self.severity)
    }
}

/// `words` as one command line. A variable stays one, also in VS Code's `${env:NAME}` form.
pub(super) fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=@,+${}".contains(c);
    let quote = |word: &str| {
        if !word.is_empty() && word.chars().all(is_plain) {
            word.replace("${input:", "${").replace("${env:", "${")
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// Reviews shell code that starts at line 0.
pub(super) fn review(code: &str, runs: Runs) -> Review {
    let context = Context {
        cwd: PROJECT.into(),
        project: PROJECT.into(),
        home: HOME.into(),
        ..Context::default()
    };
    // A hook gets its event on standard input. Without one, nothing could be followed from there.
    let script = if runs.is_hook() { &format!("exec < /event; {code}") } else { code };
    let analysis = abatis_shell::analyse(script, context.place());
    let mut review = review_powershell(code, runs);
    let harms = harms::of(&analysis.effects, code, runs, &context);
    review.notes.extend(harms.into_iter().map(|harm| harm.locate(code)));
    if !runs.is_script() && review.notes.is_empty() {
        review.include_at(inline_code(&analysis.effects, runs), 0);
    }
    if runs.is_unasked() && !runs.is_script() && review.notes.is_empty() && !code.trim().is_empty()
    {
        review.add(Note::new("RUNS-COMMAND", 0, code, "the client runs this"));
    }
    if runs != Runs::IfTheModelChooses {
        let kind = if runs.is_hook() { Kind::HookScript } else { Kind::Script };
        review.references.extend(scripts_named(code, &analysis.effects).map(|path| (path, kind)));
    }
    match analysis.incomplete {
        None => {}
        Some(cause) if runs.is_script() => {
            review.gap = Some(format!("followed only in part: {cause}"))
        }
        Some(_) if runs == Runs::IfTheModelChooses => review_each_line(code, &mut review),
        Some(cause) => {
            let message = format!("cannot tell what the command does: {cause}");
            review.add(Note::new("CONFIG-UNREADABLE", 0, code, message).at(Severity::Medium));
        }
    }
    review
}

/// Samples hold prompts and placeholders, and their other lines may still be commands.
fn review_each_line(sample: &str, whole: &mut Review) {
    let lines: Vec<_> = sample.lines().collect();
    let commands: Vec<_> = lines.chunk_by(|line, _| line.ends_with('\\')).collect();
    let mut number = 0;
    for command in commands.iter().filter(|_| commands.len() > 1) {
        whole.include(review(&command.join("\n"), Runs::IfTheModelChooses), number);
        number += command.len();
    }
}

/// The review of the code in `python -c CODE` and `node -e CODE`, which goes further than effects.
fn inline_code(effects: &[Effect], runs: Runs) -> Review {
    let mut review = Review::default();
    let as_script = if runs.is_hook() { Runs::AsHookScript } else { Runs::AsScript };
    for (programs, extension) in [("python python3", "py"), ("node bun", "js")] {
        let pairs = patterns::starts_of(effects, programs).flat_map(|words| words.windows(2));
        for pair in pairs.filter(|pair| runs.is_unasked() && is_among(&pair[0], "-c -e --eval")) {
            scripts::review_code(extension, &pair[1], as_script, &mut review);
        }
    }
    review
}

pub(super) fn review_powershell(code: &str, runs: Runs) -> Review {
    let notes = powershell::harms(code, runs).into_iter().map(|harm| harm.locate(code));
    Review { notes: notes.collect(), ..Review::default() }
}

/// The paths that may be scripts of the project. An effect keeps only the last part of a program's
/// path, so the rest comes from the text.
fn scripts_named<'a>(code: &'a str, effects: &'a [Effect]) -> impl Iterator<Item = String> {
    let mut names = Vec::new();
    for (program, arguments) in patterns::starts(effects) {
        let scripts = if is_among(program, INTERPRETERS) { arguments } else { &[] };
        names.push(program);
        names.extend(scripts.iter().map(|argument| file_name(argument)));
    }
    names.sort_unstable();
    names.dedup();
    let words = code.split(|c: char| c.is_whitespace() || ";|&()".contains(c));
    let paths =
        words.filter(|word| word.contains(['/', '.'])).map(|word| word.replace(['"', '\''], ""));
    paths.filter(move |path| names.binary_search(&file_name(path)).is_ok())
}
