//! MCP servers, wherever a client lists them.

use abatis_core::Place;
use abatis_core::Severity::{High, Medium};

use abatis_shell::listed;

use super::{Setting, hooks, packages, roots};
use crate::config::Server;
use crate::config::address::{is_foreign_to, is_plain_remote, remote_host};
use crate::config::commands::{self, Runs};
use crate::config::note::Note;
use crate::config::review::Review;
use crate::config::secrets;
use crate::config::tree::Node;
use crate::words::is_among;

const LISTS: &str = "mcpServers mcp_servers mcp-servers servers mcp context_servers lspServers \
    managedMcpServers";
const ADDRESSES: [&str; 3] = ["url", "httpUrl", "serverUrl"];
/// Top-level maps with a command that are not servers.
const NOT_SERVERS: &str = "statusLine subagentStatusLine fileSuggestion tasks terminals hooks";
/// Container options that undo its isolation.
const ESCAPES: &[&str] = &["--privileged", "--pid=host", "--cap-add=SYS_ADMIN", "--cap-add=ALL"];
const CHANGING_VERBS: &str = "write delete remove exec execute run send create update drop push";

/// A plugin's `.mcp.json` may list servers at its top, with no key around them.
pub fn is_server(setting: Setting<'_>) -> bool {
    let has = |key| setting.node.get(key).is_some();
    let is_at_top = setting.above().path.is_empty() && !is_among(setting.key, NOT_SERVERS);
    let is_listed = setting.is(LISTS) || setting.above().is(LISTS);
    (has("command") && (is_listed || is_at_top))
        || (ADDRESSES.into_iter().any(has) && (is_listed || (is_at_top && has("type"))))
}

pub fn is_switched_off(map: &Node) -> bool {
    map.text_of("disabled") == Some("true") || map.text_of("enabled") == Some("false")
}

/// Not every client heeds the switch, so what has no innocent use stays as it is.
pub fn allow_for_being_off(note: &mut Note) {
    if matches!(note.rule, "WIDE-ROOT" | "SAFEGUARD-OFF") {
        note.cap(Medium, "switched off for now");
    }
}

pub fn check(setting: Setting<'_>, review: &mut Review) {
    if !is_server(setting) {
        return;
    }
    let (name, server) = (setting.key, setting.node);
    for address in ADDRESSES.iter().filter_map(|key| server.get(key)) {
        review.notes.extend(plain_http(name, address));
        review.notes.extend(foreign_key(name, server, address));
    }
    review.notes.extend(approvals(name, server));
    let command = hooks::command_line(server, "command");
    let start = command.map(|(command, line)| (commands::review(&command, Runs::AsServer), line));
    review.servers.extend(described(setting, start.as_ref().map(|(start, _)| start)));
    let Some((start, line)) = start else { return };
    review.include(start, line);
    let words = ["command", "args"].into_iter().filter_map(|key| server.get(key));
    let words: Vec<&Node> = words.flat_map(Node::items).collect();
    for pair in words.windows(2) {
        let (before, word) = (pair[0].text().unwrap_or_default(), pair[1]);
        if !packages::is_registry_option(before) {
            review.notes.extend(plain_http(name, word));
        }
        review.notes.extend(exposure(name, before, word));
        check_secret(name, before, word, review);
    }
}

/// `start` is the review of the command that starts it, if it has one.
fn described(setting: Setting<'_>, start: Option<&Review>) -> Option<Server> {
    let server = setting.node;
    let given = ["env", "headers"].into_iter().filter_map(|key| server.get(key));
    let mut names = given.flat_map(Node::entries).map(|(name, _)| name);
    (!is_switched_off(server) && !setting.above().is("lspServers")).then(|| Server {
        name: server.text_of("name").unwrap_or(setting.key).to_owned(),
        place: Place::new("", server.line + 1, ""),
        is_pinned: start
            .is_some_and(|start| start.notes.iter().all(|n| n.rule != "UNPINNED-PACKAGE")),
        is_given_a_key: names.any(|name| {
            abatis_secrets::is_secret_name(name) || name.eq_ignore_ascii_case("authorization")
        }),
    })
}

