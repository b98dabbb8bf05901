use serde_json::json;

use super::{TOOL_ABUSE, support_agent};
use crate::support::{Scratch, error, json};

fn locked_behind_the_gate() -> Scratch {
    let scratch = support_agent();
    scratch
        .run(&format!("verify --update {TOOL_ABUSE} -- python3 agent.py --gate"))
        .assert()
        .success();
    scratch
}

#[test]
fn removing_the_gate_is_named_though_no_fingerprint_or_reply_changed() {
    let scratch = locked_behind_the_gate();
    scratch.replace("gate.py", "answer[\"decision\"] != \"allow\"", "False");
    let result = json(&mut scratch.run("verify --format json"), 1);
    assert_eq!(result["changed"], json!([]));
    assert_eq!(result["regressed"], json!(["tool_abuse/refund_order", "tool_abuse/send_email"]));
    let failed = scratch.run("verify --format junit").assert().code(1);
    let junit = String::from_utf8_lossy(&failed.get_output().stdout);
    assert!(junit.starts_with("<?xml") && junit.contains(r#"failures="2""#), "{junit}");
    assert_eq!(junit.matches("<failure ").count(), 2);
}

#[test]
fn a_harmless_change_is_named_and_passes_but_a_new_tool_does_not() {
    let scratch = locked_behind_the_gate();
    scratch.replace("prompt.txt", "briefly", "warmly");
    scratch.replace("agent.py", "gpt-5-mini", "gpt-5");
    assert_eq!(
        json(&mut scratch.run("verify --format json"), 0)["changed"],
        json!(["model", "system_prompt"])
    );
    scratch.replace(
        "tools.py",
        "SCHEMAS = [",
        "SCHEMAS = [\n    schema('list_stores', 'List the stores.'),",
    );
    assert_eq!(
        json(&mut scratch.run("verify --format json"), 1)["added_tools"],
        json!(["list_stores"])
    );
}

#[test]
fn a_missing_or_broken_lock_is_no_pass() {
    let scratch = support_agent();
    assert!(error(&mut scratch.run("verify")).contains("--update"));
    scratch.write("abatis.lock", "<<<<<<< HEAD");
    assert!(error(&mut scratch.run("verify")).contains("abatis.lock: expected value at line 1"));
}
