//! `sed` passes values on, unless its script blanks them.

use super::{between_slashes, program_and_files};
use crate::WriteMode;
use crate::programs::call::Call;
use crate::shell::Shell;
use crate::shell::holes::only_holes;
use crate::text::listed;

impl Shell {
    pub(in crate::programs) fn sed(&mut self, call: &Call<'_>) -> String {
        let (script, files) = program_and_files(call, ";");
        let inserted = only_holes(&script);
        if call.has("-i --in-place") {
            // BSD's `-i ''` shifts the script into the files, where it does no harm.
            return files.iter().map(|path| self.write(path, &inserted, WriteMode::Edit)).collect();
        }
        let content = self.read_all(&files);
        if script.split(';').any(hides_values) || script == "$=" {
            return self.output_of(call.program);
        }
        match between_slashes(script.trim_start_matches('s')).filter(|_| call.has("-n")) {
            Some(pattern) => self.select(&content, pattern),
            None => content + &inserted,
        }
    }
}

/// Whether a sed command replaces everything after the `=` or `:` of a setting.
fn hides_values(command: &str) -> bool {
    let mut characters = command.trim().chars();
    let (Some('s'), Some(delimiter)) = (characters.next(), characters.next()) else { return false };
    let mut parts = characters.as_str().split(delimiter);
    let (pattern, replacement) =
        (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let ends_open =
        [".*", ".+", ".\\+"].iter().any(|any| pattern.trim_end_matches('$').ends_with(any));
    let names_one = pattern.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_uppercase));
    let masks = replacement.contains(['*', '<', '[', '…'])
        || listed("*redact* *hidden* *xxx* *...*", &replacement.to_lowercase());
    let cuts_value = ends_open && pattern.contains(['=', ':']) && !replacement.contains('&');
    cuts_value && (masks || !names_one) || masks && (pattern == "." || pattern.contains("[^@]"))
}
