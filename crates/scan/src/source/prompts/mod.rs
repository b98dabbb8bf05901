//! Finds the system prompts of a project, and the model and key variable near each.

mod extend;
mod files;
mod likeness;
mod literals;
mod near;
mod roles;
mod sources;
mod wording;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use abatis_core::{Error, Result};
use rayon::prelude::*;
use serde::Serialize;

pub use self::extend::extended;
use self::literals::{Candidate, Strings};
use self::near::Hints;
use super::project::Project;
use super::tree::{Language, Module};
use crate::paths::is_test;
use crate::walk::{File, Folder, Skipped, with_workers};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Prompt {
    /// Relative to [`Found::root`].
    pub file: String,
    pub line: usize,
    /// Its variable or key, or its file's name without the extension.
    pub name: String,
    /// What the model receives, with each template variable as written.
    pub text: String,
    /// The bytes of the decoded file that give the text: quotes, concatenation and `dedent(…)`
    /// included, so that one new literal of [`Prompt::kind`] can take their place.
    pub span: Range<usize>,
    pub kind: Literal,
    /// Without a provider's prefix.
    pub model: Option<String>,
    pub provider: Option<String>,
    /// The name of the environment variable that holds the API key.
    pub key_variable: Option<String>,
    /// The file that sends it to a model, where that is known; otherwise `file`.
    pub used_in: String,
}

/// How a prompt is written in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Literal {
    /// Bare text: a whole file, after any front matter.
    File,
    Python,
    /// The text holds `{expression}`s, as an f-string does.
    PythonFormat,
    JavaScript,
    /// The text holds `${expression}`s.
    JavaScriptTemplate,
    /// A list with one string for each line.
    Lines,
    Yaml,
    Json,
    Toml,
    Env,
}

#[derive(Clone, Debug, Serialize)]
pub struct Found {
    /// The folder searched, or the one that holds the file searched.
    #[serde(skip)]
    pub root: std::path::PathBuf,
    /// In order of file and line.
    pub prompts: Vec<Prompt>,
    /// How many files were read.
    pub read: usize,
    pub skipped: Vec<Skipped>,
}

/// Searches a folder, or one file. A text file that is named is a prompt whatever it says, unless
/// it is blank; a named file that cannot be read is an error.
pub fn find(path: &Path) -> Result<Found> {
    let mut folder = Folder::open(path)?;
    let named = (!path.is_dir()).then(|| folder.files[0].name.clone());
    if named.is_some() {
        folder.add_neighbours();
    }
    let project = Project::new(&folder);
    let is_named = |file: &File| named.as_ref() == Some(&file.name);
    let wanted = |file: &File| {
        let may_hold = Language::of(file).is_some() || files::may_be_prompt(file);
        is_named(file)
            || (may_hold && !file.linked && !is_test(&file.name) && !is_bookkeeping(file))
    };
    let scan = folder.scan(wanted, |file, text| read(&project, file, text, is_named(file)));
    if let Some(unread) = scan.skipped.iter().find(|skip| named.as_ref() == Some(&skip.file)) {
        let next_step = "name a text, Python, JavaScript, YAML, JSON, TOML or env file";
        return Err(Error::new(&unread.reason, next_step).at(path.display()));
    }
    let read = scan.results.len();
    let (strings, hints): (Vec<_>, Vec<_>) = scan.results.into_iter().unzip();
    let hints: Vec<_> = hints.into_iter().flatten().collect();
    let mut prompts = choose(strings);
    prompts
        .retain(|prompt| named.as_ref().is_none_or(|n| *n == prompt.file || *n == prompt.used_in));
    prompts.par_iter_mut().for_each(|prompt| near::complete(prompt, &hints));
    let skipped =
        if named.is_some() { Vec::new() } else { [folder.skipped.clone(), scan.skipped].concat() };
    Ok(Found { root: folder.root.clone(), prompts, read, skipped })
}

/// The prompts of a file that holds `text`, without their models and keys.
fn in_text(name: &str, text: &str) -> Result<Vec<Prompt>> {
    let folder = Folder::holding(name);
    let read =
        || read(&Project::new(&folder), &folder.files[0], text, true).map(|(strings, _)| strings);
    Ok(choose(vec![with_workers(read)?]))
}

/// A list of dependencies, or abatis's own settings.
fn is_bookkeeping(file: &File) -> bool {
    file.base_name().contains("-lock.") || file.base_name() == abatis_core::config::FILE_NAME
}

fn read<'f>(
    project: &Project,
    file: &'f File,
    text: &str,
    is_named: bool,
) -> Result<(Strings, Option<Hints<'f>>)> {
    let Some(language) = Language::of(file) else {
        let is_prompt =
            if is_named { !text.trim().is_empty() } else { files::is_prompt(file, text) };
        let whole = || Candidate {
            key: (file.name.clone(), 0),
            prompt: files::whole(file, text),
            is_certain: true,
        };
        return Ok((
            Strings { candidates: is_prompt.then(whole).into_iter().collect(), others: Vec::new() },
            None,
        ));
    };
    let strings = match literals::CUE.is_match(text) {
        true => literals::search(project, &Module::read(file, language, text)?),
        false => Strings::default(),
    };
    Ok((strings, Hints::read(file, language, text)))
}

/// One prompt for each string, leaving out the mere look-alikes that are used as something else.
fn choose(files: Vec<Strings>) -> Vec<Prompt> {
    let (candidates, others): (Vec<_>, Vec<_>) =
        files.into_iter().map(|s| (s.candidates, s.others)).unzip();
    let others: HashSet<_> = others.into_iter().flatten().collect();
    let mut candidates: Vec<_> = candidates.into_iter().flatten().collect();
    candidates.retain(|found| found.is_certain || !others.contains(&found.key));
    candidates.sort_by_cached_key(|Candidate { prompt, is_certain, .. }| {
        let extent = (prompt.span.start, Reverse(prompt.span.end));
        (
            prompt.file.clone(),
            extent,
            prompt.model.is_none(),
            prompt.used_in == prompt.file,
            !is_certain,
        )
    });
    candidates.dedup_by(|later, kept| {
        let (later, kept) = (&later.prompt, &kept.prompt);
        later.file == kept.file && (later.span.start < kept.span.end || later.span == kept.span)
    });
    candidates.into_iter().map(|found| found.prompt).collect()
}

#[cfg(test)]
mod tests;
