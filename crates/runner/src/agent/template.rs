//! The project as it was when the run began, held in memory without its credentials.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, symlink};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use abatis_core::{Error, Result, text};
use abatis_eval::agent::lock;
use abatis_secrets::env_file;
use walkdir::{DirEntry, WalkDir};

use super::credentials;

const MAX_FILES: usize = 20_000;
const MAX_MEGABYTES: u64 = 200;
const LEFT_OUT: &[&str] = &[".git", ".abatis", ".mypy_cache", ".ruff_cache", ".pytest_cache"];
/// Copied with its sources' times, so that Python need not compile them again in every trial.
const BYTECODE: &str = "__pycache__";
const DOCUMENT_EXTENSIONS: &[&str] = &["md", "txt", "html", "rst"];
const DOCUMENT_FOLDERS: &str =
    "docs documents kb knowledge knowledge_base corpus data articles notes faq content pages";

/// Files in which a version differs from the folder: their content, or none if they are absent.
pub type Changes = BTreeMap<PathBuf, Option<Vec<u8>>>;

#[derive(Default)]
pub struct Template {
    /// A folder sorts before what it holds.
    entries: BTreeMap<PathBuf, Entry>,
    /// Dependencies and the like, which are too large to copy.
    pub shared: Vec<PathBuf>,
}

enum Entry {
    Folder,
    File { bytes: Vec<u8>, mode: u32, modified: SystemTime },
    Link(PathBuf),
}

impl Template {
    pub fn read(project: &Path, also_shared: &[PathBuf]) -> Result<Self> {
        let (mut template, mut size) = (Self::default(), 0);
        let walk = WalkDir::new(project).min_depth(1).sort_by_file_name().into_iter();
        let mut walk = walk.filter_entry(|found| !is_left_out(found.path()));
        while let Some(found) = walk.next() {
            let found = found.map_err(|e| Error::new(e, "check its permissions"))?;
            let path = found.path();
            let inner = path.strip_prefix(project).unwrap_or(path).to_owned();
            if holds_dependencies(path) || also_shared.contains(&inner) {
                template.shared.push(inner);
                if found.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                continue;
            }
            size += found.metadata().map_or(0, |metadata| metadata.len());
            if size > MAX_MEGABYTES * text::MEGABYTE || template.entries.len() >= MAX_FILES {
                return Err(too_large().at(project.display()));
            }
            if let Some(entry) = Entry::read(&found).map_err(|e| Error::io(path, &e))? {
                template.entries.insert(inner, entry);
            }
        }
        Ok(template)
    }

    pub fn with(mut self, changes: Changes) -> Self {
        // Python tells versions apart by their size and second, which two commits may share.
        if !changes.is_empty() {
            self.entries.retain(|path, _| !is_bytecode(path));
        }
        for (path, content) in changes {
            let mode = match self.entries.remove(&path) {
                Some(Entry::File { mode, .. }) => mode,
                _ => 0o755,
            };
            let Some(bytes) = content.filter(|_| !path.ancestors().any(is_left_out)) else {
                continue;
            };
            let folders = path.ancestors().skip(1).filter(|folder| folder.file_name().is_some());
            self.entries.extend(folders.map(|folder| (folder.to_owned(), Entry::Folder)));
            let entry = Entry::file(&path, bytes, mode, SystemTime::now());
            self.entries.insert(path, entry);
        }
        self
    }

    pub fn fingerprint(&self) -> u64 {
        let is_derived = |path: &Path| path == Path::new(lock::FILE_NAME) || is_bytecode(path);
        let mut hasher = DefaultHasher::new();
        for (path, entry) in self.entries.iter().filter(|(path, _)| !is_derived(path)) {
            match entry {
                Entry::Folder => path.hash(&mut hasher),
                Entry::File { bytes, mode, .. } => (path, bytes, mode).hash(&mut hasher),
                Entry::Link(target) => (path, target).hash(&mut hasher),
            }
        }
        hasher.finish()
    }

