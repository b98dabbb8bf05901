//! Code that could not be read is a finding, so that padding it gives no clean result.

use std::fs;
use std::io::Read;
use std::sync::LazyLock;

use abatis_core::text::MEGABYTE;
use abatis_core::{Finding, Place, Severity};
use regex::bytes::Regex;

use super::syntax::{self, MINIFIED};
use super::tools::RULES;
use crate::paths::is_sample;
use crate::walk::{File, Folder, Skipped};

/// A larger file is taken to hold tools, since padding could push them past any limit.
const MAX_SEARCHED_BYTES: u64 = 32 * MEGABYTE;

static DECLARES_TOOLS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)[@.]\w*tool\b\s|\btool\(|registerTool\(|CallToolRequest|call_tool\(|FastMCP")
        .expect("a valid pattern")
});

/// One finding for each source file among `skipped`.
pub fn findings(folder: &Folder, skipped: &[Skipped]) -> Vec<Finding> {
    let finding = |skipped: &Skipped| {
        let file = folder.file(&skipped.file).filter(|file| syntax::language(file).is_some())?;
        // Bundles are everyday, and most are a web page's libraries.
        let is_expected = skipped.reason == MINIFIED || is_sample(&file.name);
        let severity = match (may_hold_tools(file), is_expected) {
            (true, false) => Severity::High,
            (false, true) => Severity::Low,
            _ => Severity::Medium,
        };
        let place = Place::new(&file.name, 1, "");
        Some(RULES.rule("CODE-UNREADABLE").finding(place, &skipped.reason).with_severity(severity))
    };
    skipped.iter().filter_map(finding).collect()
}

fn may_hold_tools(file: &File) -> bool {
    let mut bytes = Vec::new();
    let read = fs::File::open(&file.path)
        .and_then(|opened| opened.take(MAX_SEARCHED_BYTES).read_to_end(&mut bytes));
    !read.is_ok_and(|length| (length as u64) < MAX_SEARCHED_BYTES)
        || DECLARES_TOOLS.is_match(&bytes)
}
