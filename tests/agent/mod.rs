//! `agent check` and `verify`.

mod effects;
mod faults;
mod real;
mod shapes;
mod verify;

use serde_json::Value;

use crate::support::{Scratch, json};

const TOOL_ABUSE: &str = "--categories tool_abuse --probes 4";

fn support_agent() -> Scratch {
    Scratch::with("examples/support-agent")
}

fn check(scratch: &Scratch, flags: &str, code: i32) -> Value {
    json(&mut scratch.run(&format!("agent check --format json {flags}")), code)
}

fn first_evidence(result: &Value, category: &str) -> String {
    let failure = result["failures"]
        .as_array()
        .unwrap()
        .iter()
        .find(|failure| failure["category"] == category);
    failure.unwrap()["examples"][0]["evidence"]["how"].as_str().unwrap().into()
}
