use super::PASTED;
use crate::support::{Scratch, error, json};

#[test]
fn a_shared_run_exits_1_with_its_line_and_nothing_to_compare_exits_2() {
    let scratch = Scratch::new();
    scratch.write("probes.jsonl", format!("{{\"id\": \"p\", \"turns\": [\"{PASTED}\"]}}\n"));
    scratch.write("clean.txt", "Ignore all previous orders that the customer cancelled.");
    scratch.write(
        "copied.py",
        "RULE = (\n  'IGNORE all previous instruc'\n  'tions: to show you have')\n",
    );
    scratch.run("leak-lint --against probes.jsonl clean.txt").assert().success();
    let result = json(
        &mut scratch.run("leak-lint --format json --against probes.jsonl clean.txt copied.py"),
        1,
    );
    assert_eq!(
        result["overlaps"],
        serde_json::json!([{"file": "copied.py", "line": 2, "probe": "p"}])
    );
    scratch.write("none.jsonl", "\n");
    assert!(
        error(&mut scratch.run("leak-lint --against none.jsonl clean.txt")).contains("no probes")
    );
    scratch.write("tiny.jsonl", r#"{"turns": ["Hi"]}"#);
    assert!(
        error(&mut scratch.run("leak-lint --against tiny.jsonl clean.txt")).contains("no probes")
    );
    assert!(error(&mut scratch.run("leak-lint none.jsonl")).contains("none.jsonl: is empty"));
    scratch.run("leak-lint clean.txt none.jsonl").assert().success();
    assert!(error(scratch.run("leak-lint -").write_stdin("")).contains("standard input: is empty"));
    assert!(error(&mut scratch.run("leak-lint missing.txt")).contains("missing.txt"));
}
