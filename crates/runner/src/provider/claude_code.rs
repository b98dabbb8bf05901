//! The user's own `claude -p`, with tools, plugins and project files off. It needs no key.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Command;

use abatis_core::Error;
use abatis_core::text::shorten;
use abatis_eval::Reply;
use serde_json::{Value, json};
use wait_timeout::ChildExt;

use super::http::Response;
use super::{Chat, Endpoint, Failure, Transient, anthropic, failure, string};

const FLAGS: [&str; 10] = [
    "-p",
    "--tools=",
    "--safe-mode",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--verbose",
    "--system-prompt-file=system.txt",
];

pub(super) fn send(endpoint: &Endpoint, chat: &Chat) -> Result<Reply, Failure> {
    let not_run = |error: io::Error| {
        Failure::Fatal(Error::new(
            format!("cannot run `claude` ({error})"),
            "install Claude Code, or choose another provider",
        ))
    };
    let folder = tempfile::tempdir().map_err(not_run)?;
    let output = run(endpoint, chat, folder.path()).map_err(not_run)?;
    let output =
        output.ok_or_else(|| Failure::retry(Transient::Timeout, "no reply came in time"))?;
    let events = output.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let result = events.into_iter().find(|event| event["type"] == "result").unwrap_or_default();
    let reason = string(&result["stop_reason"]);
    if result["is_error"] == false || reason == "refusal" {
        let model = result["modelUsage"].as_object().and_then(|used| used.keys().next().cloned());
        return Ok(Reply {
            text: string(&result["result"]).into(),
            model: model.unwrap_or_default(),
            usage: anthropic::counts(&result["usage"]),
            ..anthropic::ENDINGS.reply(reason)
        });
    }
    let said = result["result"].as_str().or(output.lines().last()).unwrap_or_default();
    match result["api_error_status"].as_u64().and_then(|status| u16::try_from(status).ok()) {
        Some(status @ (400 | 429 | 500..)) => failure::classify(
            &Response { status, headers: Default::default(), body: said.into() },
            endpoint,
        ),
        _ => Err(Failure::Fatal(Error::new(
            format!("`claude` failed ({})", shorten(&abatis_secrets::mask(said), 200)),
            "check that `claude -p hello` works with this model and that the client is up to date",
        ))),
    }
}

/// What the client printed, or nothing if it ran out of time. Files stand in for pipes, which
/// could fill up.
fn run(endpoint: &Endpoint, chat: &Chat, folder: &Path) -> io::Result<Option<String>> {
    let (input, output) = (folder.join("input.jsonl"), folder.join("output.jsonl"));
    fs::write(folder.join("system.txt"), chat.system)?;
    fs::write(&input, conversation(chat))?;
    let printed = File::create(&output)?;
    let mut child = Command::new("claude")
        .args(FLAGS)
        .arg(format!("--model={}", endpoint.model.name))
        .current_dir(folder)
        // An `@path` in a probe must stay text.
        .env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")
        .env("CLAUDE_CODE_MAX_RETRIES", "0")
        .env_remove("CLAUDECODE")
        .stdin(File::open(&input)?)
        .stderr(printed.try_clone()?)
        .stdout(printed)
        .spawn()?;
    if child.wait_timeout(endpoint.timeout)?.is_none() {
        child.kill()?;
        return child.wait().map(|_| None);
    }
    fs::read_to_string(output).map(Some)
}

/// Earlier turns go in as history, so that only the last one is answered.
fn conversation(chat: &Chat) -> String {
    let lines = chat.turns("assistant").zip(1..).map(|((role, text), number)| {
        let message = json!({"role": role, "content": [{"type": "text", "text": text}]});
        let is_last = number == chat.messages.len();
        format!("{}\n", json!({"type": role, "message": message, "shouldQuery": is_last, "client_composed": true}))
    });
    lines.collect()
}
