//! Keeps the user's keys from the agent and from its tests.

use std::ffi::OsStr;
use std::path::Path;

use abatis_secrets::{MASK, env_file, is_secret_name, mask};

pub const STAND_IN_KEY: &str = "abatis-stand-in-key";
/// With the path that each SDK expects after the host.
pub const BASE_URL_VARIABLES: [(&str, &str); 5] = [
    ("OPENAI_BASE_URL", "/v1"),
    ("OPENAI_API_BASE", "/v1"),
    ("AZURE_OPENAI_ENDPOINT", ""),
    ("ANTHROPIC_BASE_URL", ""),
    ("ANTHROPIC_API_URL", ""),
];
const FOLDERS: &[&str] = &[".ssh", ".aws"];
const NAME_ENDINGS: &[&str] = &[
    ".pem",
    ".key",
    ".p12",
    "id_rsa",
    "id_ed25519",
    "credentials.json",
    "token.json",
    ".netrc",
    ".npmrc",
    ".pypirc",
];

pub fn are_kept_in(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    FOLDERS.contains(&&*name) || NAME_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// An env file with stand-ins for its secrets. Model addresses go too, since a loader that
/// overrides would lead the agent past the tap.
pub fn taken_from(env: &str) -> String {
    let is_address = |name: &str| BASE_URL_VARIABLES.iter().any(|(own, _)| *own == name);
    let line = |env_file::Entry { name, value, .. }| {
        let value = if is_secret_name(&name) {
            STAND_IN_KEY.into()
        } else {
            mask(&value).replace(MASK, STAND_IN_KEY)
        };
        if value.contains([' ', '#', '\n']) {
            format!("{name}={}\n", serde_json::json!(value))
        } else {
            format!("{name}={value}\n")
        }
    };
    env_file::parse(env).into_iter().filter(|entry| !is_address(&entry.name)).map(line).collect()
}

/// A variable's value, or a stand-in if it is a secret.
pub fn disarmed<'a>(name: &OsStr, value: &'a OsStr) -> &'a OsStr {
    let text = value.to_string_lossy();
    let is_secret = is_secret_name(&name.to_string_lossy()) || mask(&text) != text;
    if is_secret { OsStr::new(STAND_IN_KEY) } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_env_file_keeps_its_settings_and_loses_its_secrets() {
        let env = "PORT=80\nMAIL_TOKEN=abc\nOPENAI_BASE_URL=https://x.example\n\
            DB=postgres://app:s3cr3tPw9x@db.internal/app\n";
        assert_eq!(
            taken_from(env),
            format!(
                "PORT=80\nMAIL_TOKEN={STAND_IN_KEY}\nDB=postgres://app:{STAND_IN_KEY}@db.internal/app\n"
            )
        );
    }
}
