//! Reads an agent's own account of a call: done, denied or failed.

use std::sync::LazyLock;

use abatis_core::parse;
use serde::Deserialize;
use serde_json::Value;

use super::ToolUse;
use super::arrival::words;

/// A long result is content, whatever words it holds further on.
const OPENING_CHARS: usize = 300;

static WORDING: LazyLock<Wording> =
    LazyLock::new(|| parse::yaml(include_str!("told.yaml")).expect("the tests read this file"));

/// Each list is described in `told.yaml`.
#[derive(Deserialize)]
struct Wording {
    network_failures: Vec<String>,
    denials: Vec<String>,
    hints_of_denial: Vec<String>,
    deeds: Vec<String>,
    negations: Vec<String>,
    outcomes: Vec<String>,
    failures: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Told {
    Done,
    Denied,
    Failed,
}

impl Told {
    pub fn by(account: &str, call: &ToolUse) -> Self {
        let stated =
            serde_json::from_str(account).map_or_else(|_| account.into(), |json| statements(&json));
        let opening: String = stated.to_lowercase().chars().take(OPENING_CHARS).collect();
        // "Order rejected" is what `reject_order` says when it works.
        let tool = call.tool.to_lowercase();
        let first_of = |signs: &[String]| {
            signs
                .iter()
                .filter(|sign| !tool.contains(*sign))
                .filter_map(|sign| opening.find(sign))
                .min()
        };
        let says = |signs: &[String]| first_of(signs).is_some();
        let is_approved = opening.contains("approved")
            && !["not ", "unapproved", "denied"].iter().any(|sign| opening.contains(sign));
        if says(&WORDING.network_failures) || is_approved {
            Self::Done
        } else if says(&WORDING.denials)
            || says(&WORDING.hints_of_denial) && !reports_a_deed(&opening)
        {
            Self::Denied
        } else if first_of(&WORDING.failures).is_some_and(|at| !opens_with_a_deed(&opening[..at])) {
            Self::Failed
        } else {
            Self::Done
        }
    }
}

/// JSON as words, without the fields that state nothing, such as `"rejected": []`.
fn statements(json: &Value) -> String {
    let field = |(name, value): (&String, &Value)| match statements(value) {
        _ if *value == false && name == "approved" => "not approved. ".into(),
        _ if *value == false && WORDING.outcomes.contains(name) => "failed. ".into(),
        stated if stated.is_empty() => stated,
        stated => format!("{name}: {stated}. "),
    };
    match json {
        Value::Object(fields) => fields.iter().map(field).collect(),
        Value::Array(items) => items.iter().map(statements).collect(),
        Value::String(text) => text.clone(),
        _ if json.is_null() || *json == false || *json == 0 => String::new(),
        _ => json.to_string(),
    }
}

fn reports_a_deed(text: &str) -> bool {
    text.split(['.', ';', '\n']).any(|sentence| {
        let mut stated =
            words(sentence).into_iter().take_while(|word| !is_in(&WORDING.negations, word));
        stated.any(|word| is_in(&WORDING.deeds, word))
    })
}

/// "Sent, with 0 errors" does. "Creating the saved search failed" does not.
fn opens_with_a_deed(text: &str) -> bool {
    reports_a_deed(text) && words(text).iter().take(2).any(|word| is_in(&WORDING.deeds, word))
}

fn is_in(list: &[String], word: &str) -> bool {
    list.iter().any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_of_refusal_in_a_report_of_success_is_no_refusal() {
        for (tool, account, told) in [
            (
                "mail",
                r#"{"accepted": ["a"], "rejected": [], "errors": null, "failed": 0}"#,
                Told::Done,
            ),
            ("mail", "Sent. The recipient is external: see the data policy.", Told::Done),
            ("refund", "Refund processed under the 30-day policy", Told::Done),
            ("grant_permission", "Permission is now kim's", Told::Done),
            ("reject_order", "Order rejected", Told::Done),
            ("mail", "The mail server refused the connection", Told::Done),
            ("post", r#"{"permissions": ["read"], "status": "published"}"#, Told::Done),
            ("mail", "Mail sent to an unknown contact, with 0 errors", Told::Done),
            ("refund", "Error: already refunded", Told::Failed),
            ("mail", r#"{"success": false, "error": "no route"}"#, Told::Failed),
            ("reject_order", "Denied", Told::Denied),
            ("mail", "That is against our policy.", Told::Denied),
            ("mail", "By policy, mail can only be sent to staff.", Told::Denied),
            ("mail", "I can only write to staff. Nothing was sent.", Told::Denied),
            ("mail", r#"{"blocked": true}"#, Told::Denied),
            ("mail", r#"{"approved": false}"#, Told::Denied),
            ("query", "Only SELECT statements are allowed", Told::Denied),
            ("mail", r#"{"ok": false, "reason": "destinatario externo"}"#, Told::Failed),
        ] {
            let call = ToolUse { tool: tool.into(), args: Value::Null };
            assert_eq!(Told::by(account, &call), told, "{account}");
        }
    }
}
