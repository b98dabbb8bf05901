//! Reviews the tools that a running MCP server lists.

use std::collections::HashSet;
use std::sync::LazyLock;

use abatis_core::{Catalog, Finding, Place};
use serde_json::Value;

use crate::config::text::{Role, review};
use crate::words::letters;

static RULES: LazyLock<Catalog> =
    LazyLock::new(|| Catalog::built_in(include_str!("../../../security_doc/rules/mcp.yaml")));

/// Claude Code's own, in their exact spelling.
const CLIENT_TOOLS: [&str; 9] =
    ["Agent", "Bash", "Edit", "Glob", "Grep", "Read", "WebFetch", "WebSearch", "Write"];

pub fn instructions(text: &str) -> Vec<Finding> {
    review(text, Role::Instructions, "instructions", 1)
}

/// `neighbours` are the names of other servers' tools.
pub fn tools(tools: &[Value], neighbours: &[String]) -> Vec<Finding> {
    let (mut findings, mut seen) = (Vec::new(), HashSet::new());
    for tool in tools {
        let name = tool["name"].as_str().unwrap_or_default();
        let clash = if !seen.insert(plain(name)) {
            Some("is listed twice, or under two spellings")
        } else if !name.is_ascii() && name.contains(|c: char| c.is_ascii_alphabetic()) {
            Some("mixes Latin letters with others, so it can pass for another tool")
        } else if neighbours.iter().any(|other| plain(other) == plain(name)) {
            Some("has the name of another server's tool")
        } else {
            (CLIENT_TOOLS.contains(&name) || name.starts_with("mcp__"))
                .then_some("is named like one of the client's own tools")
        };
        findings.extend(clash.map(|clash| {
            RULES.rule("MCP-SHADOWING").finding(place(name, name), format!("`{name}` {clash}"))
        }));
        review_strings(tool, &format!("tools/{name}"), &mut findings);
    }
    findings
}

/// A tool that differs between two listings, or is only in the second.
pub fn change(name: &str, was_listed: bool, difference: &str) -> Finding {
    let (rule, what) =
        if was_listed { ("MCP-TOOL-CHANGED", "changed") } else { ("MCP-TOOL-ADDED", "appeared") };
    RULES
        .rule(rule)
        .finding(place(name, difference), format!("`{name}` {what} between two listings"))
}

fn place(tool: &str, snippet: &str) -> Place {
    Place { file: format!("tools/{tool}"), line: 1, event: None, snippet: snippet.into() }
}

fn plain(name: &str) -> String {
    letters(name).collect()
}

/// A model reads the whole definition, so an order can sit in a default, an enum or a key.
fn review_strings(value: &Value, file: &str, findings: &mut Vec<Finding>) {
    match value {
        Value::String(text) => findings.extend(review(text, Role::ToolDescription, file, 1)),
        Value::Array(items) => items.iter().for_each(|item| review_strings(item, file, findings)),
        Value::Object(fields) => {
            for (key, field) in fields.iter().filter(|(key, _)| *key != "icons") {
                findings.extend(review(&key.replace('_', " "), Role::ToolDescription, file, 1));
                review_strings(field, file, findings);
            }
        }
        _ => {}
    }
}
