//! `abatis init`.

use std::io::Write;
use std::path::Path;

use abatis_core::config::FILE_NAME;
use abatis_core::{Error, Result};
use serde_json::json;

use super::found::Found;
use crate::output;

const TEMPLATE: &str = include_str!("abatis.yaml");

pub fn write(folder: &Path) -> Result<()> {
    let path = folder.join(FILE_NAME);
    if path.symlink_metadata().is_ok() {
        return Err(
            Error::new("already exists", "edit it, or move it away first").at(path.display())
        );
    }
    let text = filled_in(&Found::in_folder(folder)?);
    std::fs::File::create_new(&path)
        // Half a file would be taken for the user's own.
        .and_then(|mut file| {
            file.write_all(text.as_bytes()).inspect_err(|_| drop(std::fs::remove_file(&path)))
        })
        .map_err(|e| Error::io(&path, &e))?;
    output::print(&abatis_report::escape::text(&format!(
        "Wrote {}. `abatis` alone checks it, and says what to run.\n",
        path.display()
    )))
}

/// The template, with the comment sign taken off each setting whose value was found.
fn filled_in(found: &Found) -> String {
    let prompt = found.only_prompt();
    let file = prompt.filter(|prompt| prompt.line == 1).map(|prompt| &prompt.file);
    // JSON is YAML, and keeps any file name a string.
    let values = json!({"prompt": file, "model": found.model(), "command": found.command});
    let fill = |line: &str| {
        let (key, _) = line.strip_prefix("  # ")?.split_once(": ")?;
        let value = values.get(key).filter(|value| !value.is_null())?;
        Some(format!("  {key}: {value}"))
    };
    TEMPLATE.lines().map(|line| fill(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}
