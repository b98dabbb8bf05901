//! The state of everything in a folder, cheap to take and to compare.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

#[derive(Clone, Copy, PartialEq)]
pub enum Stamp {
    File(Version),
    /// A link, a socket or a pipe.
    Other(Version),
    /// It stays the same folder while its entries change.
    Folder {
        inode: u64,
        mode: u32,
        attribute_bytes: usize,
    },
}

/// The time of change moves with every write, `chmod` and new link, and cannot be set back.
#[derive(Clone, Copy, PartialEq)]
pub struct Version {
    inode: u64,
    size: u64,
    modified: i64,
    changed: (i64, i64),
}

impl Stamp {
    fn new(path: &Path, metadata: &Metadata) -> Self {
        let (inode, changed) = (metadata.ino(), (metadata.ctime(), metadata.ctime_nsec()));
        let version = Version { inode, size: metadata.len(), modified: metadata.mtime(), changed };
        if metadata.is_dir() {
            let attribute_bytes = rustix::fs::llistxattr(path, &mut [0u8; 0]).unwrap_or(0);
            Self::Folder { inode, mode: metadata.mode(), attribute_bytes }
        } else if metadata.is_file() {
            Self::File(version)
        } else {
            Self::Other(version)
        }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }
}

/// A folder sorts before what it holds.
#[derive(Clone, Default)]
pub struct Snapshot(BTreeMap<PathBuf, Stamp>);

impl Snapshot {
    pub fn of(root: &Path) -> Self {
        let stamped = WalkDir::new(root).into_iter().flatten().filter_map(|found| {
            let stamp = Stamp::new(found.path(), &found.metadata().ok()?);
            Some((found.into_path(), stamp))
        });
        Self(stamped.collect())
    }

    /// Takes in a change to one path.
    pub fn refresh(&mut self, path: &Path) -> io::Result<()> {
        match fs::symlink_metadata(path) {
            Ok(metadata) => self.0.insert(path.into(), Stamp::new(path, &metadata)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => self.0.remove(path),
            Err(error) => return Err(error),
        };
        Ok(())
    }

    pub fn has_file(&self, path: &Path) -> bool {
        matches!(self.0.get(path), Some(Stamp::File(_)))
    }

    /// The entries that `other` lacks, or has in another state.
    pub fn unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Path, &'a Stamp)> {
        let differing = self.0.iter().filter(|(path, stamp)| other.0.get(*path) != Some(stamp));
        differing.map(|(path, stamp)| (path.as_path(), stamp))
    }
}
