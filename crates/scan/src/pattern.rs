//! Regular expressions that cost nothing until a text needs them.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

/// Compiled on first use, with ASCII classes, which compile ten times faster than Unicode ones.
/// White space in the source is layout: `\s` matches a space.
pub struct Pattern {
    source: &'static str,
    /// Unless empty, every match holds one of these.
    needs: &'static [&'static str],
    /// Whether to build a search for its literals, which pays only over whole files.
    is_for_files: bool,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    /// For names, lines and sentences.
    pub const fn new(source: &'static str) -> Self {
        Self::needing(&[], source)
    }

    /// For a large pattern, which is slow to start: a text with none of `needs` is not searched.
    pub const fn needing(needs: &'static [&'static str], source: &'static str) -> Self {
        Self { source, needs, is_for_files: false, compiled: OnceLock::new() }
    }

    pub const fn for_files(source: &'static str) -> Self {
        Self { source, needs: &[], is_for_files: true, compiled: OnceLock::new() }
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.may_be_in(text) && self.regex().is_match(text)
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.find_all(text).next()
    }

    /// The matches, widened to whole characters.
    pub fn find_all(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let matches = self.may_be_in(text).then(|| self.regex().find_iter(text));
        let matches = matches.into_iter().flatten();
        matches.map(|m| text.floor_char_boundary(m.start())..text.ceil_char_boundary(m.end()))
    }

    fn may_be_in(&self, text: &str) -> bool {
        self.needs.is_empty() || holds_any(text, self.needs)
    }

    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let syntax = syntax::Config::new().unicode(false).utf8(false).ignore_whitespace(true);
            let engines = Regex::config().utf8_empty(false).auto_prefilter(self.is_for_files);
            Regex::builder()
                .syntax(syntax)
                .configure(engines)
                .build(self.source)
                .expect("a valid pattern")
        })
    }
}

pub fn holds_any(text: &str, literals: &[&str]) -> bool {
    literals.iter().any(|literal| text.contains(literal))
}

/// For a built-in pattern that needs groups, spaces or Unicode classes.
pub fn regex(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("a valid pattern")
}
