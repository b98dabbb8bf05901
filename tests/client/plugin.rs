//! A copy of the plugin without the build folder, which the client would take long to copy.

use std::path::Path;

use crate::support::copy_from_repository;

const FOLDERS: &[&str] =
    &[".claude-plugin", "agents", "commands", "hooks", "security_doc", "skills"];
const BINARIES: &[&str] = &[env!("CARGO_BIN_EXE_abatis"), env!("CARGO_BIN_EXE_abatis-hook")];

/// Copies the plugin's files to `plugin`, with links to the built binaries in its `bin`.
pub fn stage(plugin: &Path) {
    for folder in FOLDERS {
        copy_from_repository(folder, &plugin.join(folder));
    }
    std::fs::create_dir_all(plugin.join("bin")).unwrap();
    for binary in BINARIES.iter().map(Path::new) {
        let link = plugin.join("bin").join(binary.file_name().unwrap());
        std::os::unix::fs::symlink(binary, link).unwrap();
    }
}
