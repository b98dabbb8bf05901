//! The `.abatis` folder of a project: private to the user and ignored by git, since replies hold
//! prompts.

use std::fs::{self, DirBuilder, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use abatis_core::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

pub struct Store(PathBuf);

impl Store {
    pub fn open(project: &Path) -> Result<Self> {
        let store = Self(project.join(".abatis"));
        private_folder(&store.0)?;
        store.write(".gitignore", "*\n")?;
        Ok(store)
    }

    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        private_folder(&path).map(|()| path)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Nothing if it is missing or cannot be read, for what can be worked out again.
    pub fn recall<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path(name)).ok()?).ok()
    }

    pub fn write(&self, name: &str, content: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        replace_file(&path, content).map(|()| path)
    }

    /// For [`Store::recall`]. It is streamed, since it may hold every trial of a run.
    pub fn keep(&self, name: &str, value: &impl Serialize) -> Result<()> {
        replace_with(&self.path(name), |file| {
            let mut buffered = BufWriter::new(file);
            serde_json::to_writer(&mut buffered, value)?;
            buffered.flush()
        })
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.0.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::io(&path, &error)),
            _ => Ok(()),
        }
    }
}

/// A cloned repository could bring a link here, to have abatis write somewhere else.
pub(crate) fn private_folder(path: &Path) -> Result<()> {
    if path.is_symlink() {
        return Err(Error::new("is a link", "remove it").at(path.display()));
    }
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|e| Error::io(path, &e))
}

/// Writes the whole file or nothing. A new one is readable by the user only.
pub fn replace_file(path: &Path, content: &str) -> Result<()> {
    replace_with(path, |file| file.write_all(content.as_bytes()))
}

fn replace_with(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let replace = || {
        let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        write(file.as_file_mut())?;
        if let Some(earlier) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        file.persist(path).map(drop).map_err(|e| e.error)
    };
    replace().map_err(|e| Error::io(path, &e))
}
