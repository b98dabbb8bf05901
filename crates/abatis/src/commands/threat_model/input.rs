//! Finds and reads a system file, and the probe results that belong to it.

use std::path::{Path, PathBuf};

use abatis_core::{Error, Result, text};
use abatis_intel::threat_model::{Results, System};
use clap::Args;

use crate::output::note;

const FILE_NAMES: [&str; 2] = ["system.yaml", "system.yml"];
/// The latest run comes before the committed one.
const RESULT_FILES: [&str; 2] = [".abatis/protections.json", "abatis.lock"];
const STANDARD_INPUT: &str = "-";

/// `path` itself, or a folder's system file if it has one.
pub fn system_file(path: &Path) -> Option<PathBuf> {
    if !path.is_dir() {
        return Some(path.to_owned());
    }
    FILE_NAMES.iter().map(|name| path.join(name)).find(|file| file.is_file())
}

/// The system, or every problem with its file.
pub fn parse(path: &Path) -> Result<System, Vec<Error>> {
    let missing =
        || Error::new("no system.yaml is here", "draft one with `abatis threat-model draft`");
    let file = system_file(path).ok_or_else(|| vec![missing().at(path.display())])?;
    let written = match file == Path::new(STANDARD_INPUT) {
        true => text::read_from(std::io::stdin(), &file, text::MEGABYTE),
        false => text::read(&file, text::MEGABYTE),
    };
    let placed = |errors: Vec<Error>| errors.into_iter().map(|e| e.at(file.display())).collect();
    System::parse(&written.map_err(|error| vec![error])?).map_err(placed)
}

pub fn load(path: &Path) -> Result<System> {
    parse(path).map_err(tell_all_but_last)
}

/// Prints the errors, except the one that it returns for `main` to print.
pub fn tell_all_but_last(mut errors: Vec<Error>) -> Error {
    let last = errors.pop().expect("a refusal has a reason");
    errors.iter().for_each(|error| note(format_args!("abatis: {error}")));
    last
}

#[derive(Args)]
pub struct ResultFlags {
    /// Probe results, as in abatis.lock [default: the latest beside the system file]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Use no probe results, so that every control is only claimed
    #[arg(long, conflicts_with = "results")]
    no_results: bool,
}

impl ResultFlags {
    /// `path` is a system file or a project folder.
    pub fn load(&self, path: &Path) -> Result<Option<(PathBuf, Results)>> {
        let is_beside = !self.no_results && path != Path::new(STANDARD_INPUT);
        let folder = if path.is_dir() { Some(path) } else { path.parent() }.filter(|_| is_beside);
        let beside = || {
            RESULT_FILES
                .iter()
                .filter_map(|name| Some(folder?.join(name)))
                .find(|file| file.is_file())
        };
        let Some(file) = self.results.clone().or_else(beside) else { return Ok(None) };
        let results = Results::parse(&text::read(&file, text::MEGABYTE)?)
            .map_err(|e| e.at(file.display()))?;
        Ok(Some((file, results)))
    }
}
