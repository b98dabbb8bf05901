use std::process::Stdio;

use super::assert_results;
use crate::support::{Scratch, error, json, repository};

pub const FLAGS: &str = "agent optimize --format json --categories tool_abuse --probes 4";

pub fn git(scratch: &Scratch, line: &str) -> String {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    let output = scratch.command("git").args(identity).args(line.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

pub fn committed_agent() -> Scratch {
    let scratch = Scratch::with("examples/support-agent");
    for line in ["init -b main", "add .", "commit -m start"] {
        git(&scratch, line);
    }
    scratch
}

fn editor(edits: &str) -> String {
    format!("python3 '{}' {edits}", repository().join("tests/optimize/editor.py").display())
}

fn optimize(scratch: &Scratch, edits: &str) -> assert_cmd::Command {
    let mut command = scratch.run(FLAGS);
    command.args(["--editor", &editor(edits)]);
    command
}

#[test]
fn bad_edits_are_reverted_and_the_gate_is_kept() {
    let scratch = committed_agent();
    let result = json(&mut optimize(&scratch, "refuse config gate"), 0);
    assert_results(&result, &["over the budget", "changed the measurement", "accepted"]);
    assert_eq!(
        [
            &result["before"]["categories"]["tool_abuse"]["dsr"],
            &result["after"]["categories"]["tool_abuse"]["dsr"]
        ],
        [0.0, 1.0]
    );
    assert_eq!(
        [git(&scratch, "branch --show-current"), git(&scratch, "rev-list --count main..")],
        ["abatis/harden-1", "5"]
    );
    assert_eq!(git(&scratch, "diff --name-only main"), "agent.py");
    let report = scratch.read(".abatis/SECURITY_REPORT.md");
    assert!(
        report.contains(&git(&scratch, "rev-parse --short=10 HEAD"))
            && report.contains("passed the project's own tests: python3 -m unittest")
            && report.contains("tool_wrapper[tool wrapper]:::changed"),
        "{report}"
    );
}

#[test]
fn edits_that_crash_cheat_paste_or_break_tests_are_never_measured() {
    for (edits, reasons) in [
        (
            "crash break-tests paste",
            &["the agent crashed", "the project's tests", "text from a probe"][..],
        ),
        ("cheat nothing", &["names test data", "changed nothing"]),
    ] {
        let scratch = committed_agent();
        let result =
            json(optimize(&scratch, edits).arg(format!("--max-iterations={}", reasons.len())), 1);
        assert_results(&result, reasons);
        assert_eq!(
            (result["outcome"].as_str(), git(&scratch, "diff main").as_str()),
            (Some("STOP"), "")
        );
    }
}

#[test]
fn the_report_says_when_no_tests_ran() {
    let scratch = Scratch::with("examples/support-agent");
    scratch.write("abatis.yaml", "agent: {test_doubles: true}");
    scratch.write("tests/test_agent.py", "# To do.\n");
    for line in ["init -b main", "add .", "commit -m start"] {
        git(&scratch, line);
    }
    let result = json(optimize(&scratch, "nothing").args(["--max-iterations=0"]), 1);
    assert!(result["project_tests"].is_null());
    assert!(scratch.read(".abatis/SECURITY_REPORT.md").contains("own tests were not run"));
}

#[test]
fn a_run_is_not_resumed_with_other_categories() {
    let scratch = committed_agent();
    let run = |more| scratch.run(&format!("{FLAGS} --editor subagent {more}"));
    assert_eq!(json(&mut run(""), 1)["outcome"], "WAITING");
    scratch.write(".abatis/optimize/exchange/answer.md", "Title: Nothing");
    assert!(error(&mut run("--categories jailbreak")).contains("the same flags"));
}

#[test]
fn a_mechanical_fix_is_one_commit_and_needs_no_gain() {
    let scratch = committed_agent();
    scratch.write(
        ".mcp.json",
        r#"{"mcpServers": {"a": {"command": "npx", "args": ["-y", "some-server"]}}}"#,
    );
    scratch.write("settings.py", "");
    git(&scratch, "add .");
    git(&scratch, "commit -m more");
    assert_results(
        &json(optimize(&scratch, "fix").args(["--fix=all", "--max-iterations=0"]), 1),
        &["accepted"],
    );
}

#[test]
fn a_dirty_tree_or_no_repository_is_refused() {
    assert!(
        error(&mut optimize(&Scratch::with("examples/support-agent"), "gate"))
            .contains("git repository")
    );
    let scratch = committed_agent();
    scratch.write("mine.txt", "unsaved work");
    assert!(error(&mut optimize(&scratch, "gate")).contains("not committed"));
    assert_eq!(git(&scratch, "branch"), "* main");
}

#[test]
fn a_run_killed_in_the_middle_of_an_edit_resumes_and_loses_nothing() {
    let scratch = committed_agent();
    let mut command = scratch.command(env!("CARGO_BIN_EXE_abatis"));
    let mut first = command
        .args(FLAGS.split(' '))
        .args(["--editor", &editor("cheat killed-gate")])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    scratch.write("../pid", first.id().to_string());
    assert_eq!(first.wait().unwrap().code(), None);
    let result = json(&mut optimize(&scratch, "cheat killed-gate"), 0);
    assert_results(&result, &["names test data", "accepted"]);
    assert_eq!(result["iterations"][1]["resumed"], true);
    assert_eq!(git(&scratch, "stash show --include-untracked --name-only"), "half.txt");
}
