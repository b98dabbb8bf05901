//! `awk` shows what its `print` statements are given.

use super::{between_slashes, program_and_files};
use crate::programs::call::Call;
use crate::shell::Shell;
use crate::shell::holes::only_holes;
use crate::text::listed;
use crate::{Source, WriteMode};

impl Shell {
    pub(in crate::programs) fn awk(&mut self, call: &Call<'_>) -> String {
        let (program, mut files) = program_and_files(call, ";");
        files.retain(|file| !file.contains('='));
        if call.values_of("-i").contains(&"inplace") {
            self.change_all(&files, WriteMode::Edit);
            return String::new();
        }
        let content = only_holes(&self.read_all(&files));
        let mut output = self.awk_escapes(&program) + &only_holes(&program);
        for (name, value) in call.values_of("-v").iter().filter_map(|given| given.split_once('=')) {
            if self.spend(program.len())
                && awk_printed(&program).any(|printed| printed.contains(name))
            {
                output += &only_holes(value);
            }
        }
        let splits_settings =
            call.values_of("-F").concat().contains('=') || program.contains("FS=\"=\"");
        if awk_prints_values(&program, splits_settings) {
            output += &match between_slashes(program.trim_start()) {
                Some(pattern) => self.select(&content, pattern),
                None => content,
            };
        }
        output + &self.output_of(call.program)
    }

    /// What an awk program takes from `ENVIRON` and from the commands that it runs.
    fn awk_escapes(&mut self, program: &str) -> String {
        let quoted = |text: &str| Some(text.strip_prefix('"')?.split('"').next()?.to_owned());
        let mut output = String::new();
        for after in program.split("ENVIRON[").skip(1) {
            output += &match quoted(after) {
                Some(name) => self.named_variable(&name),
                None => self.hole(Source::Environment),
            };
        }
        for command in program.split("system(").skip(1).filter_map(quoted) {
            output += &self.run_embedded(&command);
        }
        output
    }
}

/// What each `print` of an awk program is given.
fn awk_printed(program: &str) -> impl Iterator<Item = &str> {
    program.split("print").skip(1).filter_map(|after| after.split([';', '}']).next()).map(str::trim)
}

/// Whether an awk program prints more than counts and, for `NAME=value` lines, names.
fn awk_prints_values(program: &str, splits_settings: bool) -> bool {
    let shows_value = |printed: &str| {
        let is_value = |(at, _): (usize, &str)| {
            let (before, field) = (&printed[..at], &printed[at + 1..]);
            let is_tested = before.ends_with("length(")
                || listed("?==* ??==* ?!=* ??!=*", &field[..field.floor_char_boundary(6)]);
            let is_name = splits_settings && field.starts_with('1');
            !is_tested && !is_name
        };
        printed.is_empty() || printed.match_indices('$').any(is_value)
    };
    !program.contains('{')
        || program.trim_end().ends_with('1')
        || awk_printed(program).any(shows_value)
}
