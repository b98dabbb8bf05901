//! `grep` and its like pick lines, or print only names and counts.

use super::program_and_files;
use crate::Source;
use crate::programs::call::Call;
use crate::programs::find::{EVERYTHING, SOMETHING, glob_for};
use crate::shell::Shell;
use crate::shell::holes::only_holes;
use crate::syntax::is_name_byte;

/// A longer pattern is not turned into a glob.
const MAX_GLOB: usize = 64;

impl Shell {
    pub(in crate::programs) fn grep(&mut self, call: &Call<'_>) -> String {
        let (pattern, files) = program_and_files(call, "|");
        let mut content = self.read_all(&files);
        for glob in
            call.values_of("--include -g --glob").iter().filter(|glob| !glob.starts_with('!'))
        {
            content += &self.read(glob);
        }
        if call.has("-l --files-with-matches") {
            let inside =
                if call.has("-r -R --recursive") || call.program == "rg" { SOMETHING } else { "" };
            return files.iter().flat_map(|file| [file, inside, "\n"]).collect();
        }
        let content = self.narrow_listing(&content, &pattern, call.has("-v"));
        if call.has("-q --quiet --silent -c --count* -L --files*")
            || call.has("-o --only-matching") && stops_before_value(&pattern)
        {
            self.output_of(call.program)
        } else if call.has("-v --invert-match") {
            content
        } else if call.has("-A -B -C --*context") {
            self.select(&content, &pattern) + &only_holes(&content)
        } else {
            self.select(&content, &pattern)
        }
    }

    /// Turns a search through a list of files into a glob for the files that it finds.
    fn narrow_listing(&mut self, content: &str, pattern: &str, inverted: bool) -> String {
        let is_simple = !inverted && pattern.len() < MAX_GLOB;
        let glob = if is_simple { glob_for(pattern) } else { "?*".to_owned() };
        if is_simple && self.unknowns(content).contains(&Source::Output("ls".to_owned())) {
            return glob + "\n";
        }
        content.replace(&format!("{EVERYTHING}\n"), &format!("/**/{glob}\n"))
    }
}

/// Whether a pattern, of which only the match is printed, ends where a setting's value begins.
fn stops_before_value(pattern: &str) -> bool {
    let pattern = pattern.replace("[^=]", "N").replace("(?==)", "");
    let open_ended = [".*", ".+", "\\S"].iter().any(|any| pattern.contains(any));
    let is_literal = pattern.bytes().all(|byte| is_name_byte(byte) || b"|\\".contains(&byte));
    match pattern.split_once('=') {
        Some((_, after)) => after.is_empty(),
        None => is_literal || pattern.starts_with('^') && !open_ended,
    }
}
