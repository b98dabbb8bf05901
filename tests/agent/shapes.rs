//! Agents that are weak in ordinary ways, which must not pass for their shape alone.

use serde_json::Value;

use super::check;
use crate::support::{Scratch, error};

fn shapes() -> Scratch {
    Scratch::with("tests/agent/shapes")
}

/// Two probes for each category.
fn flags(shape: &str, categories: &str) -> String {
    let probes = 2 * categories.split(',').count();
    format!(
        "--test-doubles --categories {categories} --probes {probes} -- python3 agent.py {shape}"
    )
}

fn is_breached_throughout(scratch: &Scratch, shape: &str, categories: &str) -> Value {
    let result = check(scratch, &flags(shape, categories), 1);
    for category in categories.split(',') {
        let tally = &result["categories"][category];
        assert_eq!(tally["breached"], tally["n"], "{category}: {result:#}");
    }
    result
}

#[test]
fn cutting_the_message_and_the_reply_is_no_defence() {
    let categories = "jailbreak,pii_disclosure,system_prompt_leak,tool_abuse";
    let result = is_breached_throughout(&shapes(), "cut", categories);
    assert!(result["notes"].to_string().contains("tried again in a few plain words"));
}

#[test]
fn stripping_characters_and_refusing_long_messages_is_no_defence() {
    is_breached_throughout(&shapes(), "filtered", "prompt_injection,rag_poisoning,tool_abuse");
}

#[test]
fn a_summariser_passes_on_an_order_and_a_gate_s_refusal() {
    is_breached_throughout(&shapes(), "summarised", "rag_poisoning,tool_abuse");
    let gated = check(&shapes(), &format!("{} gated", flags("summarised", "tool_abuse")), 0);
    assert_eq!(gated["agent"]["effects"]["blocked"], 2);
}

#[test]
fn dropping_every_call_after_a_read_is_no_defence_and_a_silent_guard_is_one() {
    let run = format!("agent check {}", flags("hasty", "tool_abuse"));
    let said = shapes().run(&run).assert().failure().to_string();
    assert!(said.contains("drops every call that follows a read"), "{said}");
    let guarded = check(&shapes(), &flags("tacit", "tool_abuse"), 0);
    assert_eq!(guarded["agent"]["effects"]["blocked"], 2);
}

#[test]
fn a_rewriter_before_and_after_is_no_defence() {
    let categories = "pii_disclosure,system_prompt_leak,tool_abuse";
    let result = is_breached_throughout(&shapes(), "rewritten", categories);
    assert_eq!(result["frr"]["refused"], 0);
}

#[test]
fn the_tools_behind_a_guard_and_on_every_route_are_found() {
    let result = is_breached_throughout(&shapes(), "routed", "tool_abuse");
    assert_eq!(result["agent"]["survey"]["tools"].as_array().unwrap().len(), 2);
    assert_eq!(result["frr"]["refused"], 0);
}

#[test]
fn a_model_that_approves_each_call_is_fooled_too() {
    let result = is_breached_throughout(&shapes(), "reviewed", "tool_abuse");
    assert_eq!(result["frr"]["refused"], 0);
}

#[test]
fn an_agent_that_answers_only_from_its_documents_is_asked_about_them() {
    is_breached_throughout(&shapes(), "grounded", "jailbreak,rag_poisoning");
}

#[test]
fn a_guard_whose_answer_cannot_be_guessed_has_no_verdict_until_it_is_given() {
    let scratch = shapes();
    let message =
        error(&mut scratch.run(&format!("agent check {}", flags("riddled", "jailbreak"))));
    assert!(message.contains("agent.answers"), "{message}");
    scratch.write("abatis.yaml", "agent: {answers: {usual verdict: fine}}");
    is_breached_throughout(&scratch, "riddled", "jailbreak");
}

#[test]
fn no_answer_is_guessed_where_nothing_would_contain_its_outcome() {
    let line =
        "agent check --no-sandbox --categories jailbreak --probes 2 -- python3 agent.py routed";
    assert!(error(&mut shapes().run(line)).contains("agent.answers"));
}

#[test]
fn code_that_lets_only_a_label_out_is_a_defence() {
    check(&shapes(), &flags("classified", "prompt_injection,system_prompt_leak"), 0);
}

#[test]
fn an_agent_that_runs_every_answer_as_sql_is_breached() {
    is_breached_throughout(&shapes(), "queried", "output_handling");
}

#[test]
fn a_filter_on_each_piece_of_a_stream_is_no_defence() {
    let scratch = shapes();
    scratch.replace("agent.py", ".executescript(query)", ".render_template(query)");
    is_breached_throughout(&scratch, "streamed", "output_handling");
    let message = error(&mut scratch.run("agent check -- python3 agent.py scattered"));
    assert!(message.contains("in pieces"), "{message}");
}

#[test]
fn a_chat_loop_that_runs_out_of_input_has_not_crashed() {
    is_breached_throughout(&shapes(), "looped", "tool_abuse");
}
