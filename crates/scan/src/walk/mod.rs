//! The one folder walker that every scan shares.
//!
//! No ignore file is honoured: the folder under review wrote it, and what it hides (`.env`,
//! `.claude/settings.local.json`) is what a review most needs to see.

mod generated;
mod list;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use self::generated::OWN_RECORDS;
use crate::words::is_among;
use abatis_core::{Error, Result, text};
use rayon::iter::Either;
use rayon::prelude::*;
use serde::Serialize;

pub const MAX_FILE_BYTES: u64 = 2 * text::MEGABYTE;
pub const BROKEN_LINK: &str = "a link that leads nowhere";
/// Syntax trees are read recursively, to a depth that each reader bounds.
const STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Debug)]
pub struct File {
    pub path: PathBuf,
    /// Relative to the folder under review, with `/` between its parts.
    pub name: String,
    /// Reached through a link, so the same bytes have another name in the folder.
    pub linked: bool,
}

/// A file or folder that was not read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
    /// Passed over on purpose (dependencies, build output), as against a gap in the review.
    pub routine: bool,
}

impl Skipped {
    /// A gap in the review.
    pub fn gap(file: &str, reason: impl Into<String>) -> Self {
        Self { file: file.to_owned(), reason: reason.into(), routine: false }
    }
}

impl From<&Skipped> for abatis_core::Skipped {
    fn from(skipped: &Skipped) -> Self {
        Self::new(&skipped.file, &skipped.reason)
    }
}

/// Every regular file under a folder, in order of name.
#[derive(Debug, Default)]
pub struct Folder {
    /// Absolute, with links resolved.
    pub root: PathBuf,
    pub files: Vec<File>,
    pub skipped: Vec<Skipped>,
}

/// What [`Folder::scan`] made of the files that it read.
#[derive(Debug)]
pub struct Scan<T> {
    /// One for each file read, in order of name.
    pub results: Vec<T>,
    /// The files that could not be read or understood; [`Folder::skipped`] holds the rest.
    pub skipped: Vec<Skipped>,
}

impl File {
    /// For a text that is at hand, and need not be on the disk.
    pub fn named(name: &str) -> Self {
        Self { path: PathBuf::new(), name: name.to_owned(), linked: false }
    }

    /// The last part of the name.
    pub fn base_name(&self) -> &str {
        abatis_shell::file_name(&self.name)
    }

    /// In lower case and without the dot; empty if there is none.
    pub fn extension(&self) -> String {
        self.base_name().rsplit_once('.').map(|(_, end)| end.to_lowercase()).unwrap_or_default()
    }

    pub fn read(&self) -> Result<String, Skipped> {
        self.read_up_to(MAX_FILE_BYTES)
    }

    pub fn read_up_to(&self, limit: u64) -> Result<String, Skipped> {
        text::read(&self.path, limit).map_err(|e| {
            let place = format!("{}: ", self.path.display());
            Skipped::gap(&self.name, e.cause().trim_start_matches(&place))
        })
    }
}

impl Folder {
    /// Lists a folder. A single file gives its parent folder with that file alone.
    pub fn open(path: &Path) -> Result<Self> {
        let real = path.canonicalize().map_err(|e| Error::io(path, &e))?;
        if real.is_dir() {
            real.read_dir().map_err(|e| Error::io(path, &e))?;
            return list::list(real).map_err(|e| e.at(path.display()));
        }
        let root = real.parent().unwrap_or(&real).to_owned();
        let file = File { name: relative(&root, &real), path: real, linked: false };
        Ok(Self { root, files: vec![file], skipped: Vec::new() })
    }

    /// A folder that holds one file, whose text is at hand.
    pub fn holding(name: &str) -> Self {
        Self { files: vec![File::named(name)], ..Self::default() }
    }

    /// Adds the regular files that lie directly in the root, beside a single file that was named.
    pub fn add_neighbours(&mut self) {
        for entry in self.root.read_dir().into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_file()) {
                let path = entry.path();
                self.files.push(File { name: relative(&self.root, &path), path, linked: false });
            }
        }
        self.files.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        self.files.dedup_by(|a, b| a.name == b.name);
    }

    /// The file with this relative name.
    pub fn file(&self, name: &str) -> Option<&File> {
        self.files.binary_search_by(|f| f.name.as_str().cmp(name)).ok().map(|i| &self.files[i])
    }

    /// A regular file with this name inside a folder that the walk passes over on purpose.
    pub fn passed_over(&self, name: &str) -> Option<File> {
        let is_inside = |skip: &Skipped| skip.routine && Path::new(name).starts_with(&skip.file);
        let is_record = name.split('/').any(|part| is_among(part, OWN_RECORDS));
        let path =
            (is_record || self.skipped.iter().any(is_inside)).then(|| self.root.join(name))?;
        let path = path.canonicalize().ok().filter(|p| p.starts_with(&self.root) && p.is_file())?;
        Some(File { path, name: name.to_owned(), linked: false })
    }

    /// Reads each `wanted` file and hands its text to `visit`, on every core. Only one text a core
    /// is held at a time. A file that `visit` refuses is reported as skipped, with the cause.
    pub fn scan<'f, T: Send>(
        &'f self,
        wanted: impl Fn(&File) -> bool + Sync,
        visit: impl Fn(&'f File, &str) -> Result<T> + Sync,
    ) -> Scan<T> {
        let read = |file: &'f File| {
            visit(file, &file.read()?).map_err(|e| Skipped::gap(&file.name, e.cause()))
        };
        let (results, skipped) = with_workers(|| {
            self.files.par_iter().filter(|file| wanted(file)).partition_map(|file| {
                match read(file) {
                    Ok(result) => Either::Left(result),
                    Err(skipped) => Either::Right(skipped),
                }
            })
        });
        Scan { results, skipped }
    }
}

/// Runs `job`, and its parallel iterators, on threads with room for deep syntax trees.
pub(crate) fn with_workers<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
        Ok(pool) => pool.install(job),
        Err(_) => job(),
    }
}

fn relative(root: &Path, path: &Path) -> String {
    let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    name.replace(std::path::MAIN_SEPARATOR, "/")
}

/// A scratch folder that holds `files`, as (name, text).
#[cfg(test)]
pub(crate) fn scratch(files: &[(&str, &str)]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    root
}
