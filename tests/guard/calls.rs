//! Decisions on calls, prompts and changes of settings.

use abatis_guard::{Answer, Host, Payload};
use proptest::prelude::*;

use super::*;

#[test]
fn a_command_is_denied_questioned_or_left_alone() {
    let scratch = Scratch::new();
    assert_decides(&scratch, &bash("cat .env"), "deny");
    assert_decides(&scratch, &call("Monitor", json!({"command": "tail -f .env"})), "deny");
    assert_decides(&scratch, &bash("rm -rf /srv/data"), "ask");
    assert_decides(&scratch, &bash("cargo test"), "silent");
    assert_decides(&scratch, &bash(&format!("ls {}", "$(".repeat(30))), "ask");
}

#[test]
fn a_secret_file_is_guarded_under_any_name() {
    let scratch = project_with_secret();
    std::os::unix::fs::symlink(".env", scratch.project().join("notes.txt")).unwrap();
    for path in [".env", "notes.txt", "~/.aws/credentials"] {
        assert_decides(&scratch, &call("Read", json!({"file_path": path})), "deny");
        assert_decides(
            &scratch,
            &call("Grep", json!({"pattern": ".", "path": path, "output_mode": "content"})),
            "deny",
        );
        let prompt =
            event("UserPromptSubmit", json!({"prompt": format!("look at @{path}, please")}));
        hook(&scratch).write_stdin(prompt.to_string()).assert().code(2);
    }
    assert_decides(&scratch, &call("Read", json!({"file_path": ".env.example"})), "silent");
    assert_decides(&scratch, &call("Grep", json!({"pattern": "x"})), "silent");
    assert_decides(
        &scratch,
        &event("UserPromptSubmit", json!({"prompt": "is .env in @README.md?"})),
        "silent",
    );
}

#[test]
fn an_edit_of_the_guards_own_files_is_questioned() {
    let scratch = Scratch::new();
    for path in [
        ".claude/settings.json",
        "abatis.yaml",
        "~/.config/abatis/abatis.yaml",
        "~/.cargo/bin/abatis-hook",
        "~/.local/state/abatis/decisions.jsonl",
    ] {
        assert_decides(&scratch, &call("Write", json!({"file_path": path, "content": ""})), "ask");
    }
    assert_decides(
        &scratch,
        &call("Write", json!({"file_path": "a.json", "content": ""})),
        "silent",
    );
}

#[test]
fn the_agent_cannot_feed_the_hook_an_event() {
    let scratch = Scratch::new();
    assert_decides(&scratch, &bash("cat prompt.json | abatis-hook"), "ask");
    assert_decides(&scratch, &bash("abatis-hook --version; grep -r abatis-hook docs"), "silent");
}

#[test]
fn a_mention_is_found_among_thousands() {
    let scratch = project_with_secret();
    let prompt: String = (0..5000).map(|n| format!("@user{n} ")).collect();
    let payload = event("UserPromptSubmit", json!({"prompt": prompt + "@.env"}));
    hook(&scratch).write_stdin(payload.to_string()).assert().code(2);
}

