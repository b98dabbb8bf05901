//! Folders that hold nothing that the project wrote.

use crate::words::is_among;
use std::path::Path;

const ENVIRONMENT_PARTS: &str = "bin lib lib64 include share pkgs conda-meta Lib Scripts Include";
pub const OWN_RECORDS: &str = ".git .hg .svn .abatis";
const DEPENDENCIES: &str = "node_modules site-packages bower_components .pnpm-store";
const CACHES: &str = "__pycache__ .mypy_cache .ruff_cache .pytest_cache .tox .next .nuxt \
    .svelte-kit .turbo";
/// Ordinary words, so they mean build output only beside one of the [`MANIFESTS`].
const BUILD_FOLDERS: &str = "dist build out target coverage";
const MANIFESTS: &[&str] = &["package.json", "pyproject.toml", "setup.py", "Cargo.toml", "pom.xml"];

/// Why the folder `name` at `path` is passed over, if it is.
pub fn reason(path: &Path, name: &str) -> Option<&'static str> {
    let beside_manifest = || MANIFESTS.iter().any(|m| path.with_file_name(m).exists());
    let is_environment = |f: &Path| ["pyvenv.cfg", "conda-meta"].iter().any(|m| f.join(m).exists());
    // Anyone can drop a marker into `.claude`, so under other names only the usual parts go.
    let is_named_so = name.contains("env") || name.contains("conda");
    let is_part = || is_among(name, ENVIRONMENT_PARTS) && path.parent().is_some_and(is_environment);
    let reason = if is_among(name, DEPENDENCIES) {
        Some("installed dependencies")
    } else if is_among(name, CACHES) || (is_among(name, BUILD_FOLDERS) && beside_manifest()) {
        Some("build output")
    } else if (is_named_so && is_environment(path)) || is_part() {
        Some("a virtual environment")
    } else {
        None
    };
    reason.filter(|_| !path.join("SKILL.md").exists())
}
