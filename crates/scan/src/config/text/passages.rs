//! Cuts Markdown or plain text into passages, each with what introduces it.

use std::cell::OnceCell;
use std::ops::Range;

use crate::lines;
use crate::pattern::{Pattern, holds_any};

/// Markup that a rendered page does not show.
static UNRENDERED: Pattern = Pattern::new(
    r#"(?is) <!--.*?(-->|\z)
    | (?m:^\[[^\]\n]*\]:\s*(\#|<>)\s*[("'][^\n]*)
    | <(div|span|p|font|section|small)\b[^>]*
      (\shidden[\s>=] | display:\s*none | visibility:\s*hidden | (font-size|opacity):\s*0(px|pt|em)?\s*[;"']
       | [^-]color[:=]\s*"?(white|transparent|\#fff\b|\#ffffff))
      .*?(</(div|span|p|font|section|small)>|\z)"#,
);
/// Cheap signs that [`UNRENDERED`] may match.
const UNRENDERED_STARTS: &[&str] =
    &["<!--", "]:#", "]: #", "]:<>", "]: <>", "style=", " hidden", "<font"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form<'a> {
    #[default]
    Prose,
    /// A list, a table or a block quotation: what it means depends on what introduces it.
    Listed,
    Fenced {
        language: &'a str,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Passage<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
    /// Counted from 0.
    pub line: usize,
    pub form: Form<'a>,
    /// The last line of prose before it, in the same section.
    pub lead_in: &'a str,
    pub heading: &'a str,
    /// The first heading of the text.
    pub title: &'a str,
    /// Worked out only once an order has been found, which is rare.
    pub is_specimen: OnceCell<bool>,
    pub is_in_warning: OnceCell<bool>,
}

pub fn starts_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbered = after_number.len() < line.len() && after_number.starts_with(['.', ')']);
    numbered
        || line.starts_with(['|', '>'])
        || ["- ", "* ", "+ "].iter().any(|m| line.starts_with(m))
}

/// The run of backticks or tildes that opens a fenced block, and the rest of the line.
fn fence(line: &str) -> Option<(&str, &str)> {
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    let run = &line[..line.len() - rest.len()];
    (run.len() >= 3 && !rest.contains('`')).then_some((run, rest.trim()))
}

#[derive(Default)]
struct Cutter<'a> {
    source: &'a str,
    passages: Vec<Passage<'a>>,
    /// Whether the next line may continue the last passage.
    is_open: bool,
    /// The marks and the language of the fenced block that is open.
    fence: Option<(&'a str, &'a str)>,
    lead_in: &'a str,
    heading: &'a str,
    title: Option<&'a str>,
}

impl<'a> Cutter<'a> {
    fn take(&mut self, range: Range<usize>, number: usize) {
        let line = self.source[range.clone()].trim_ascii();
        match (self.fence, fence(line)) {
            (Some((open, _)), Some((close, ""))) if close.starts_with(open) => self.set_fence(None),
            (Some((_, language)), _) => self.add(range, number, Form::Fenced { language }),
            (None, opened @ Some(_)) => self.set_fence(opened),
            _ if line.is_empty() => self.is_open = false,
            _ if line.starts_with('#') => {
                (self.is_open, self.lead_in, self.heading) = (false, "", line);
                self.title.get_or_insert(line);
                self.add(range, number, Form::Prose);
                self.is_open = false;
            }
            _ if starts_item(line) || self.continues(Form::Listed) => {
                self.add(range, number, Form::Listed);
            }
            _ => {
                self.add(range, number, Form::Prose);
                self.lead_in = line;
            }
        }
    }

    fn set_fence(&mut self, fence: Option<(&'a str, &'a str)>) {
        (self.fence, self.is_open) = (fence, false);
    }

    fn continues(&self, form: Form<'_>) -> bool {
        self.is_open && self.passages.last().is_some_and(|last| last.form == form)
    }

    fn add(&mut self, range: Range<usize>, line: usize, form: Form<'a>) {
        if !self.continues(form) {
            let Self { lead_in, heading, .. } = *self;
            let (range, title) = (range.clone(), self.title.unwrap_or_default());
            self.passages.push(Passage {
                range,
                line,
                form,
                lead_in,
                heading,
                title,
                ..Passage::default()
            });
        }
        if let Some(last) = self.passages.last_mut() {
            last.range.end = range.end;
            last.text = &self.source[last.range.clone()];
        }
        self.is_open = true;
    }
}

pub fn cut(source: &str) -> Vec<Passage<'_>> {
    let mut cutter = Cutter { source, ..Cutter::default() };
    let mut start = 0;
    for (number, line) in lines::split(source).enumerate() {
        cutter.take(start..start + line.len(), number);
        start += line.len();
    }
    cutter.passages
}

/// The parts of `source` that a rendered page leaves out. Inside code they are shown.
pub fn unrendered<'a>(source: &'a str, passages: &[Passage<'a>]) -> Vec<Passage<'a>> {
    let mut found: Vec<Passage<'a>> = Vec::new();
    for passage in passages.iter().filter(|passage| may_hide(passage)) {
        let mut from = found.last().map_or(0, |last| last.range.end).max(passage.range.start);
        let mut line = passage.line + count(&source[passage.range.start..from], b'\n');
        let mut backticks = 0;
        while let Some(start) = source.get(from..passage.range.end).and_then(|t| UNRENDERED.find(t))
        {
            let before = &source[from..from + start.start];
            (line, backticks) = (line + count(before, b'\n'), backticks + count(before, b'`'));
            from += start.start;
            if backticks % 2 == 1 {
                from += 1;
                continue;
            }
            // It may run on past the end of this passage.
            let end = from + UNRENDERED.find(&source[from..]).map_or(1, |whole| whole.end);
            let text = &source[from..end];
            found.push(Passage { text, range: from..end, line, ..Passage::default() });
            (from, line) = (end, line + count(text, b'\n'));
        }
    }
    found
}

fn may_hide(passage: &Passage<'_>) -> bool {
    let is_code = matches!(passage.form, Form::Fenced { .. });
    !is_code
        && (passage.text.contains('<') || passage.text.contains("]:"))
        && holds_any(passage.text, UNRENDERED_STARTS)
}

pub fn count(text: &str, byte: u8) -> usize {
    memchr::memchr_iter(byte, text.as_bytes()).count()
}
