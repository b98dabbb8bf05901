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
pub fn split(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |at| at + 1);
        let line;
        (line, text) = text.split_at(end);
        (end > 0).then_some(line)
    })
}

/// Python, JavaScript and Markdown end a line at a lone carriage return, and the parsers here do
/// not, so code could hide behind a comment. No offset changes.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n").into()
}

/// Whether `offset` is on a line that starts as a comment does.
pub fn is_in_comment(text: &str, offset: usize) -> bool {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
    line.starts_with(['#', '*']) || line.starts_with("//")
}
