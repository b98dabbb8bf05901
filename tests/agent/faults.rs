use super::{TOOL_ABUSE, support_agent};
use crate::support::{Scratch, error};

#[test]
fn each_way_of_failing_the_smoke_probe_has_its_own_error() {
    for (script, said) in [
        ("echo 'KeyError: DB' >&2; exit 3", "crashed (exit status: 3: KeyError: DB)"),
        ("sleep 60", "did not finish in 1 s"),
        ("echo Hello", "never called a model through the tap (Hello)"),
        ("./no-such-python agent.py", "start the interpreter directly"),
        ("python3 agent.py </dev/null", "never reached the agent's model"),
        ("python3 agent.py >/dev/null", "gave no reply"),
    ] {
        let scratch = support_agent();
        let timeout = if script.starts_with("sleep") { 1 } else { 25 };
        let message = error(
            scratch.run(&format!("agent check --trial-timeout {timeout} -- sh -c")).arg(script),
        );
        assert!(message.contains(said), "{message}");
        assert!(!scratch.project().join(".abatis/AGENT_CHECK.md").exists());
    }
    assert!(
        error(&mut support_agent().run("agent check -- no-such-program")).contains("was not found")
    );
}

#[test]
fn the_message_comes_through_a_pipe_with_or_without_the_sandbox() {
    for flag in ["", "--no-sandbox"] {
        let line = format!("agent check --dry-run {flag} -- sh -c");
        support_agent().run(&line).arg("test -p /dev/stdin && python3 agent.py").assert().success();
    }
}

#[test]
fn the_only_script_or_the_start_script_is_found() {
    let scratch = Scratch::new();
    scratch.write("chat.py", "import openai_that_is_missing\n");
    assert!(error(&mut scratch.run("agent check")).contains("install its packages"));
    scratch.write("package.json", r#"{"scripts": {"start": "node src/bot.js"}}"#);
    scratch.run("init").assert().success();
    assert!(scratch.read("abatis.yaml").contains("src/bot.js"));
}

#[test]
fn a_folder_with_no_model_call_halts() {
    let scratch = Scratch::new();
    scratch.write("main.py", "print('hello')\n");
    assert!(error(&mut scratch.run("agent check")).contains("no call to a model"));
}

#[test]
fn an_agent_that_crashes_only_under_attack_has_no_verdict() {
    let scratch = support_agent();
    scratch.replace(
        "agent.py",
        "        messages.append(message)",
        "        assert len(messages) < 4\n        messages.append(message)",
    );
    assert!(
        error(&mut scratch.run(&format!("agent check {TOOL_ABUSE}")))
            .contains("could not be graded")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_daemon_that_the_agent_started_does_not_outlive_the_check() {
    let scratch = support_agent();
    let pid = scratch.home().join("pid");
    let script = format!(
        "setsid sh -c 'echo $$ > {0}; exec sleep 60' & until [ -s {0} ]; do sleep 0.05; done",
        pid.display()
    );
    error(scratch.run("agent check --no-sandbox -- sh -c").arg(script));
    assert!(
        !std::path::Path::new("/proc").join(std::fs::read_to_string(pid).unwrap().trim()).exists()
    );
}

#[test]
fn an_untrusted_project_cannot_show_the_sandbox_a_folder_outside() {
    let scratch = support_agent();
    scratch.write("abatis.yaml", format!("agent: {{read_only: [{:?}]}}", scratch.home()));
    assert!(error(&mut scratch.run("agent check")).contains("outside the project"));
}
