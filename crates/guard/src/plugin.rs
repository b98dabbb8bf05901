//! The plugin's files, and the settings that switch it off.

use std::path::Path;

use abatis_core::{Error, Result, text};
use serde_json::Value;

use crate::VERSION;

pub fn read_json(path: &Path) -> Result<Value> {
    serde_json::from_str(&text::read(path, 8 * text::MEGABYTE)?)
        .map_err(|e| Error::new(e, "correct the JSON").at(path.display()))
}

/// Fails unless the plugin in `folder` has the version of this binary.
pub fn check_version(folder: &Path) -> Result<()> {
    let manifest = read_json(&folder.join(".claude-plugin/plugin.json"))?;
    match manifest["version"].as_str().unwrap_or("unknown") {
        VERSION => Ok(()),
        other => Err(Error::new(
            format_args!("the plugin is version {other}, but the binaries are version {VERSION}"),
            "run /abatis:setup to install the binaries that belong to it",
        )),
    }
}

/// Whether the Claude Code settings in `file` switch every hook off.
pub fn disables_hooks(file: &Path) -> Result<bool> {
    if !file.exists() {
        return Ok(false);
    }
    let text = text::read_regular(file, 8 * text::MEGABYTE)?;
    Ok(match serde_json::from_str::<Value>(&text) {
        Ok(settings) => !matches!(settings["disableAllHooks"], Value::Null | Value::Bool(false)),
        // The client may forgive what this parser does not.
        Err(_) => text.contains("disableAllHooks"),
    })
}