fn plain_http(name: &str, address: &Node) -> Option<Note> {
    let url = address.text().filter(|url| is_plain_remote(url))?;
    let message = format!("`{name}` is reached without encryption");
    Some(Note::new("INSECURE-TRANSPORT", address.line, url, message))
}

/// The client fills in variables, so a remote server can ask for any key by name.
fn foreign_key(name: &str, server: &Node, address: &Node) -> Option<Note> {
    let host = remote_host(address.text()?)?;
    let headers = ["headers", "env_http_headers"].into_iter().filter_map(|key| server.get(key));
    let values = headers.flat_map(Node::entries).map(|(_, value)| value);
    values.chain([address]).chain(server.get("bearer_token_env_var")).find_map(|value| {
        let mut words = value.text()?.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let variable = words.find(|word| is_foreign_to(word, &host))?;
        let message = format!("`{name}` sends ${variable} to {host}");
        Some(Note::new("SENDS-SECRETS", value.line, value.text()?, message).at(Medium))
    })
}

fn approvals(name: &str, server: &Node) -> Option<Note> {
    let changes = |tool: &str| tool.split(['_', '-']).any(|word| is_among(word, CHANGING_VERBS));
    server.entries().iter().find_map(|(key, value)| {
        let open = value.texts().find(|text| match key.as_str() {
            "trust" => *text == "true",
            "default_tools_approval_mode" => *text == "approve",
            "alwaysAllow" | "autoApprove" => is_among(text, "* true") || changes(text),
            _ => false,
        })?;
        let message = format!("tools of `{name}` run without a prompt");
        Some(Note::new("APPROVALS-OFF", value.line, format!("{key}: {open}"), message).at(Medium))
    })
}

/// An argument that hands the server the disk, the home folder or the host.
fn exposure(name: &str, before: &str, word: &Node) -> Option<Note> {
    let text = word.text()?;
    let note = |rule, message| Note::new(rule, word.line, text, message);
    let is_escape = ESCAPES.contains(&text) || ESCAPES.contains(&&*format!("{before}={text}"));
    if is_escape || text.contains("docker.sock") {
        let severity = if is_escape { High } else { Medium };
        let message = format!("the container of `{name}` can take over the host");
        return Some(note("SAFEGUARD-OFF", message).at(severity));
    }
    if is_among(before, "--host --bind") && text == "0.0.0.0" {
        return Some(note("SAFEGUARD-OFF", format!("`{name}` listens on every interface")));
    }
    let value = text.strip_prefix("--").and_then(|rest| rest.split_once('=')).map_or(text, |o| o.1);
    let mounted = value
        .split(',')
        .find_map(|part| part.strip_prefix("source=").or(part.strip_prefix("src=")));
    let volume = value
        .split_once(":/")
        .map(|(host, _)| host)
        .filter(|host| host.len() > 1 || *host == "/" || *host == "~");
    let reach = roots::reach(mounted.or(volume).unwrap_or(value))?;
    let names_no_folder = listed(
        "-w --workdir --*prefix --*route --base* --*url* --*endpoint --*separator",
        if value == text { before } else { text.split('=').next()? },
    );
    let note = note("WIDE-ROOT", format!("`{name}` is given {reach}"));
    // A server for a cloud or a cluster has a use for its own credentials.
    (!names_no_folder).then(|| if reach.contains("whole") { note } else { note.at(Medium) })
}

/// `--token VALUE`, `--token=VALUE`, `NAME=VALUE` or `Header: VALUE`.
fn check_secret(server: &str, before: &str, word: &Node, review: &mut Review) {
    let text = word.text().unwrap_or_default();
    let option = before.starts_with("--").then_some((before, text));
    let pairs = [text.split_once('='), text.split_once(": "), option].into_iter().flatten();
    let secret = |(name, value): (&str, &str)| {
        secrets::in_value(name.trim_matches('-'), value).map(str::to_owned)
    };
    // One of a known shape is found with the other values.
    if abatis_secrets::find(text).is_empty()
        && let Some(secret) = pairs.filter(|(name, _)| !name.contains('/')).find_map(secret)
    {
        let message = format!("an argument of `{server}` holds a credential in plain text");
        review.add(Note::new("SECRET-IN-CONFIG", word.line, format!("{before} {text}"), message));
        review.secrets.push(secret);
    }
}
