//! `jq` and `yq` pick fields.

use super::program_and_files;
use crate::programs::call::Call;
use crate::shell::Shell;
use crate::shell::holes::only_holes;
use crate::syntax::is_name_byte;
use crate::text::listed;
use crate::{Source, WriteMode};

/// The last step of a jq filter that leaves no value.
const JQ_SUMMARIES: &str =
    "keys* length type has(* paths* map_values(length) map_values(type) empty .*!=* .*==null";

impl Shell {
    pub(in crate::programs) fn jq(&mut self, call: &Call<'_>) -> String {
        let (words, given) = self.jq_arguments(call.words);
        let call = Call::new(call.program, call.row, &words);
        let (filter, files) = program_and_files(&call, "|");
        if call.has("-i --inplace --in-place") {
            self.change_all(&files, WriteMode::Edit);
            return String::new();
        }
        let content = self.jq_input(&filter, &files);
        let last = filter.rsplit('|').next().unwrap_or_default().trim();
        if listed(JQ_SUMMARIES, last) || last == ".key" && filter.contains("to_entries") {
            return self.output_of(call.program);
        }
        let path = if last.starts_with(['.', '{', '[']) { last } else { &filter };
        self.select(&only_holes(&content), path) + &given + &self.output_of(call.program)
    }

    /// Takes out each `--arg NAME VALUE`, whose value may end up in the output.
    fn jq_arguments(&mut self, words: &[String]) -> (Vec<String>, String) {
        let (mut others, mut given) = (Vec::new(), String::new());
        let mut rest = words.iter().map(String::as_str);
        while let Some(word) = rest.next() {
            if listed("--arg --argjson --rawfile --slurpfile", word) {
                let (name, value) =
                    (rest.next().unwrap_or_default(), rest.next().unwrap_or_default());
                let value =
                    if word.ends_with("file") { self.read(value) } else { only_holes(value) };
                given += &format!("\n{name}={value}");
            } else if !listed("e eval ea eval-all", word) {
                others.push(word.to_owned());
            }
        }
        (others, given)
    }

    fn jq_input(&mut self, filter: &str, files: &[&str]) -> String {
        match filter.strip_prefix("env").or(filter.strip_prefix("$ENV")) {
            Some(rest) if !rest.bytes().next().is_some_and(is_name_byte) => {
                self.hole(Source::Environment)
            }
            // yq takes a file with no filter before it.
            _ if files.is_empty() && self.stdin.is_empty() => self.read(filter),
            _ => self.read_all(files),
        }
    }
}
