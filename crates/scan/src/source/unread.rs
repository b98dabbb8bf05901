//! Code that could not be read is a finding, so that padding it gives no clean result.

use std::fs;
use std::io::{ErrorKind, Read};

use abatis_core::text::MEGABYTE;
use abatis_core::{Finding, Place, Severity};

use super::syntax::{self, MINIFIED};
use super::tools::RULES;
use crate::paths::is_sample;
use crate::pattern::{Pattern, holds_any};
use crate::walk::{File, Folder, Skipped};

/// A larger file is taken to hold tools, since padding could push them past any limit.
const MAX_SEARCHED_BYTES: u64 = 32 * MEGABYTE;

static DECLARES_TOOLS: Pattern = Pattern::for_files(
    r"[@.]\w*tool\b\s | \btool\( | registerTool\( | CallToolRequest | call_tool\( | FastMCP",
);
/// What esbuild and webpack write into a bundle.
const BUNDLER_MARKS: &[&str] = &["var __commonJS =", "var __toESM =", "__webpack_require__("];

/// One finding for each source file among `skipped`, and for each folder that is shut.
pub fn findings(folder: &Folder, skipped: &[Skipped]) -> Vec<Finding> {
    let finding = |skipped: &Skipped| {
        let file = folder.file(&skipped.file).filter(|file| syntax::language(file).is_some())?;
        let text = whole_text(file);
        let may_hold_tools = text.as_ref().is_none_or(|text| DECLARES_TOOLS.is_in(text));
        // Bundles are everyday, and most are a web page's libraries.
        let is_bundle =
            skipped.reason == MINIFIED || text.is_some_and(|text| holds_any(&text, BUNDLER_MARKS));
        let is_expected = is_bundle || is_sample(&file.name);
        let severity = match (may_hold_tools, is_expected) {
            (true, false) => Severity::High,
            (false, true) => Severity::Low,
            _ => Severity::Medium,
        };
        let place = Place::new(&file.name, 1, "");
        Some(RULES.rule("CODE-UNREADABLE").finding(place, &skipped.reason).with_severity(severity))
    };
    skipped.iter().filter_map(finding).chain(folder.skipped.iter().filter_map(shut)).collect()
}

/// Medium, since most are a container's data, which belongs to another user.
fn shut(skipped: &Skipped) -> Option<Finding> {
    (skipped.reason == ErrorKind::PermissionDenied.to_string()).then(|| {
        let place = Place::new(&skipped.file, 1, "");
        let finding = RULES.rule("CODE-UNREADABLE").finding(place, &skipped.reason);
        finding.with_severity(Severity::Medium)
    })
}

/// Whatever its encoding; `None` if it cannot be read or is too large to search.
fn whole_text(file: &File) -> Option<String> {
    let mut bytes = Vec::new();
    let length =
        fs::File::open(&file.path).ok()?.take(MAX_SEARCHED_BYTES).read_to_end(&mut bytes).ok()?;
    ((length as u64) < MAX_SEARCHED_BYTES).then(|| String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_cannot_be_opened_is_a_finding() {
        let skipped = vec![
            Skipped::gap("lib", ErrorKind::PermissionDenied.to_string()),
            Skipped::gap("socket", "not a regular file"),
        ];
        let found = findings(&Folder { skipped, ..Folder::default() }, &[]);
        let found: Vec<_> = found.iter().map(|one| (&*one.place.file, one.severity)).collect();
        assert_eq!(found, [("lib", Severity::Medium)]);
    }
}
