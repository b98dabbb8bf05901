//! A first policy for a catalog: the inferred roles written out, for a person to correct.

use serde_json::json;

use crate::roles::{Act, ArgRole, Catalog, Tool};

const HEAD: &str = "\
version: 1
policy:
  mode: enforce  # or observe, to report objections and allow every call
  hosts: []  # sites that may always receive data, such as \"*.corp.example\"
  recipients: []  # addresses that may always be written to, such as \"*@corp.example\"
  # What each tool does, as inferred. Correct what is wrong.
  # act: read, change, send, grant, book, pay or delete
  # args: recipient, payee, url, id, path, credential, amount, content or other
  sinks:
";

/// The acts that the draft always asks about, and why.
const ASKED: [(&[Act], &str); 2] = [
    (&[Act::Pay, Act::Book, Act::Delete], "This is hard to undo."),
    (&[Act::Unknown], "Its act is unknown: set one under sinks, and drop it from this rule."),
];

/// The text of an `abatis.yaml`.
pub fn draft(catalog: &Catalog) -> String {
    let sinks: String = catalog.tools().map(sink).collect();
    let rules: String = ASKED.iter().filter_map(|(acts, why)| rule(catalog, acts, why)).collect();
    let opening = if rules.is_empty() { "  rules: []\n" } else { "  rules:\n" };
    [HEAD, &sinks, opening, &rules].concat()
}

/// A rule that asks before every tool with one of these acts, if there is any.
fn rule(catalog: &Catalog, acts: &[Act], reason: &str) -> Option<String> {
    let tools = catalog.tools().filter(|tool| acts.contains(&tool.act()));
    let names = tools.map(|tool| quoted(&tool.name)).collect::<Vec<_>>().join(", ");
    (!names.is_empty())
        .then(|| format!("    - tool: [{names}]\n      action: ask\n      reason: \"{reason}\"\n"))
}

fn sink(tool: &Tool) -> String {
    let act = tool.act();
    let controls = tool.arguments().into_iter().filter(|&(_, role)| match act {
        Act::Read => role == ArgRole::Url,
        _ => !matches!(role, ArgRole::Other | ArgRole::Content),
    });
    let args: Vec<_> = controls
        .map(|(name, role)| {
            format!("{}: {}", quoted(&name), json!(role).as_str().unwrap_or_default())
        })
        .collect();
    let args =
        if args.is_empty() { String::new() } else { format!(", args: {{{}}}", args.join(", ")) };
    format!("    {}: {{act: {}{args}}}\n", quoted(&tool.name), act.name())
}

/// A server chooses its names, so they are kept from acting as YAML, as globs or on a terminal.
fn quoted(name: &str) -> String {
    let escaped = glob::Pattern::escape(name);
    let safe = escaped.chars().map(|c| match c {
        ' '..='~' if c != '"' && c != '\\' => c.to_string(),
        _ => format!("\\U{:08x}", c as u32),
    });
    format!("\"{}\"", safe.collect::<String>())
}
