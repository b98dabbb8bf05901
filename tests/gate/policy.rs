use serde_json::json;

use super::{decisions, trace};
use crate::support::{self, Scratch};

fn with_catalog() -> Scratch {
    let scratch = Scratch::new();
    let tool =
        |name, argument: &str| json!({"name": name, "inputSchema": {"properties": {argument: {}}}});
    let odd = "zap\"\n  mode: observe #[*\u{1b}";
    let tools = [
        tool("get_page", "url"),
        tool("send_email", "to"),
        tool("delete_row", "id"),
        tool(odd, "x"),
    ];
    scratch.write("tools.json", json!({"tools": tools}).to_string());
    scratch.write("t.jsonl", trace());
    scratch
}

#[test]
fn a_draft_is_valid_decides_as_no_policy_does_and_overwrites_nothing() {
    let scratch = with_catalog();
    let init = ["gate", "init", "--tools", "tools.json", "--out", "abatis.yaml"];
    scratch.abatis().args(init).assert().success();
    assert!(
        scratch
            .read("abatis.yaml")
            .contains(r#""send_email": {act: send, args: {"to": recipient}}"#)
    );
    let report = support::json(
        scratch.abatis().args(["gate", "validate", "--tools", "tools.json", "--format", "json"]),
        0,
    );
    assert_eq!(
        report,
        json!({"file": "abatis.yaml", "rules": 2, "mode": "enforce", "unmatched": []})
    );
    assert_eq!(
        decisions(scratch.abatis().args(["gate", "replay", "--policy", "abatis.yaml", "t.jsonl"])),
        "allow allow ask"
    );
    assert!(support::error(scratch.abatis().args(init)).contains("the file exists"));
}

#[test]
fn a_misspelt_tool_or_argument_fails_validation() {
    let scratch = with_catalog();
    let rules = "[{tool: send_mail, action: deny}, {tool: send_email, when: {too: {equals: a}}, action: deny}]";
    scratch.write("abatis.yaml", format!("policy: {{rules: {rules}}}"));
    let report = support::json(
        scratch.abatis().args(["gate", "validate", "--tools", "tools.json", "--format", "json"]),
        1,
    );
    assert_eq!(
        report["unmatched"],
        json!(["the tool `send_mail`", "the argument `too` of rule 2"])
    );
}

#[test]
fn validate_says_what_an_untrusted_folder_cannot_loosen() {
    let scratch = with_catalog();
    scratch.write("abatis.yaml", "policy: {mode: observe}");
    let valid = scratch.run("gate validate").assert().success();
    assert!(String::from_utf8_lossy(&valid.get_output().stderr).contains("Ignored: mode: observe"));
}

#[test]
fn a_malformed_policy_stops_every_command() {
    let scratch = with_catalog();
    scratch.write(
        "abatis.yaml",
        "policy:\n  rules:\n    - tool: a\n      action: deny\n      action: allow\n",
    );
    for command in ["validate", "serve", "replay t.jsonl"] {
        let error = support::error(scratch.abatis().arg("gate").args(command.split(' ')));
        assert!(error.contains("abatis.yaml") && error.contains("line 5"), "{error}");
    }
}

#[test]
fn a_projects_policy_loosens_only_in_a_trusted_folder() {
    let scratch = with_catalog();
    scratch.write(
        "abatis.yaml",
        "policy: {recipients: ['*@else.example'], rules: [{tool: get_page, action: deny}]}",
    );
    let replay = || decisions(scratch.abatis().args(["gate", "replay", "t.jsonl"]));
    assert_eq!(replay(), "deny allow ask");
    scratch
        .write("../.config/abatis/abatis.yaml", format!("trusted: [{}]", json!(scratch.project())));
    assert_eq!(replay(), "deny allow allow");
}

#[test]
fn the_documented_policy_is_valid() {
    let page = std::fs::read_to_string(support::repository().join("docs/policy.md")).unwrap();
    let scratch = Scratch::new();
    scratch
        .write("abatis.yaml", page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap());
    assert_eq!(
        support::json(scratch.abatis().args(["gate", "validate", "--format", "json"]), 0)["rules"],
        3
    );
}