#[test]
fn hooks_cannot_be_switched_off_in_mid_conversation() {
    let scratch = Scratch::new();
    for (settings, code) in [
        (r#"{"disableAllHooks": true}"#, 2),
        ("\u{feff}{\"disable\\u0041llHooks\": true}", 2),
        (r#"{"disableAllHooks": true,}"#, 2),
        (r#"{"disableAllHooks": false, "model": "x"}"#, 0),
    ] {
        let file = scratch.write(".claude/settings.json", settings);
        let change =
            event("ConfigChange", json!({"source": "project_settings", "file_path": file}));
        hook(&scratch).write_stdin(change.to_string()).assert().code(code);
    }
}

#[test]
fn unreadable_input_is_questioned_with_its_cause() {
    let scratch = Scratch::new();
    let deep = format!(r#"{{"hook_event_name":"PreToolUse","tool_input":{}"#, "[".repeat(100_000));
    let no_command = call("Bash", json!({"command": ["ls"]})).to_string();
    for (input, cause) in [
        ("", "not a JSON object"),
        (r#"["Stop"]"#, "not a JSON object"),
        (r#"{"hook_event_name":"PreTo"#, "EOF"),
        ("{}", "hook_event_name"),
        (&deep, "recursion"),
        (&no_command, "`command`"),
    ] {
        let output = crate::support::json(hook(&scratch).write_stdin(input), 0);
        assert_eq!(output["hookSpecificOutput"]["permissionDecision"], "ask");
        assert!(output.to_string().contains(cause), "{output}");
    }
    assert_decides(&scratch, &event("SomeLaterEvent", json!({})), "silent");
}

#[test]
fn the_reviewer_may_only_read() {
    let scratch = Scratch::new();
    let by_reviewer = |mut payload: Value| {
        payload["agent_type"] = json!("abatis:reviewer");
        payload
    };
    for command in [
        "grep -rn 'MODEL=' src | sort | uniq -c | head -20",
        "cd src && git -C .. log --oneline -5 2>/dev/null",
        "find . -name '*.py' -o -name '*.ts'",
        "sed -n 10,20p app.py",
        "grep -r --include=*.py x ./* src/*.md",
        "grep -E \"^(a|b)$\" app.py 2>&1",
        "abatis audit . --format json",
    ] {
        assert_decides(&scratch, &by_reviewer(bash(command)), "silent");
    }
    for command in [
        "echo x > a",
        "touch a",
        "ls; rm a",
        "cat $(touch a)",
        "sed -i s/a/b/ a",
        "sed -n 'w a' b",
        "sort -ro a b",
        "sort --outp=a b",
        "uniq a b",
        "find . -delete",
        "git commit -m x",
        "git diff --output=a",
        "git -c core.pager=x log",
        "GIT_EXTERNAL_DIFF=x git diff",
        "./ls",
        "sort *",
        "ls 2>&1 | ./'l's",
        "if ./ls; then :; fi",
        "ls \"$(./ls)\"",
        "PATH=. ls",
        "path=. ; ls",
        "python3 -c 'print(1)'",
        "ls | xargs touch",
        "abatis audit --out a",
        "abatis audit --write-baseline a",
        "abatis incidents list --refresh-url=https://a.example/?notes",
        "abatis prompt optimize",
        "sort $(cat flags)",
        "unknown-tool",
        "> a",
    ] {
        assert_decides(&scratch, &by_reviewer(bash(command)), "deny: abatis [REVIEWER-READ-ONLY]");
    }
    assert_decides(&scratch, &by_reviewer(call("Write", json!({"file_path": "a"}))), "deny");
    assert_decides(&scratch, &by_reviewer(call("Agent", json!({"prompt": "write a"}))), "deny");
    assert_decides(&scratch, &by_reviewer(call("Read", json!({"file_path": "a"}))), "silent");
}

/// A payload of any event, with fields of the right and the wrong kind, and then some damage.
fn payloads() -> impl Strategy<Value = Vec<u8>> {
    let text = r#"(@|\.env|\[masked secret\]|sk-|://|\$\(|<task-notification>|cat |curl |> |\PC{0,6}){0,8}"#;
    let names = "command|file_path|path|url|content|old_string|new_string|edits|to|type|stdout";
    let value = prop_oneof![4 => text.prop_map(Value::from), 1 => any::<i64>().prop_map(Value::from), 1 => Just(Value::Null)]
        .prop_recursive(3, 12, 4, move |inner| {
            prop_oneof![
                1 => prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                3 => prop::collection::vec((names, inner), 0..4).prop_map(Value::from_iter),
            ]
        });
    let events =
        "PreToolUse|PostToolUse|PostToolUseFailure|UserPromptSubmit|SessionStart|ConfigChange";
    let tools = "Bash|Monitor|Read|Grep|Write|Edit|WebFetch|mcp__a__send";
    let damage = prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..2);
    (events, tools, text, value.clone(), value, damage).prop_map(|(name, tool, text, input, response, damage)| {
        let fields = json!({"tool_name": tool, "prompt": text, "tool_input": input, "tool_response": response, "error": text});
        let mut bytes = event(&name, fields).to_string().into_bytes();
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_payload_makes_the_hook_panic_or_say_allow(bytes in payloads()) {
        let scratch = Scratch::new();
        let host = Host { home: scratch.home().into(), cwd: scratch.project(), ..Host::default() };
        let answer = Payload::read(&bytes[..]).map_or_else(Answer::unchecked, |p| abatis_guard::answer(&host, p));
        let says_allow = answer.render().is_ok_and(|text| text.contains(r#"Decision":"allow""#));
        prop_assert!(!says_allow);
    }
}
