//! A vendor's key that is written into a program's source.

use abatis_core::{Finding, Place, Severity};

use super::note::Note;
use super::secrets;
use crate::paths::is_unshipped;
use crate::source::tools::RULES;

/// Maps, Firebase and Supabase have their users put these in web pages.
const OFTEN_PUBLIC: [&str; 2] = ["Google API key", "JSON web token"];

/// Only keys that their shape proves: code is full of values that merely have a secret's name.
pub fn findings(file: &str, text: &str) -> Vec<Finding> {
    let proven =
        secrets::in_text(text).into_iter().filter(|note| note.severity() == Severity::High);
    let finding = |note: Note| {
        let is_often_public = OFTEN_PUBLIC.iter().any(|kind| note.message.contains(kind));
        let severity = match (is_often_public, is_unshipped(file)) {
            (true, _) => Severity::Low,
            (false, true) => Severity::Medium,
            (false, false) => Severity::High,
        };
        let place = Place::new(file, note.line + 1, note.snippet);
        RULES.rule("SECRET-IN-CODE").finding(place, note.message).with_severity(severity)
    };
    proven.map(finding).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANDOM: &str = "q7Zk2Lw9Xv4Tn8Rb1Ys6Hd3Mf5Gc0PjU";

    fn severities(file: &str, line: &str) -> Vec<Severity> {
        let found = findings(file, &format!("import os\n{}\n", line.replace('*', RANDOM)));
        assert!(found.iter().all(|finding| !format!("{finding:?}").contains(RANDOM)));
        found.iter().map(|finding| finding.severity).collect()
    }

    #[test]
    fn a_key_is_rated_by_its_kind_and_by_where_it_is() {
        assert_eq!(severities("app.py", "OpenAI(api_key='sk-proj-*')"), [Severity::High]);
        assert_eq!(severities("examples/app.py", "OpenAI(api_key='sk-*')"), [Severity::Medium]);
        assert_eq!(severities("web.js", "const config = {apiKey: 'AIza*'}"), [Severity::Low]);
    }

    #[test]
    fn a_stand_in_and_a_value_with_only_a_secret_s_name_are_not_keys() {
        for line in ["key = 'sk-your-key-goes-here-xxxxxxxx'", "cache_key = '*'", "fake = 'sk-*'"] {
            assert_eq!(severities("app.py", line), [], "{line}");
        }
    }
}
