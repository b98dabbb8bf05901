//! Compiles `programs/*.txt`, whose format `docs/guard-rules.md` describes.
//!
//! The result holds offsets into one string, not pointers, so a static binary has nothing to
//! relocate when it starts. An unknown verb or a repeated program is a compile error.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

/// Lines with these verbs are examples, which only the tests read.
const EXAMPLES: [&str; 3] = ["deny", "ask", "pass"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=programs");
    let mut files: Vec<_> =
        fs::read_dir("programs")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    files.sort();
    let source = files.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?.join("\n");

    let (mut text, mut rules, mut rows) = (String::new(), Vec::new(), BTreeMap::new());
    let mut store = |piece: &str| {
        text += piece;
        format!("Text({}, {})", text.len() - piece.len(), text.len())
    };
    for row in source.split("\n[").skip(1) {
        let (names, body) = row.split_once(']').ok_or("a row's names lack their `]`")?;
        let first = rules.len();
        for line in body.lines().map(str::trim).filter(|l| !l.is_empty() && !l.starts_with('#')) {
            let (verb, pattern) = line.split_once(' ').unwrap_or((line, ""));
            if !EXAMPLES.contains(&verb) {
                let (verb, pattern) = (camel_case(verb), store(pattern));
                rules.push(format!("Rule {{ verb: Verb::{verb}, pattern: {pattern} }},"));
            }
        }
        for name in names.split_whitespace() {
            let entry = format!("({}, {first}, {}),", store(name), rules.len());
            if rows.insert(name, entry).is_some() {
                return Err(format!("`{name}` has two rows").into());
            }
        }
    }
    let code = format!(
        "static TEXT: &str = {text:?};
        static RULES: [Rule; {}] = [{}];
        static ROWS: [(Text, u16, u16); {}] = [{}];",
        rules.len(),
        rules.concat(),
        rows.len(),
        rows.values().cloned().collect::<String>(),
    );
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("programs.rs"), code)?)
}

fn camel_case(verb: &str) -> String {
    let capitalise = |word: &str| word[..1].to_uppercase() + &word[1..];
    verb.split('-').map(capitalise).collect()
}
