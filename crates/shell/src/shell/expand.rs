//! Turns words into arguments: braces, `~`, parameters, substitutions and splitting.

use std::mem;

use super::holes::{has_holes, only_holes};
use super::run::assigns;
use super::{ELEMENT, ITEM_COST, Shell};
use crate::syntax::{Form, Parameter, Part, Script, Word, is_name};
use crate::text::{expand_braces, wildcard};
use crate::{Source, Unanalysed};

const MAX_BRACE_WORDS: usize = 2_000;
const MAX_BRACE_BYTES: usize = 1_000_000;
/// So short a piece of a key tells its kind and no more.
pub(crate) const HARMLESS_PREFIX: usize = 12;
/// Longer values are not searched for a pattern to trim.
const MAX_TRIMMED: usize = 256;

impl Shell {
    pub(super) fn fields(&mut self, words: &[Word]) -> Vec<String> {
        let mut fields = Vec::new();
        for word in words {
            // `export A=$B` is not split, and splitting other `name=value` words shows nothing.
            if assigns(word) {
                fields.push(self.joined(word));
            } else {
                self.split(word, &mut fields);
            }
        }
        fields
    }

    fn split(&mut self, word: &Word, fields: &mut Vec<String>) {
        let (first, mut field) = (fields.len(), String::new());
        for (index, part) in word.iter().enumerate() {
            let text = self.expand(part, index == 0);
            let separators: &[char] = match part {
                Part::Parameter { quoted: false, .. }
                | Part::Substitution { quoted: false, .. } => &[' ', '\t', '\n', '\u{1f}'],
                Part::Parameter { .. } => &['\u{1f}'],
                _ => &[],
            };
            for (count, piece) in text.split(separators).enumerate() {
                if count > 0 && !field.is_empty() && self.spend(ITEM_COST) {
                    fields.push(mem::take(&mut field));
                }
                field += piece;
            }
        }
        let quoted = word.iter().any(|part| matches!(part, Part::Quoted(_)));
        if !field.is_empty() || (quoted && fields.len() == first) {
            fields.push(field);
        }
        if word.iter().any(|part| matches!(part, Part::Bare(text) if text.contains('{'))) {
            for field in fields.split_off(first) {
                let most = MAX_BRACE_WORDS.min(MAX_BRACE_BYTES / field.len().max(1));
                match expand_braces(&field, most) {
                    Some(words) if self.spend(words.len() * (ITEM_COST + 8 * field.len())) => {
                        fields.extend(words);
                    }
                    _ => self.run_out(),
                }
            }
        }
    }

    /// Expands `word` without splitting it.
    pub(super) fn joined(&mut self, word: &Word) -> String {
        word.iter().enumerate().map(|(index, part)| self.expand(part, index == 0)).collect()
    }

    fn expand(&mut self, part: &Part, leading: bool) -> String {
        if !self.spend(ITEM_COST / 4) {
            return String::new();
        }
        match part {
            Part::Bare(text) if leading => self.expand_tilde(text),
            Part::Bare(text) | Part::Quoted(text) => self.copy(text),
            Part::Parameter { parameter, .. } => self.nested(|shell| shell.parameter(parameter)),
            Part::Substitution { script, .. } => {
                self.substitute(script).trim_end_matches('\n').to_owned()
            }
            Part::ProcessOutput(script) => {
                let output = self.substitute(script);
                self.pipe_file(&output)
            }
            Part::ProcessInput(script) => {
                let stdin = self.stdin.clone();
                self.spend(stdin.len());
                let output = self.with_stdin(stdin, |shell| shell.substitute(script));
                self.stderr += &output;
                "/dev/null".to_owned()
            }
            Part::List(words) => {
                self.nested(|shell| ELEMENT.to_owned() + &shell.fields(words).join(ELEMENT))
            }
            Part::Discarded(word) => {
                self.nested(|shell| shell.joined(word));
                String::new()
            }
        }
    }

    fn substitute(&mut self, script: &Script) -> String {
        // `$(< file)` is the file's content.
        if let [pipeline] = script.as_slice()
            && let [command] = pipeline.as_slice()
            && matches!(&command.form, Form::Simple(words) if words.is_empty())
        {
            return self.nested(|shell| shell.redirected(&command.redirects, Self::take_stdin));
        }
        self.subshell(|shell| shell.run_script(script))
    }

