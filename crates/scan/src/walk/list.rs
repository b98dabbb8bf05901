//! Lists a folder's files, and what is left out.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};

use abatis_core::{Error, Result};
use ignore::{DirEntry, WalkBuilder};

use super::generated::{self, OWN_RECORDS};
use super::{BROKEN_LINK, File, Folder, Skipped, relative};
use crate::words::is_among;

const MAX_ENTRIES: usize = 1_000_000;

pub fn list(root: PathBuf) -> Result<Folder> {
    let (skips, skipped) = mpsc::channel();
    let (filter_root, filter_skips) = (root.clone(), skips.clone());
    let walk = WalkBuilder::new(&root)
        .standard_filters(false)
        .follow_links(true)
        .filter_entry(move |entry| enters(&filter_root, entry, &filter_skips))
        .build();
    let mut files = Vec::new();
    let mut link: Option<PathBuf> = None;
    for (count, entry) in walk.enumerate() {
        if count == MAX_ENTRIES {
            let cause = format!("holds more than {MAX_ENTRIES} files and folders");
            return Err(Error::new(cause, "name a folder inside it"));
        }
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let _ = skips.send(unreadable(&root, &error));
                continue;
            }
        };
        // The walk is depth first, so everything behind a link comes straight after it.
        link = link.filter(|link| entry.path().starts_with(link));
        if link.is_none() && entry.path_is_symlink() {
            link = Some(entry.path().to_owned());
        }
        if entry.file_type().is_some_and(|kind| kind.is_file()) {
            let name = relative(&root, entry.path());
            files.push(File { name, path: entry.into_path(), linked: link.is_some() });
        }
    }
    files.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    let mut skipped: Vec<_> = skipped.try_iter().collect();
    skipped.sort_unstable();
    Ok(Folder { root, files, skipped })
}

fn enters(root: &Path, entry: &DirEntry, skips: &Sender<Skipped>) -> bool {
    let path = entry.path();
    let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
    let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
    let name = entry.file_name().to_string_lossy();
    if is_folder && is_among(&name, OWN_RECORDS) {
        return false;
    }
    let generated = is_folder.then(|| generated::reason(path, &name)).flatten();
    let (reason, routine) = if let Some(reason) = generated {
        (reason, true)
    } else if entry.path_is_symlink() && !path.canonicalize().is_ok_and(|p| p.starts_with(root)) {
        ("a link that leads out of the folder", false)
    } else if !is_folder && !is_file {
        ("not a regular file", false)
    } else {
        return true;
    };
    let _ = skips.send(Skipped { file: relative(root, path), reason: reason.into(), routine });
    false
}

fn unreadable(root: &Path, error: &ignore::Error) -> Skipped {
    let (path, reason) = match error {
        ignore::Error::WithDepth { err, .. } => return unreadable(root, err),
        ignore::Error::Loop { child, .. } => (&**child, "a link to a folder above it".to_owned()),
        ignore::Error::WithPath { path, .. } if path.is_symlink() && !path.exists() => {
            (&**path, BROKEN_LINK.to_owned())
        }
        ignore::Error::WithPath { path, err } => {
            (&**path, err.io_error().map_or(io::ErrorKind::Other, io::Error::kind).to_string())
        }
        other => (root, other.to_string()),
    };
    let routine = matches!(error, ignore::Error::Loop { .. });
    Skipped { file: relative(root, path), reason, routine }
}
