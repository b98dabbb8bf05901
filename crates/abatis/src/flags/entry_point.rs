//! Guesses the command that starts an agent.

use std::path::Path;

use abatis_core::text;
use serde_json::Value;

const USUAL_NAMES: [&str; 7] =
    ["agent.py", "main.py", "app.py", "agent.mjs", "agent.js", "index.mjs", "index.js"];
const OWN_PYTHONS: [&str; 2] = [".venv/bin/python", "venv/bin/python"];

pub fn usual_command(folder: &Path) -> Option<Vec<String>> {
    let named = USUAL_NAMES.into_iter().find(|name| folder.join(name).is_file());
    let run = |script: &str| Some(vec![interpreter(folder, script)?.into(), script.into()]);
    named.and_then(run).or_else(|| npm_start(folder)).or_else(|| run(&only_script(folder)?))
}

fn interpreter(folder: &Path, script: &str) -> Option<&'static str> {
    match script.rsplit_once('.')?.1 {
        "py" => OWN_PYTHONS.into_iter().find(|own| folder.join(own).exists()).or(Some("python3")),
        "js" | "mjs" | "cjs" => Some("node"),
        _ => None,
    }
}

/// A plain `node FILE` is run directly, since npm takes longer to start than most agents.
fn npm_start(folder: &Path) -> Option<Vec<String>> {
    let package = text::read(&folder.join("package.json"), text::MEGABYTE).ok()?;
    let package: Value = serde_json::from_str(&package).ok()?;
    let words: Vec<&str> = package["scripts"]["start"].as_str()?.split_whitespace().collect();
    let is_plain = matches!(words[..], ["node", _]) && package["scripts"]["prestart"].is_null();
    let words = if is_plain { words } else { vec!["npm", "start", "--silent"] };
    Some(words.into_iter().map(String::from).collect())
}

fn only_script(folder: &Path) -> Option<String> {
    let names =
        folder.read_dir().ok()?.flatten().filter_map(|own| own.file_name().into_string().ok());
    let mut scripts = names.filter(|name| interpreter(folder, name).is_some());
    scripts.next().filter(|_| scripts.next().is_none())
}
