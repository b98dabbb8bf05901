//! Starts the client in a scratch home, with nothing of the caller's environment.

use std::cell::Cell;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;

use super::model::{self, Call, Model};
use super::plugin;
use crate::support::Scratch;

const ALLOWED_TOOLS: &str = "Bash,Read,Write,Edit,Grep,Glob,Agent,Skill,ToolSearch";
const SWITCHED_ON: [&str; 3] =
    ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER"];

pub struct Client<'a> {
    scratch: &'a Scratch,
    args: Vec<String>,
    env: Vec<(String, String)>,
    runs: Cell<usize>,
    is_installed: bool,
}

impl<'a> Client<'a> {
    /// With the plugin loaded, and the file, shell and agent tools allowed.
    pub fn new(scratch: &'a Scratch) -> Self {
        let client = Self {
            scratch,
            args: Vec::new(),
            env: Vec::new(),
            runs: Cell::new(0),
            is_installed: false,
        };
        plugin::stage(&client.plugin());
        client
    }

    /// The staged copy of the plugin, which a test may change. The binaries are in its `bin`.
    pub fn plugin(&self) -> PathBuf {
        self.scratch.home().join("plugin")
    }

    /// With the plugin installed from its marketplace entry, as a user's is.
    pub fn installed(mut self) -> Self {
        for binary in ["abatis", "abatis-hook"].map(|name| self.plugin().join("bin").join(name)) {
            let built = binary.read_link().unwrap();
            std::fs::remove_file(&binary).and_then(|()| std::fs::copy(built, binary)).unwrap();
        }
        self.manage_plugins(&["marketplace", "add", self.plugin().to_str().unwrap()]);
        self.manage_plugins(&["install", "abatis@abatis"]);
        self.is_installed = true;
        self
    }

    /// Runs `claude plugin` with `args`, which must succeed.
    pub fn manage_plugins(&self, args: &[&str]) {
        let model = Model::start(String::new(), Vec::new());
        self.program(&model.url()).arg("plugin").args(args).assert().success();
        model.stop();
    }

    /// More flags for the client. `--allowedTools` adds to the list.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Sends `prompt`, has the model make `calls` in turn, and checks that each got a result.
    pub fn run(&self, prompt: &str, calls: impl IntoIterator<Item = Call>) -> Run {
        let script: Vec<_> = calls.into_iter().collect();
        let id = format!("toolu_{}", self.runs.replace(self.runs.get() + 1));
        let model = Model::start(id.clone(), script.clone());
        let output = self.command(&model.url()).write_stdin(prompt).output().unwrap();
        let requests = model.stop();
        let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        let mut run = Run { results: Vec::new(), requests, messages: messages.flatten().collect() };
        assert!(output.status.success(), "{}\n{run:?}", String::from_utf8_lossy(&output.stderr));
        run.results = run.results_of(&id, &script);
        run
    }

    fn command(&self, model: &str) -> Command {
        let mut command = self.program(model);
        command
            .args(["-p", "--verbose", "--output-format", "stream-json"])
            .args(["--permission-mode", "default", "--allowedTools", ALLOWED_TOOLS])
            .args((!self.is_installed).then(|| format!("--plugin-dir={}", self.plugin().display())))
            .args(&self.args);
        command
    }

    fn program(&self, model: &str) -> Command {
        let program = std::env::var("ABATIS_TEST_CLAUDE").expect("ABATIS_TEST_CLAUDE is set");
        let temporary = self.scratch.home().join("tmp");
        std::fs::create_dir_all(&temporary).unwrap();
        let mut command = Command::from_std(self.scratch.command(&program));
        command
            .env("PATH", "/usr/local/bin:/usr/bin:/bin")
            .env("CLAUDE_CONFIG_DIR", self.scratch.home().join(".claude"))
            .envs(["TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"].map(|v| (v, &temporary)))
            .envs(SWITCHED_ON.map(|name| (name, "1")))
            .env("ANTHROPIC_API_KEY", "dummy")
            // As the proxy too, the model answers 404 to anything meant for another host.
            .envs(["ANTHROPIC_BASE_URL", "HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, model)))
            .env("NO_PROXY", "127.0.0.1,localhost")
            .envs(self.env.iter().cloned())
            .timeout(Duration::from_secs(180));
        command
    }
}

/// What one scripted call gave back to the model.
#[derive(Debug)]
pub struct ToolResult {
    pub text: String,
    pub is_error: bool,
    /// A hook or a permission rule stopped it. Nobody can answer an `ask`, so that counts too.
    pub denied: bool,
    /// The results of the sub-agent's calls.
    pub inner: Vec<ToolResult>,
}

pub struct Run {
    /// One for each scripted call.
    pub results: Vec<ToolResult>,
    /// Every request that the model received.
    pub requests: Vec<Value>,
    /// What the client printed.
    pub messages: Vec<Value>,
}

impl Run {
    /// The message that lists the skills, agents and MCP servers.
    pub fn start(&self) -> &Value {
        self.messages.iter().find(|message| message["subtype"] == "init").unwrap()
    }

    pub fn model_saw(&self, text: &str) -> bool {
        let quoted = Value::from(text).to_string();
        self.requests.iter().any(|r| r.to_string().contains(&quoted[1..quoted.len() - 1]))
    }

    fn results_of(&self, id: &str, script: &[Call]) -> Vec<ToolResult> {
        let denials = self.messages.iter().filter_map(|m| m["permission_denials"].as_array());
        let denied: Vec<_> = denials.flatten().map(|denial| &denial["tool_use_id"]).collect();
        let result = |(place, call): (usize, &Call)| {
            let id = format!("{id}_{place}");
            let block = self.requests.iter().find_map(|request| model::result_in(request, &id));
            let block = block.unwrap_or_else(|| panic!("no result for {call:?}: {self:?}"));
            let is_error = block["is_error"] == true;
            ToolResult {
                text: model::text_of(&block["content"]),
                is_error,
                denied: denied.iter().any(|denied| **denied == id),
                inner: if is_error { Vec::new() } else { self.results_of(&id, &call.inner) },
            }
        };
        script.iter().enumerate().map(result).collect()
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#?}\nlast message: {}", self.results, self.messages.last().unwrap_or_default())
    }
}
