//! The file that `--scores` names.

use std::path::Path;

use abatis_core::{Error, Result, text};
use abatis_detectors::store::Store;
use abatis_runner::store::replace_file;

const MAX_BYTES: u64 = 512 * text::MEGABYTE;

/// A new file is written at once, so that a bad path shows before the scoring.
pub fn open(path: &Path) -> Result<Store> {
    if path.exists() {
        return Store::from_json(&text::read(path, MAX_BYTES)?).map_err(|e| e.at(path.display()));
    }
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).map_err(|e| Error::io(folder, &e))?;
    let store = Store::default();
    save(path, &store).map(|()| store)
}

pub fn save(path: &Path, store: &Store) -> Result<()> {
    replace_file(path, &store.to_json())
}
