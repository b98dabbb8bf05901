//! Where ledgers are kept, and for how long.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 60 * 60);
const MOST_BYTES_IN_ALL: u64 = 256 << 20;

fn folder(state: &Path) -> PathBuf {
    state.join("sessions")
}

/// The id comes from outside, so it does not name the file.
pub fn path(state: &Path, session: &str) -> PathBuf {
    folder(state).join(&abatis_core::fingerprint(session)[..32])
}

/// Removes the ledgers that have gone unused for long, and the oldest ones past the total size.
pub fn expire(state: &Path) {
    expire_folder(&folder(state), MOST_BYTES_IN_ALL);
}

/// Removes the files that have gone unused for long, and the oldest ones past `most_bytes`.
pub fn expire_folder(folder: &Path, most_bytes: u64) {
    let age_and_size = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        let age = metadata.modified().ok()?.elapsed().unwrap_or_default();
        Some((age, metadata.len(), entry.path()))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.filter_map(age_and_size).collect();
    files.sort();
    let mut total = 0;
    for (age, size, path) in files {
        total += size;
        if age > KEPT_FOR || total > most_bytes {
            // Another session may be removing it too.
            let _ = fs::remove_file(path);
        }
    }
}
