//! The lines of a text.

use std::borrow::Cow;

/// Turns byte offsets into lines.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    /// Counted from 0.
    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset)
    }

    /// Where the line that holds `offset` starts.
    pub fn start(&self, offset: usize) -> usize {
        self.at(offset).checked_sub(1).map_or(0, |previous| self.0[previous] + 1)
    }
}

/// As `split_inclusive('\n')`, which takes several times as long.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]);
    let lines = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]));
    lines.filter(|line| !line.is_empty())
}

/// Python, JavaScript and Markdown end a line at a lone carriage return, and the parsers here do
/// not, so code could hide behind a comment. No offset changes.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n").into()
}
