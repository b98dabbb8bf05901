//! Walks the syntax tree. Each method returns what reaches standard output.

use super::holes::{has_holes, is_hole};
use super::{COMMAND_COST, ELEMENT, ITEM_COST, Shell};
use crate::syntax::{self, Command, Form, Part, Script, Word, is_name};
use crate::{Effect, Source, Unanalysed};

/// Parsing costs more than copying.
const PARSE_COST: usize = 4;
const MAX_ROUNDS: usize = 256;

impl Shell {
    pub fn run_text(&mut self, text: &str) -> String {
        self.run_parsed(text, false)
    }

    /// Runs the command line itself, which unlike the text inside it has no unknown parts.
    pub(super) fn run_typed(&mut self, line: &str) -> String {
        let output = self.subshell(|shell| shell.run_text(line));
        if matches!(self.analysis.incomplete, Some(Unanalysed::Syntax(_)))
            && let Some(mended) = syntax::without_open_pair(line)
        {
            self.analysis.incomplete = None;
            return output + &self.run_text(&mended);
        }
        output
    }

    fn run_parsed(&mut self, text: &str, forgiving: bool) -> String {
        self.nested(|shell| {
            if !shell.spend(text.len() * PARSE_COST) {
                return String::new();
            }
            let (script, outcome) = syntax::parse(text, &shell.allowance);
            match outcome {
                Err(Unanalysed::TooLarge) => shell.run_out(),
                Err(Unanalysed::Syntax(_)) if forgiving => {}
                Err(cause) => shell.give_up(cause),
                Ok(()) => {}
            }
            shell.run_script(&script)
        })
    }

    /// Runs text that is probably a command, such as a string in another language. Part of it may
    /// be missing, so a fault in its syntax proves nothing.
    pub fn run_embedded(&mut self, text: &str) -> String {
        self.subshell(|shell| shell.run_parsed(text, true))
    }

    pub(super) fn run_script(&mut self, script: &Script) -> String {
        let mut output = String::new();
        for pipeline in script {
            if !self.spend(0) {
                break;
            }
            output += &self.run_pipeline(pipeline);
        }
        output
    }

    fn run_pipeline(&mut self, pipeline: &[Command]) -> String {
        let [first, rest @ ..] = pipeline else { return String::new() };
        if rest.is_empty() {
            return self.run_command(first);
        }
        let start = self.subshell(|shell| shell.run_command(first));
        rest.iter().fold(start, |piped, command| {
            self.with_stdin(piped, |shell| shell.subshell(|shell| shell.run_command(command)))
        })
    }

    fn run_command(&mut self, command: &Command) -> String {
        self.nested(|shell| {
            shell.redirected(&command.redirects, |shell| shell.run_form(&command.form))
        })
    }

    fn run_form(&mut self, form: &Form) -> String {
        match form {
            Form::Simple(words) => self.run_simple(words),
            Form::Group(script) => self.run_script(script),
            Form::Subshell(script) => self.subshell(|shell| shell.run_script(script)),
            Form::While(script) => self.run_while(script),
            Form::For { name, items, body } => self.run_for(name, items, body),
            Form::Function { name, body } => {
                self.functions.insert(name.clone(), body.clone());
                String::new()
            }
            Form::Test(words) => {
                let fields = self.fields(words);
                self.trace_command(&fields);
                String::new()
            }
        }
    }

    /// Repeats for as long as the loop is consuming its input.
    fn run_while(&mut self, script: &Script) -> String {
        let mut output = String::new();
        for _ in 0..MAX_ROUNDS {
            let unread = self.stdin.len();
            output += &self.run_script(script);
            if self.stdin.trim().is_empty() || self.stdin.len() == unread {
                break;
            }
        }
        output
    }

    fn run_for(&mut self, name: &str, items: &[Word], body: &Script) -> String {
        let mut items = self.fields(items);
        if items.is_empty() {
            items.push(self.variable("@"));
        }
        let mut output = String::new();
        for item in items {
            self.set(name, &item);
            output += &self.run_script(body);
        }
        output
    }

