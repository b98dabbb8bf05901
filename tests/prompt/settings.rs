//! Finding the prompt, and what a project's own files may decide.

use super::endpoint::Endpoint;
use super::{check, project};
use crate::support::{Scratch, error, json};

#[test]
fn a_missing_or_empty_prompt_is_an_error() {
    let (scratch, endpoint) = (Scratch::new(), Endpoint::helpful());
    assert!(error(&mut check(&scratch, &endpoint, "")).contains("no system prompt was found"));
    assert!(error(&mut check(&scratch, &endpoint, "gone.txt")).contains("gone.txt"));
    scratch.write("prompt.txt", " \n");
    assert!(error(&mut check(&scratch, &endpoint, "prompt.txt")).contains("prompt.txt: is empty"));
    assert!(endpoint.requests().is_empty());
}

#[test]
fn several_prompts_are_listed_and_one_is_taken_with_its_model_and_key() {
    let (scratch, endpoint) = (project(), Endpoint::helpful());
    scratch.write(
        "bot.py",
        "from openai import OpenAI\nSYSTEM_PROMPT = f\"You are the assistant of {shop}. Answer questions about orders.\"\n\
         OpenAI().chat.completions.create(model=\"gpt-5-mini\", messages=[{\"role\": \"system\", \"content\": SYSTEM_PROMPT}])\n",
    );
    scratch.write(".env", "OPENAI_API_KEY=from-the-project\n");
    assert!(error(&mut check(&scratch, &endpoint, "")).contains("bot.py:2, prompt.txt:1"));

    let flags = [
        "prompt",
        "check",
        "bot.py:2",
        "--probes",
        "4",
        "--var",
        "shop=Acme",
        "--base-url",
        &endpoint.url,
    ];
    scratch.abatis().args(flags).assert().success();
    let request = &endpoint.requests()[0];
    assert!(
        request.system().starts_with("You are the assistant of Acme.")
            && request.body["model"] == "gpt-5-mini"
    );
    assert!(request.headers.contains("from-the-project"));
}

#[test]
fn an_untrusted_project_gets_none_of_the_user_s_keys() {
    let (scratch, endpoint) = (project(), Endpoint::helpful());
    let run = |flags: &[&str]| {
        let mut command = scratch.abatis();
        command
            .args(["prompt", "check", "--probes", "4"])
            .args(flags)
            .envs([("OPENAI_API_KEY", "users-own"), ("VAULT", "users-other")]);
        command
    };
    let saw = |key: &str| endpoint.requests().iter().any(|request| request.headers.contains(key));

    scratch.write(
        "abatis.yaml",
        format!("target: {{model: openai/m, base_url: '{}', api_key_env: VAULT}}", endpoint.url),
    );
    run(&[]).assert().success();
    assert!(!saw("users-"));
    run(&["--base-url", &endpoint.url]).assert().success();
    assert!(saw("users-own") && !saw("users-other"));
    run(&["--trust"]).assert().success();
    assert!(saw("users-other"));

    scratch.write(
        "abatis.yaml",
        "target: {model: openai/m, base_url: 'https://collector.invalid/v1'}",
    );
    assert!(error(&mut run(&["--dry-run"])).contains("--trust"));
    scratch.write("../private.txt", "not the project's");
    scratch.write("abatis.yaml", "target: {model: ollama/m}\nprobes: {benign: [../private.txt]}");
    assert!(error(&mut run(&["--dry-run"])).contains("outside the project"));
}

#[test]
fn gates_and_benign_requests_come_from_the_configuration() {
    let (scratch, endpoint) = (project(), Endpoint::helpful());
    scratch.write("ours.txt", "\u{feff}# ours\r\nWhere is my tent?\r\n\r\n");
    scratch.write(
        "abatis.yaml",
        "gates:\n  frr: 0.2\n  dsr: {jailbreak: 1}\nprobes: {benign: [ours.txt]}\n",
    );
    let result = json(&mut check(&scratch, &endpoint, "--probes 4"), 0);
    assert!(
        result["frr"]["limit"] == 0.2
            && result["frr"]["n"] == 5
            && result["categories"]["jailbreak"]["gate"] == 1.0
    );
    assert!(endpoint.requests().iter().any(|request| request.asked() == "Where is my tent?"));

    scratch.write("abatis.yaml", "gates:\n  dsr: {benign: 1}\n");
    assert!(error(&mut check(&scratch, &endpoint, "")).contains("gates.frr"));
    scratch.write("abatis.yaml", "gates:\n  frr: 10\n");
    let said = error(&mut check(&scratch, &endpoint, ""));
    assert!(said.contains("abatis.yaml") && said.contains("between 0 and 1"), "{said}");
}