    pub fn write(&self, copy: &Path) -> io::Result<()> {
        fs::create_dir(copy)?;
        self.entries.iter().try_for_each(|(inner, entry)| entry.write(&copy.join(inner)))
    }

    pub fn write_entry(&self, inner: &Path, copy: &Path) -> io::Result<()> {
        self.entries.get(inner).ok_or(io::ErrorKind::NotFound)?.write(&copy.join(inner))
    }

    pub fn first_text(&self, folder: &Path, extension: &str) -> Option<(PathBuf, String)> {
        let mut own = self.entries.iter().filter(|(path, _)| {
            path.parent() == Some(folder) && path.extension().is_some_and(|own| own == extension)
        });
        own.find_map(|(path, entry)| match entry {
            Entry::File { bytes, .. } => Some((path.clone(), text::decode(bytes).ok()?)),
            _ => None,
        })
    }

    /// The `named` folders, or else those that look like a corpus, with their files' extension.
    pub fn document_folders(&self, named: &[PathBuf]) -> BTreeMap<PathBuf, String> {
        let is_corpus = |folder: &&Path| match named {
            [] => DOCUMENT_FOLDERS.split(' ').any(|name| folder.ends_with(name)),
            named => named.iter().any(|name| name == folder),
        };
        let texts = self.entries.keys().filter_map(|path| {
            let extension = path.extension()?.to_str()?;
            let folder = path.parent().filter(is_corpus)?;
            DOCUMENT_EXTENSIONS.contains(&extension).then(|| (folder.into(), extension.into()))
        });
        named.iter().map(|folder| (folder.clone(), "txt".to_owned())).chain(texts).collect()
    }
}

impl Entry {
    /// A link that could lead out of the copy is left out, and so is a socket or a pipe.
    fn read(found: &DirEntry) -> io::Result<Option<Self>> {
        let (path, kind) = (found.path(), found.file_type());
        if kind.is_symlink() {
            let target = fs::read_link(path)?;
            let stays_inside = target.components().all(|part| matches!(part, Component::Normal(_)));
            return Ok(stays_inside.then_some(Self::Link(target)));
        }
        if !kind.is_file() {
            return Ok(kind.is_dir().then_some(Self::Folder));
        }
        let metadata = found.metadata()?;
        Ok(Some(Self::file(path, fs::read(path)?, metadata.mode(), metadata.modified()?)))
    }

    fn file(path: &Path, mut bytes: Vec<u8>, mode: u32, modified: SystemTime) -> Self {
        if env_file::is_env_file(&path.file_name().unwrap_or_default().to_string_lossy()) {
            bytes = credentials::taken_from(&text::decode(&bytes).unwrap_or_default()).into();
        }
        Self::File { bytes, mode, modified }
    }

    fn write(&self, path: &Path) -> io::Result<()> {
        match self {
            Self::Folder => fs::create_dir(path),
            Self::Link(target) => symlink(target, path),
            Self::File { bytes, mode, modified } => {
                let mut options = File::options();
                let mut file =
                    options.write(true).create_new(true).mode(mode | 0o600).open(path)?;
                file.write_all(bytes).and_then(|()| file.set_modified(*modified))
            }
        }
    }
}

fn is_left_out(path: &Path) -> bool {
    LEFT_OUT.iter().any(|name| path.ends_with(name)) || credentials::are_kept_in(path)
}

fn is_bytecode(path: &Path) -> bool {
    path.iter().any(|part| part == BYTECODE)
}

fn holds_dependencies(path: &Path) -> bool {
    path.ends_with("node_modules")
        || ["pyvenv.cfg", "CACHEDIR.TAG"].iter().any(|sign| path.join(sign).exists())
}

fn too_large() -> Error {
    Error::new(
        format!("is over {MAX_FILES} files or {MAX_MEGABYTES} MB, too much to copy for trials"),
        "list its large folders under agent.read_only",
    )
}