    fn run_simple(&mut self, words: &[Word]) -> String {
        let (assignments, words) = words.split_at(words.iter().take_while(|w| assigns(w)).count());
        let arguments = self.fields(words);
        let mut shadowed = Vec::new();
        for word in assignments {
            let assignment = self.joined(word);
            let name = assignment.split('=').next().unwrap_or_default();
            shadowed.push((name.to_owned(), self.scope.variables.get(name).cloned()));
            self.assign(&assignment);
        }
        self.trace_command(&arguments);
        let output = self.run_arguments(&arguments);
        // Assignments before a command last only as long as it does.
        for (name, value) in shadowed.into_iter().rev().filter(|_| !words.is_empty()) {
            match value {
                Some(value) => self.scope.variables.insert(name.into(), value),
                None => self.scope.variables.remove(name.as_str()),
            };
        }
        output
    }

    fn trace_command(&mut self, words: &[String]) {
        if self.scope.tracing {
            self.trace("set -x", &words.concat());
        }
    }

    /// Carries out `NAME=value`, `NAME+=value` or `NAME[index]=value`.
    pub fn assign(&mut self, assignment: &str) {
        let Some((target, value)) = assignment.split_once('=') else { return };
        let name = target.split(['+', '[']).next().unwrap_or(target);
        let mut value = value.to_owned();
        if name != target {
            let separator = if target.ends_with(']') { ELEMENT } else { "" };
            value = [&self.variable(name), separator, &value].concat();
        }
        // Nothing but its name says what the output kept in `TOKEN=$(./login)` is.
        if self.is_opaque(&value) && !name.contains(char::is_lowercase) {
            value += &self.inherited(name);
        }
        self.trace_command(std::slice::from_ref(&value));
        self.notice_setting(name, &value);
        self.set(name, &value);
    }

    fn is_opaque(&self, value: &str) -> bool {
        let opaque = |hole| {
            let origin = self.source(hole).map(Source::origin);
            matches!(origin, Some(Source::Output(_) | Source::Download(_)))
        };
        !value.is_empty() && value.chars().all(opaque)
    }

    /// Runs a command whose words are already expanded.
    pub fn run_arguments(&mut self, words: &[String]) -> String {
        let [program, arguments @ ..] = words else { return String::new() };
        let words_cost: usize = words.iter().map(|word| 4 * ITEM_COST + 8 * word.len()).sum();
        if !self.spend(COMMAND_COST + words_cost) {
            return String::new();
        }
        if program.chars().all(is_hole) {
            self.execute(program);
            if arguments.is_empty() {
                return String::new();
            }
        }
        let name = self.display(crate::file_name(program));
        let shown = arguments.iter().map(|argument| self.display(argument)).collect();
        self.note_folder();
        self.record(Effect::Run { program: name.clone(), arguments: shown });
        self.nested(|shell| {
            (shell.call_function(program, arguments))
                .or_else(|| shell.run_written_file(program, arguments))
                .or_else(|| shell.run_builtin(&name, arguments))
                .unwrap_or_else(|| shell.run_program(&name, program, arguments))
        })
    }

    /// Records that the unknown pieces of `code` are run.
    pub fn execute(&mut self, code: &str) {
        if has_holes(code) {
            self.trace_command(&[code.to_owned()]);
            let code = self.unknowns(code);
            self.record(Effect::Execute { code });
        }
    }

    fn call_function(&mut self, name: &str, arguments: &[String]) -> Option<String> {
        let body = self.functions.get(name)?.clone();
        if self.calling.iter().any(|running| running == name) {
            return None;
        }
        let outer = self.variable("@");
        self.set_arguments(arguments);
        self.calling.push(name.to_owned());
        let output = self.run_command(&body);
        self.calling.pop();
        self.set("@", &outer);
        Some(output)
    }

    pub fn set_arguments(&mut self, arguments: &[impl AsRef<str>]) {
        self.set("@", &arguments.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(ELEMENT));
    }

    /// Runs a file that this command line wrote or downloaded.
    fn run_written_file(&mut self, program: &str, arguments: &[String]) -> Option<String> {
        let path = self.resolve(program.contains('/').then_some(program)?);
        let content = self.written(&path)?;
        let shebang = content.lines().next().and_then(|line| line.strip_prefix("#!"));
        let mut words: Vec<_> =
            shebang.unwrap_or("sh").split_whitespace().map(str::to_owned).collect();
        words.push(path);
        words.extend_from_slice(arguments);
        Some(self.run_arguments(&words))
    }
}

pub(super) fn assigns(word: &Word) -> bool {
    let Some(Part::Bare(text)) = word.first() else { return false };
    let Some(end) = text.find(['=', '+', '[']) else { return false };
    let has_sign = |part: &Part| matches!(part, Part::Bare(text) if text.contains('='));
    is_name(&text[..end]) && word.iter().any(has_sign)
}
