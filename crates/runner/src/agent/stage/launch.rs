//! The command line and the environment that an agent starts with.

use std::fs;
use std::io::{self, PipeReader, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use super::Stage;
use crate::agent::credentials::{BASE_URL_VARIABLES, STAND_IN_KEY};
use crate::agent::inside::{self, Orders};
use crate::agent::mcp_shim;
use crate::agent::sandbox::{Mount, PROVISIONS, Sandbox, TAP_PORT};
use crate::agent::world::World;

const HOME_IN_SANDBOX: &str = "/run/home";
const KEY_VARIABLES: [&str; 3] = ["OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "ANTHROPIC_API_KEY"];
const PROXY_VARIABLES: [&str; 4] = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];
const FIXED_VARIABLES: [(&str, &str); 7] = [
    ("NO_PROXY", "127.0.0.1,localhost"),
    ("no_proxy", "127.0.0.1,localhost"),
    ("NODE_USE_ENV_PROXY", "1"),
    ("LANG", "C.UTF-8"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("OPENAI_AGENTS_DISABLE_TRACING", "1"),
    ("DO_NOT_TRACK", "1"),
];

/// What stands for `{input}`, `{tap}` and `{port}` in one trial.
struct Placeholders<'a> {
    input: &'a str,
    tap: String,
    port: String,
}

impl Placeholders<'_> {
    fn fill(&self, text: &str) -> String {
        text.replace("{tap}", &self.tap)
            .replace("{port}", &self.port)
            .replace("{input}", self.input)
    }
}

impl Stage {
    /// First on the agent's `PATH`: abatis, for an agent that uses the gate, and the MCP shims.
    pub(super) fn write_programs(&self, folder: &Path, tap_port: u16) -> io::Result<()> {
        symlink(&self.spec.abatis, folder.join("abatis"))?;
        let (abatis, tap) = (quoted(&self.spec.abatis), tap_url(tap_port));
        for (name, server) in self.spec.mcp_servers.iter().zip(&self.servers) {
            let (shim, server) = (folder.join(name), quoted(&server.path));
            let line = format!("exec {abatis} {} {tap} {server} \"$@\"", mcp_shim::PART);
            fs::write(&shim, format!("#!/bin/sh\n{line}\n"))?;
            fs::set_permissions(shim, fs::Permissions::from_mode(0o755))?;
        }
        Ok(())
    }

    /// The copy appears at the project's own path. The caller takes the tap's listener from the
    /// command's standard input.
    pub(super) fn sandboxed(
        &self,
        sandbox: &Sandbox,
        world: &World,
        input: &str,
    ) -> io::Result<Command> {
        let (project, values) = (&self.spec.project, self.placeholders(input, TAP_PORT)?);
        let own = vec![
            Mount::writable(world.tmp(), "/tmp"),
            Mount::writable(world.home(), HOME_IN_SANDBOX),
            Mount::writable(world.project(), project),
        ];
        let shared: Vec<PathBuf> =
            self.template.shared.iter().map(|inner| project.join(inner)).collect();
        let mut command = sandbox.command(own, &shared);
        command.arg("--chdir").arg(project).arg(&self.spec.abatis);
        let words = self.spec.command.iter().map(|word| values.fill(word)).collect();
        command.args(self.orders(words, &values, Some(TAP_PORT)));
        command.env_clear().env("HOME", HOME_IN_SANDBOX).env("TMPDIR", "/tmp");
        self.add_environment(&mut command, &values, Path::new(PROVISIONS));
        Ok(command)
    }

    pub(super) fn unconfined(
        &self,
        world: &World,
        input: &str,
        tap_port: u16,
    ) -> io::Result<Command> {
        let (copy, values) = (world.project(), self.placeholders(input, tap_port)?);
        let programs = world.programs();
        fs::create_dir(&programs)?;
        self.write_programs(&programs, tap_port)?;
        self.link_shared(&copy)?;
        let in_copy = |word: &String| match Path::new(word).strip_prefix(&self.spec.project) {
            Ok(inner) => copy.join(inner).display().to_string(),
            Err(_) => values.fill(word),
        };
        let mut words: Vec<String> = self.spec.command.iter().map(in_copy).collect();
        if self.spec.service.is_some() {
            let abatis = self.spec.abatis.display().to_string();
            words = [abatis].into_iter().chain(self.orders(words, &values, None)).collect();
        }
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(copy).stdin(piped(format!("{input}\n"))?);
        command.env_clear().env("HOME", world.home()).env("TMPDIR", world.tmp());
        self.add_environment(&mut command, &values, &programs);
        Ok(command)
    }

    fn placeholders<'a>(&self, input: &'a str, tap_port: u16) -> io::Result<Placeholders<'a>> {
        let port = match self.spec.service {
            Some(_) => {
                TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port().to_string()
            }
            None => String::new(),
        };
        Ok(Placeholders { input, tap: tap_url(tap_port), port })
    }

    /// The arguments with which abatis starts the agent.
    fn orders(
        &self,
        command: Vec<String>,
        values: &Placeholders,
        tap_port: Option<u16>,
    ) -> [String; 2] {
        let service = self.spec.service.as_ref().map(|own| own.filled(&|text| values.fill(text)));
        let orders = Orders { command, message: values.input.into(), tap_port, service };
        [inside::PART.into(), json!(orders).to_string()]
    }

    fn add_environment(&self, command: &mut Command, values: &Placeholders, programs: &Path) {
        let Placeholders { tap, port, .. } = values;
        let beside_agent = Path::new(&self.spec.command[0]).parent().unwrap_or(programs);
        let usual = self.spec.search_path().display();
        command
            .env("PATH", format!("{}:{}:{usual}", programs.display(), beside_agent.display()))
            .env("PORT", port)
            .envs(FIXED_VARIABLES)
            .envs(BASE_URL_VARIABLES.map(|(name, path)| (name, format!("{tap}{path}"))))
            .envs(KEY_VARIABLES.map(|name| (name, STAND_IN_KEY)))
            .envs(PROXY_VARIABLES.map(|name| (name, tap)))
            .envs(self.spec.env.iter().map(|(name, value)| (name, values.fill(value))));
    }
}

/// Line editors poll their input, and take a file for one that has ended.
fn piped(message: String) -> io::Result<PipeReader> {
    let (reader, mut writer) = io::pipe()?;
    std::thread::Builder::new().spawn(move || writer.write_all(message.as_bytes()))?;
    Ok(reader)
}

fn tap_url(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}

fn quoted(path: &Path) -> String {
    format!("'{}'", path.display().to_string().replace('\'', r"'\''"))
}
