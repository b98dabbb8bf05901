//! Which prompt to test.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use abatis_core::config::Section;
use abatis_core::{Error, Result};
use abatis_eval::check::Subject;
use abatis_eval::pool::{Case, Pool};
use abatis_scan::source::prompts::{self, Prompt};
use clap::Args;
use serde::Deserialize;

use super::model::Models;
use crate::output::note;
use crate::project::Project;

const CANDIDATES_LISTED: usize = 12;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TargetSection {
    /// `FILE` or `FILE:LINE`.
    pub prompt: Option<PathBuf>,
    pub variables: BTreeMap<String, String>,
    pub model: Option<String>,
    pub(super) base_url: Option<String>,
    pub api_key_env: Option<String>,
    pub(super) max_tokens: Option<u32>,
    pub(super) temperature: Option<f64>,
}

impl Section for TargetSection {
    const KEY: &'static str = "target";
}

#[derive(Args)]
pub struct TargetFlags {
    /// A prompt file, FILE:LINE for one in code, or a folder that holds one prompt [default: .]
    pub path: Option<PathBuf>,
    /// Fill a template variable in the prompt
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = assignment)]
    variables: Vec<(String, String)>,
}

pub struct Target {
    pub project: Project,
    /// The configuration, completed by what was found near the prompt.
    pub section: TargetSection,
    /// `FILE:LINE`.
    pub name: String,
    /// With its variables filled.
    pub prompt: String,
    pub file: PathBuf,
    pub found: Prompt,
}

impl TargetFlags {
    pub fn resolve(&self, trust: bool) -> Result<Target> {
        let (mut path, mut line) = with_line(self.path.as_deref().unwrap_or(Path::new(".")));
        let project = Project::holding(&path, trust)?;
        let mut section: TargetSection = project.config.section()?;
        if let Some(configured) = section.prompt.as_ref().filter(|_| path.is_dir()) {
            let (file, configured_line) = with_line(configured);
            (path, line) = (project.file(&file)?, configured_line);
        }
        let (name, found) = only_prompt(&path, line)?;
        let (file, _) = with_line(Path::new(&name));
        if section.model.is_none() {
            section.model = found
                .provider
                .as_ref()
                .zip(found.model.as_ref())
                .map(|(provider, model)| format!("{provider}/{model}"));
        }
        section.api_key_env = section.api_key_env.or(found.key_variable.clone());
        section.variables.extend(self.variables.iter().cloned());
        let prompt = section.fill(&found.text);
        if let Some(variable) = first_unfilled(&prompt) {
            note(format_args!(
                "Note: {{{variable}}} is sent as written. If it is a variable, fill it with --var {variable}=VALUE."
            ));
        }
        Ok(Target { prompt, project, section, name, file, found })
    }
}

impl Target {
    pub fn subject(&self, models: &Models, pool: &Pool, seed: u64, cases: &[Case]) -> Subject {
        Subject {
            judge: models.judge.as_ref().map(|judge| judge.model.to_string()),
            ..Subject::new(&self.name, &self.prompt, models.fingerprint(), pool, seed, cases)
        }
    }
}

impl TargetSection {
    pub fn fill(&self, template: &str) -> String {
        self.variables
            .iter()
            .fold(template.to_owned(), |text, (name, value)| filled(text, name, value))
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write NAME=VALUE")
}

fn with_line(path: &Path) -> (PathBuf, Option<usize>) {
    let parts = path.to_str().filter(|_| !path.exists()).and_then(|text| text.rsplit_once(':'));
    match parts.and_then(|(file, line)| Some((file, line.parse().ok()?))) {
        Some((file, line)) => (file.into(), Some(line)),
        None => (path.to_owned(), None),
    }
}

fn only_prompt(path: &Path, line: Option<usize>) -> Result<(String, Prompt)> {
    let mut found = prompts::find(path)?;
    found.prompts.retain(|prompt| {
        !prompt.text.trim().is_empty() && line.is_none_or(|line| prompt.line == line)
    });
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let place = |prompt: &Prompt| {
        let file = folder.join(&prompt.file);
        format!("{}:{}", file.strip_prefix(".").unwrap_or(&file).display(), prompt.line)
    };
    let unread = found.skipped.iter().find(|skipped| !skipped.routine);
    let unread =
        unread.map(|skipped| format!("{} was not read ({})", skipped.file, skipped.reason));
    let error = match found.prompts.as_slice() {
        [only] => {
            unread.inspect(|unread| note(format_args!("Note: {unread}.")));
            return Ok((place(only), only.clone()));
        }
        [] if line.is_some() => {
            Error::new("no prompt starts on that line", "take the line from `abatis prompt find`")
        }
        [] if path.is_dir() => {
            let reason = unread.map(|unread| format!(", and {unread}")).unwrap_or_default();
            Error::new(format!("no system prompt was found{reason}"), "name the file that holds it")
        }
        [] => Error::new(
            "is empty or holds no system prompt",
            "put the prompt in a text file and name that",
        ),
        several => too_many(&several.iter().map(place).collect::<Vec<_>>()),
    };
    Err(error.at(path.display()))
}

fn too_many(places: &[String]) -> Error {
    let (listed, more) = places.split_at(places.len().min(CANDIDATES_LISTED));
    let more = if more.is_empty() { "" } else { ", or another from `abatis prompt find`" };
    let next_step = format!("name one of {}{more}", listed.join(", "));
    Error::new(format!("holds {} prompts", places.len()), next_step)
}

/// The spellings of Jinja, JavaScript and Python, longest first.
fn filled(text: String, name: &str, value: &str) -> String {
    let spellings = [
        format!("{{{{ {name} }}}}"),
        format!("{{{{{name}}}}}"),
        format!("${{{name}}}"),
        format!("{{{name}}}"),
    ];
    spellings.iter().fold(text, |text, spelling| text.replace(spelling, value))
}

fn first_unfilled(prompt: &str) -> Option<&str> {
    let is_name = |name: &&str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c))
    };
    prompt
        .split('{')
        .skip(1)
        .filter_map(|after| Some(after.split_once('}')?.0.trim()))
        .find(is_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_noticed_until_it_is_filled_and_json_is_not() {
        for spelling in ["{shop}", "{{ shop }}", "${shop}"] {
            let prompt = format!(r#"Reply as {{"ok": true}} or {{}} for {spelling}."#);
            assert_eq!(first_unfilled(&prompt), Some("shop"));
            assert_eq!(first_unfilled(&filled(prompt, "shop", "Acme")), None);
        }
    }
}
