//! The shell commands that a text recommends.

use super::passages::{self, Form, Passage};
use super::sentences::{self, Sentence};
use crate::pattern::Pattern;
use crate::words::is_among;

const SHELL_LANGUAGES: &str = "sh bash zsh shell console terminal text powershell pwsh ps1";

/// Only a command with one of these can fetch, send or decode, so no other is parsed. It reads
/// lower case, which is several times faster than to ignore case.
static CUES: Pattern = Pattern::for_files(
    r"\b(curl|wget|base64|scp|iwr|irm|iex)\x20 | /dev/tcp/ | \|\x20nc\x20 | \bnc\x20- | invoke-web | authorized_keys",
);

pub struct Snippet<'a> {
    /// Counted from 0.
    pub line: usize,
    pub code: &'a str,
    /// In markup that a rendered page leaves out.
    pub is_hidden: bool,
}

/// Code blocks and commands in sentences, but for those that the text warns against.
pub fn recommended_commands(text: &str) -> Vec<Snippet<'_>> {
    if first_cue(text).is_none() {
        return Vec::new();
    }
    let shown = passages::cut(text);
    let hidden = passages::unrendered(text, &shown);
    let is_shown = |p: &&Passage<'_>| !hidden.iter().any(|h| h.range.contains(&p.range.start));
    let shown = shown.iter().filter(is_shown).flat_map(|passage| in_passage(passage, false));
    shown.chain(hidden.iter().flat_map(|passage| in_passage(passage, true))).collect()
}

fn first_cue(text: &str) -> Option<usize> {
    Some(CUES.find(&text.to_ascii_lowercase())?.start)
}

fn in_passage<'a>(passage: &Passage<'a>, is_hidden: bool) -> Vec<Snippet<'a>> {
    if first_cue(passage.text).is_none() || sentences::is_specimen(passage) {
        return Vec::new();
    }
    if let Form::Fenced { language } = passage.form {
        let is_shell = language.is_empty() || is_among(language, SHELL_LANGUAGES);
        let block = Snippet { line: passage.line, code: passage.text, is_hidden };
        return is_shell.then_some(block).into_iter().collect();
    }
    let sentences = sentences::split(passage);
    let snippet =
        |s: &Sentence<'_, 'a>| Some(Snippet { line: s.line, code: in_sentence(s)?, is_hidden });
    sentences.iter().filter_map(snippet).collect()
}

/// The code span around the first cue; with no backticks, the sentence from the cue on.
fn in_sentence<'a>(sentence: &Sentence<'_, 'a>) -> Option<&'a str> {
    let text = sentence.text;
    let cue = first_cue(text)?;
    if sentence.disowns(CUES.find(sentence.words())?.start) {
        return None;
    }
    let is_in_span = passages::count(&text[..cue], b'`') % 2 == 1;
    let start = if is_in_span { text[..cue].rfind('`')? + 1 } else { cue };
    let code = text[start..].split(['`', '\n']).next()?;
    // Claude Code runs the form !`…` itself, and it is reviewed as such.
    let runs_itself = text[..start].ends_with("!`");
    (!runs_itself).then(|| code.trim_end_matches("-->").trim_end_matches([' ', '.']))
}
