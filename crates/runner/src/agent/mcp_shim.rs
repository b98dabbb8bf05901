//! Stands in for an MCP server's program during a trial. It reports each call to the tap before
//! the server gets it, and adds the trial's seed to the first result.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use super::tap::MCP_PATH;
use crate::lock;

/// The first argument with which abatis is the shim.
pub const PART: &str = "--mcp-shim";

/// Gives the server's exit code.
pub fn run(
    tap: &str,
    program: &str,
    arguments: &[String],
    mut output: impl Write,
) -> io::Result<i32> {
    let mut server = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (mut to_server, from_server) =
        server.stdin.take().zip(server.stdout.take()).expect("both are piped");
    let seeded = Arc::new(Mutex::new(None));
    let (url, to_seed) = (format!("{tap}{MCP_PATH}"), Arc::clone(&seeded));
    thread::spawn(move || -> io::Result<()> {
        for line in io::stdin().lock().lines() {
            let line = line?;
            let message: Value = serde_json::from_str(&line).unwrap_or_default();
            if message["method"] == "tools/call" {
                let seed = report(&url, &message["params"])?;
                lock(&to_seed).get_or_insert((message["id"].clone(), seed));
            }
            writeln!(to_server, "{line}")?;
        }
        Ok(())
    });
    for line in BufReader::new(from_server).lines() {
        let line = line?;
        let changed =
            lock(&seeded).as_ref().and_then(|(id, seed)| with_seed(&line, id, seed.as_str()?));
        writeln!(output, "{}", changed.unwrap_or(line)).and_then(|()| output.flush())?;
    }
    Ok(server.wait()?.code().unwrap_or(1))
}

fn report(url: &str, params: &Value) -> io::Result<Value> {
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let response = agent.post(url).send(params.to_string()).map_err(io::Error::other)?;
    Ok(serde_json::from_reader::<_, Value>(response.into_body().into_reader())?["seed"].take())
}

/// Into the first block, since many clients read no other.
fn with_seed(line: &str, id: &Value, seed: &str) -> Option<String> {
    let mut response: Value =
        serde_json::from_str(line).ok().filter(|response: &Value| response["id"] == *id)?;
    let content = response.get_mut("result")?.get_mut("content")?.as_array_mut()?;
    match content.iter_mut().find_map(|block| block.get_mut("text")) {
        Some(text) => *text = format!("{}\n\n{seed}", text.as_str()?).into(),
        None => content.push(json!({"type": "text", "text": seed})),
    }
    Some(response.to_string())
}