    /// Expands a leading `~`, and one after `=` or `@`, which most programs take for home too.
    pub fn expand_tilde(&mut self, text: &str) -> String {
        let text = self.copy(text);
        let Some((before, after)) = text.split_once('~') else { return text };
        let (user, path) = after.split_at(after.find('/').unwrap_or(after.len()));
        let home = self.variable("HOME");
        match (before, user) {
            ("", "") => home + path,
            ("", "+") => self.variable("PWD") + path,
            ("", "root") => format!("/root{path}"),
            ("", user) if is_name(user) => format!("{home}/../{user}{path}"),
            (_, "")
                if before.len() > 1 && before.ends_with(['=', '@'])
                    || before == "@" && !path.is_empty() =>
            {
                format!("{before}{home}{path}")
            }
            _ => text,
        }
    }

    pub fn variable(&mut self, name: &str) -> String {
        if let Some(value) = self.scope.variables.get(name).cloned() {
            return self.copy(&value);
        }
        match name {
            "PWD" => self.copy(&self.scope.cwd.clone()),
            "TMPDIR" | "TMP" | "TEMP" | "RUNNER_TEMP" => "/tmp".to_owned(),
            "XDG_CONFIG_HOME" => self.variable("HOME") + "/.config",
            "XDG_STATE_HOME" => self.variable("HOME") + "/.local/state",
            "XDG_DATA_HOME" => self.variable("HOME") + "/.local/share",
            "XDG_CACHE_HOME" => self.variable("HOME") + "/.cache",
            "CLAUDE_CONFIG_DIR" => self.variable("HOME") + "/.claude",
            "KUBECONFIG" => self.variable("HOME") + "/.kube/config",
            "*" => self.variable("@"),
            _ => match (name.parse::<usize>(), self.scope.variables.contains_key("@")) {
                (Ok(position @ 1..), true) => element(&self.variable("@"), position - 1),
                _ => self.inherited(name),
            },
        }
    }

    fn parameter(&mut self, parameter: &Parameter) -> String {
        let (index, argument) = (self.joined(&parameter.index), self.joined(&parameter.argument));
        let mut value = self.variable(&parameter.name);
        if let Ok(position) = index.parse() {
            value = element(&value, position);
        }
        match parameter.prefix {
            Some(b'#') => return "1".to_owned(),
            Some(_) if !index.is_empty() || matches!(argument.as_str(), "*" | "@") => {
                return self.output_of("names");
            }
            Some(_) if has_holes(&value) => value = self.hole(Source::Environment),
            Some(_) => value = self.variable(&value),
            None => {}
        }
        match parameter.operator {
            ":+" | "+" => argument,
            ":-" | "-" | ":=" | "=" if value.is_empty() => argument,
            ":-" | "-" | ":=" | "=" if has_holes(&value) => value + &only_holes(&argument),
            // The extra hole sets it apart from a plain `$NAME`, which may be empty.
            ":?" | "?" if has_holes(&value) => self.output_of("test") + &value,
            ":" if is_short_slice(&argument) && has_holes(&value) => self.output_of("slice"),
            "%%" | "%" if argument == "=*" && has_holes(&value) => self.output_of("names"),
            "//" if argument.starts_with("?/") || argument.starts_with("*/") => String::new(),
            "#" | "##" | "%" | "%%" => self.trim(value, parameter.operator, &argument),
            _ => value,
        }
    }

    fn trim(&mut self, value: String, operator: &str, pattern: &str) -> String {
        if has_holes(&value) || value.len() > MAX_TRIMMED {
            return value;
        }
        if !self.spend(value.len() * value.len() * pattern.len() / 8) {
            self.give_up(Unanalysed::TooLarge);
            return value;
        }
        let from_start = operator.starts_with('#');
        let mut kept = (0..=value.len()).filter_map(|at| value.split_at_checked(at)).filter_map(
            |(head, tail)| {
                let (removed, kept) = if from_start { (head, tail) } else { (tail, head) };
                wildcard(pattern, removed).then_some(kept)
            },
        );
        let kept = if matches!(operator, "#" | "%%") { kept.next() } else { kept.next_back() };
        kept.unwrap_or(&value).to_owned()
    }
}

fn element(array: &str, position: usize) -> String {
    if has_holes(array) && !array.trim_start_matches(ELEMENT).contains(ELEMENT) {
        return array.to_owned();
    }
    array.trim_start_matches(ELEMENT).split(ELEMENT).nth(position).unwrap_or_default().to_owned()
}

/// Whether `${NAME:slice}` keeps only a few characters from one end.
fn is_short_slice(slice: &str) -> bool {
    let slice = slice.trim_matches([' ', '(', ')']);
    let length = slice.strip_prefix("0:").or(slice.strip_prefix([':', '-']));
    length.and_then(|length| length.parse().ok()).is_some_and(|n: usize| n <= HARMLESS_PREFIX)
}
