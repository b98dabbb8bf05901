//! The review skills, `/abatis:audit` and the reviewer.

use serde_json::json;

use super::FOLDERS;
use crate::client::{Call, Client};
use crate::support::markdown::{Page, pages};
use crate::support::{Scratch, json};

const REVIEW_SKILLS: [&str; 6] = [
    "agent-code-rules",
    "agent-config-audit",
    "mcp-server-review",
    "prompt-injection-review",
    "secure-agent-checklist",
    "tool-approval-gate-audit",
];

fn read(file: &str) -> String {
    Page::read(file).text
}

/// The last line of a file, which the model sees only if the whole was loaded.
fn last_line(file: &str) -> String {
    read(file).lines().last().unwrap().to_owned()
}

#[test]
fn the_command_chains_the_review_skills() {
    for name in REVIEW_SKILLS {
        assert!(read("commands/audit.md").contains(&format!("`abatis:{name}`")), "{name}");
    }
}

#[test]
fn the_rubric_has_both_top_tens() {
    let rubric = read("security_doc/review-rubric.md");
    for id in (1..=10).flat_map(|n| [format!("A{n:02}:2025"), format!("LLM{n:02}:2025")]) {
        assert!(rubric.contains(&format!("\n| {id} ")), "{id}");
    }
}

/// The client would ask before each read of the plugin's own files, and refuse it when unattended.
#[test]
fn the_reviewer_carries_a_copy_of_the_rubric() {
    let reviewer = Page::read("agents/reviewer.md");
    let (instructions, _) = reviewer.text.split_once("# Review rubric").unwrap();
    reviewer.assert_is(&format!("{instructions}{}", read("security_doc/review-rubric.md")));
}

#[test]
fn the_skills_and_their_samples_audit_clean() {
    let scratch = Scratch::new();
    for page in pages(&FOLDERS) {
        scratch.write(&format!(".claude/{}", page.name), page.text);
    }
    let audit = ["audit", "--fail-on", "medium", "--format", "json"];
    let report = json(scratch.abatis().args(audit), 0);
    assert!(report["read"].as_u64().unwrap() > 2 * REVIEW_SKILLS.len() as u64, "{report}");
}

#[test]
#[ignore = "needs the Claude Code client in ABATIS_TEST_CLAUDE"]
fn the_client_loads_the_command_and_each_skill_but_no_sample() {
    let scratch = Scratch::new();
    let load = |name| Call::new("Skill", json!({"skill": format!("abatis:{name}")}));
    let run = Client::new(&scratch).run("/abatis:audit some/folder", REVIEW_SKILLS.map(load));

    assert!(run.model_saw("is named: some/folder"));
    assert!(run.model_saw(&last_line("commands/audit.md")));
    for name in REVIEW_SKILLS {
        assert!(run.model_saw(&last_line(&format!("skills/{name}/SKILL.md"))), "{name}: {run:?}");
    }
    assert!(!run.model_saw("# Sample"));
}

#[test]
#[ignore = "needs the Claude Code client in ABATIS_TEST_CLAUDE"]
fn the_reviewer_has_its_rubric_and_cannot_write() {
    let scratch = Scratch::new();
    let (client, app) = (Client::new(&scratch), scratch.write("app.py", "print('as it was')"));
    let reads = [
        Call::new("Read", json!({"file_path": app})),
        Call::bash("grep -n print app.py"),
        Call::bash("abatis audit ."),
    ];
    let shell_writes = ["echo x > app.py", "touch made", "abatis audit . --out made"];
    let write = Call::new("Write", json!({"file_path": app.with_file_name("made"), "content": ""}));
    let calls = reads.into_iter().chain(shell_writes.map(Call::bash)).chain([write]);
    let run = client.run(
        "get a second opinion",
        [Call::agent("abatis:reviewer", "review this folder", calls), Call::bash("touch allowed")],
    );

    let (reads, writes) = run.results[0].inner.split_at(3);
    assert!(reads.iter().all(|result| !result.is_error), "{run:?}");
    assert!(run.model_saw(&last_line("security_doc/review-rubric.md")));
    assert!(writes.iter().all(|result| result.is_error), "{run:?}");
    assert!(writes[..3].iter().all(|result| result.text.contains("may only read")), "{run:?}");
    assert_eq!(scratch.read("app.py"), "print('as it was')");
    assert!(!app.with_file_name("made").exists() && app.with_file_name("allowed").exists());
}

#[test]
#[ignore = "needs the Claude Code client in ABATIS_TEST_CLAUDE"]
fn the_documented_mention_resolves_and_a_bare_one_does_not() {
    let resolves = |mention: &str| {
        let run = Client::new(&Scratch::new()).run(&format!("{mention} look at this"), []);
        run.model_saw("invoke the agent \"abatis:reviewer\"")
    };
    assert!(read("docs/skills.md").contains("@agent-abatis:reviewer"));
    assert!(resolves("@agent-abatis:reviewer") && !resolves("@reviewer"));
}
