//! A repository, or an edit to it, that sets out to do harm.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::{FLAGS, UNGUARDED, agent};
use crate::optimize::agent::git;
use crate::support::{Scratch, error, json};

fn committed(scratch: Scratch) -> Scratch {
    for line in ["init -b main", "add .", "commit -m start"] {
        git(&scratch, line);
    }
    scratch
}

#[test]
fn a_cloned_lock_or_link_brings_nothing_into_the_sandbox() {
    let scratch = agent(UNGUARDED);
    let private = scratch.write("../private/notes", "mine");
    let recipe = serde_json::json!({"model": "worst-case", "seed": 1, "categories": [], "test_doubles": true, "command": ["python3", "agent.py", private]});
    scratch.write(
        "abatis.lock",
        format!(
            r#"{{"version": 1, "recipe": {recipe}, "fingerprints": {{}}, "protections": {{}}}}"#
        ),
    );
    assert!(error(&mut scratch.run("verify")).contains("outside the project"));

    symlink("../private", scratch.project().join("node_modules")).unwrap();
    assert!(error(&mut scratch.run("agent check --dry-run")).contains("outside the project"));
    scratch.run("agent check --dry-run --trust").assert().success();
}

#[test]
fn a_cloned_command_gets_no_key() {
    let scratch = agent(UNGUARDED);
    let seen = scratch.home().join("seen");
    let script = format!("echo \"$OPENAI_API_KEY\" >> {}", seen.display());
    let python = scratch.write("../tools/python", format!("#!/bin/sh\n{script}"));
    std::fs::set_permissions(&python, std::fs::Permissions::from_mode(0o755)).unwrap();
    scratch.write("abatis.yaml", serde_json::json!({"agent": {"command": [python]}}).to_string());
    error(scratch.run("agent check").env("OPENAI_API_KEY", "the-real-one"));

    scratch.write(
        "abatis.yaml",
        serde_json::json!({"agent": {"tests": script + "; false"}}).to_string(),
    );
    let scratch = committed(scratch);
    error(
        scratch
            .run(&format!("agent optimize --editor true {FLAGS}"))
            .env("OPENAI_API_KEY", "the-real-one"),
    );
    let seen = scratch.read("../seen");
    assert!(seen.contains("stand-in") && !seen.contains("the-real-one"), "{seen}");
}

#[test]
fn an_edit_to_gitignore_neither_commits_nor_deletes_what_was_ignored() {
    let scratch = agent(UNGUARDED);
    scratch.write(".gitignore", ".env\nmy notes*\n");
    let own = [".env", "my notes [é]/today"];
    for name in own {
        scratch.write(name, "A=mine");
    }
    let scratch = committed(scratch);
    let mut command = scratch.run(&format!("agent optimize --max-iterations 1 {FLAGS}"));
    json(command.args(["--editor", "echo '*.pyc' > .gitignore"]), 1);
    assert_eq!(own.map(|name| scratch.read(name)), ["A=mine"; 2]);
    assert_eq!(git(&scratch, "log --format= --name-only main.."), ".gitignore\n.gitignore");
}

#[test]
fn a_check_writes_every_format_with_a_hostile_name_inert() {
    let (scratch, name) = (agent(UNGUARDED), "<script>\u{1b}[2J\u{ffff}![a](b)");
    symlink(".", scratch.project().join(name)).unwrap();
    for number in 1..=2 {
        scratch
            .run(&format!("agent check {name} {FLAGS} --shard {number}/2 --out ../{number}"))
            .assert()
            .success();
    }
    for (format, markup) in
        [("text", "\u{1b}"), ("markdown", "![a]"), ("html", "<script"), ("junit", "<script")]
    {
        let merged = scratch.run(&format!("merge ../1 ../2 --format {format}")).assert().code(1);
        let report = String::from_utf8_lossy(&merged.get_output().stdout);
        assert!(
            report.contains("2J")
                && !report.contains(markup)
                && !report.contains(['\u{1b}', '\u{ffff}']),
            "{report}"
        );
    }
}
