//! Adds text to the end of a prompt, in the file that holds it.
//!
//! An edit counts only if the file is read back with exactly the longer prompt in it, so no
//! language's quoting needs rules of its own here.

use std::path::Path;

use abatis_core::{Error, Result, text};

use super::{Literal, Prompt, in_text};

/// Closing quotes, brackets and calls such as `.strip()` lie within this many bytes of the end.
const CLOSERS: usize = 80;

/// The whole file with `addition` as a last paragraph of `prompt`.
pub fn extended(file: &Path, prompt: &Prompt, addition: &str) -> Result<String> {
    let by_hand = |cause: &str| {
        Error::new(cause, "add the rules by hand, from PROMPT_OPTIMIZE.md").at(file.display())
    };
    let bytes = std::fs::read(file).map_err(|e| Error::io(file, &e))?;
    let whole = String::from_utf8(bytes).map_err(|_| by_hand("is not in UTF-8"))?;
    let span = offset_in(&whole, prompt.span.start)..offset_in(&whole, prompt.span.end);
    let written = whole.get(span.clone()).unwrap_or_default();
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let wanted = || prompt.text.split_whitespace().chain(addition.split_whitespace());
    let is_extended =
        |read: &Prompt| read.line == prompt.line && read.text.split_whitespace().eq(wanted());
    let reads_back = |edited: &String| {
        let prompts = text::decode(edited.as_bytes()).and_then(|text| in_text(&name, &text));
        prompts.is_ok_and(|prompts| prompts.iter().any(is_extended))
    };
    let ends = written
        .char_indices()
        .rev()
        .filter(|(_, c)| !c.is_whitespace())
        .map(|(at, c)| at + c.len_utf8());
    // The innermost end first, in case the text ends in what looks like a closer.
    let mut ends: Vec<usize> = ends.take(CLOSERS).collect();
    ends.reverse();
    let line_end = if whole.contains("\r\n") { "\r\n" } else { "\n" };
    let last_char = prompt.text.trim_end().chars().last().unwrap_or_default();
    ends.sort_by_key(|end| !written[..*end].ends_with(last_char));
    let mut edits = ends.into_iter().flat_map(|end| {
        let (before, after) = whole.split_at(span.start + end);
        spellings(addition, prompt.kind, written.split_at(end), line_end)
            .into_iter()
            .map(move |text| format!("{before}{text}{after}"))
    });
    edits
        .find(reads_back)
        .ok_or_else(|| by_hand("holds the prompt in a form that cannot be extended safely"))
}

/// Where an offset in the decoded text lies in `saved`, which may have a byte order mark and CRLF.
fn offset_in(saved: &str, decoded: usize) -> usize {
    let mark = saved.len() - saved.trim_start_matches('\u{feff}').len();
    let dropped = saved.match_indices("\r\n").map(|(at, _)| at);
    dropped.fold(mark + decoded, |offset, at| offset + usize::from(at < offset))
}

/// Ways to write a new paragraph between `before` and `after`, the most readable first.
fn spellings(
    addition: &str,
    kind: Literal,
    (before, after): (&str, &str),
    line_end: &str,
) -> Vec<String> {
    let last_line = before.rsplit_once('\n').map_or("", |(_, line)| line);
    let indent = &last_line[..last_line.len() - last_line.trim_start().len()];
    let quote = after.chars().find(|c| matches!(c, '"' | '\'' | '`'));
    let quoted = |text: &str| {
        quote.iter().fold(text.replace('\\', r"\\"), |text, quote| {
            text.replace(*quote, &format!("\\{quote}"))
        })
    };
    let in_lines = |text: &str| {
        let indented =
            |line: &str| format!("{line_end}{}{line}", if line.is_empty() { "" } else { indent });
        format!("\n{text}").split('\n').map(indented).collect::<String>()
    };
    let holds_lines = matches!(kind, Literal::File | Literal::Yaml)
        || ["\"\"\"", "'''", "`"].iter().any(|closer| after.trim_start().starts_with(closer));
    let mut spellings = Vec::new();
    if holds_lines {
        let is_plain = quote.is_none_or(|quote| {
            !addition.ends_with(quote)
                && !addition.contains(['`', '\\'])
                && !addition.contains(&quote.to_string().repeat(3))
        });
        spellings.extend(
            is_plain.then(|| in_lines(addition)).into_iter().chain([in_lines(&quoted(addition))]),
        );
    }
    let one_line = format!(" {}", addition.replace('\n', " "));
    spellings.extend([
        format!("\\n\\n{}", quoted(addition).replace('\n', "\\n")),
        one_line.replace('\'', "''"),
    ]);
    spellings.extend(matches!(kind, Literal::Env | Literal::Toml).then_some(one_line));
    spellings
}
