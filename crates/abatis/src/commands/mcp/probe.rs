//! `abatis mcp probe`.

use std::path::PathBuf;
use std::time::Duration;

use abatis_core::{Error, Result};
use abatis_mcp::pins::{Definitions, definition, difference};
use abatis_mcp::probe;
use abatis_mcp::upstream::Server;
use abatis_report::findings::Report;
use abatis_scan::live;
use clap::value_parser;

use super::server::ServerFlags;
use super::server_log::ServerLog;
use crate::commands::audit::flags::FindingFlags;
use crate::commands::gate::setup::read_catalog;
use crate::output::Status;

/// What the official SDKs pass to a server, and so no key.
const INHERITED: [&str; 8] = ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "LANG", "TMPDIR"];

/// Start a server, list its tools twice, and report poisoning, shadowing and change
#[derive(clap::Args)]
#[command(
    after_help = "The server really runs, with your rights. No tool is called.\n\nExample:\n  abatis mcp probe -- python3 server.py"
)]
pub struct Args {
    /// Pass a variable to the server, which otherwise gets little more than PATH and HOME
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
    /// Another server's tools, as `mcp probe --format json` wrote them, to check for clashing names
    #[arg(long, value_name = "CATALOG.json")]
    beside: Vec<PathBuf>,
    /// Milliseconds between the two listings
    #[arg(long, value_name = "MS", default_value_t = 500)]
    pause: u64,
    /// Seconds to wait for each answer
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = value_parser!(u64).range(1..=3600))]
    timeout: u64,
    #[command(flatten)]
    findings: FindingFlags,
    #[command(flatten)]
    server: ServerFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut neighbours = Vec::new();
        for path in &self.beside {
            neighbours.extend(read_catalog(path)?.tools().map(|tool| tool.name.clone()));
        }
        let log = ServerLog::new()?;
        let listed = probe::list_twice(
            self.server(&log)?,
            Duration::from_millis(self.pause),
            Duration::from_secs(self.timeout),
        )
        .inspect_err(|_| log.show_end())?;
        if listed.first.is_empty() && listed.second.is_empty() {
            log.show_end();
            return Err(Error::new(
                "the server lists no tools, so there is nothing to review",
                "pass what it needs with --env or --header",
            ));
        }
        let mut findings = live::instructions(&listed.instructions);
        findings.extend(
            [&listed.first, &listed.second]
                .into_iter()
                .flat_map(|tools| live::tools(tools, &neighbours)),
        );
        let [before, after]: [Definitions; 2] =
            [&listed.first, &listed.second].map(|tools| tools.iter().map(definition).collect());
        let differing = after.iter().filter(|(name, now)| before.get(*name) != Some(now));
        findings.extend(differing.map(|(name, now)| {
            live::change(name, before.contains_key(name), &difference(before.get(name), now))
        }));
        findings.sort_by(|a, b| (&a.place, &a.rule).cmp(&(&b.place, &b.rule)));
        findings.dedup();

        let count =
            before.keys().chain(after.keys()).collect::<std::collections::HashSet<_>>().len();
        let mut report = Report::new("MCP server review", findings, count, "tool");
        report.add_key("server", &self.server.name());
        report.add_key("tools", &listed.second);
        self.findings.finish(&report)
    }

    fn server(&self, log: &ServerLog) -> Result<Server> {
        let mut server = self.server.server()?;
        if let Server::Program(command) = &mut server {
            let passed = INHERITED
                .into_iter()
                .chain(self.env.iter().map(String::as_str))
                .filter_map(|entry| match entry.split_once('=') {
                    Some((name, value)) => Some((name, value.into())),
                    None => Some((entry, std::env::var_os(entry)?)),
                });
            command.env_clear().envs(passed).stderr(log.stream()?);
        }
        Ok(server)
    }
}
