//! The flags that name a server.

use std::path::{Path, PathBuf};
use std::process::Command;

use abatis_core::Result;
use abatis_http::BaseUrl;
use abatis_mcp::upstream::Server;
use abatis_secrets::{is_secret_name, mask};

use crate::flags::header::header;

#[derive(clap::Args)]
pub struct ServerFlags {
    /// A streamable HTTP server, in place of a command
    #[arg(long, value_name = "URL", conflicts_with = "command")]
    url: Option<String>,
    /// A header for --url; ${NAME} is taken from the environment
    #[arg(long, value_name = "NAME: VALUE", requires = "url")]
    header: Vec<String>,
    /// The command that starts the server
    #[arg(last = true, required_unless_present = "url")]
    command: Vec<String>,
}

impl ServerFlags {
    pub fn server(&self) -> Result<Server> {
        let Some((program, args)) = self.command.split_first() else {
            let headers = self.header.iter().map(|text| header(text)).collect::<Result<_>>()?;
            let root_certificates = std::env::var_os("SSL_CERT_FILE").map(PathBuf::from);
            return Ok(Server::Http {
                url: self.url.as_deref().unwrap_or_default().parse()?,
                headers,
                root_certificates,
            });
        };
        let mut command = Command::new(program);
        command.args(args);
        Ok(Server::Program(command))
    }

    /// The command or address, without its secrets.
    pub fn name(&self) -> String {
        let url = self.url.iter().flat_map(|url| url.parse::<BaseUrl>()).map(|url| url.to_string());
        let previous = std::iter::once("").chain(self.command.iter().map(String::as_str));
        let words = self.command.iter().zip(previous).map(|(word, previous)| shown(word, previous));
        mask(&url.chain(words).collect::<Vec<_>>().join(" ")).into_owned()
    }

    /// Stays the same when a key is rotated, and differs between two projects' `node server.js`.
    pub fn identity(&self) -> String {
        let is_local =
            self.command.iter().map(Path::new).any(|word| word.is_relative() && word.exists());
        let folder = std::env::current_dir().ok().filter(|_| is_local).unwrap_or_default();
        format!("{}\n{}", self.name(), folder.display())
    }
}

/// A word of a command, unless it is the value in `--token=VALUE` or `--token VALUE`.
fn shown(word: &str, previous: &str) -> String {
    let is_secret = |flag: &str| is_secret_name(flag.trim_start_matches('-'));
    match word.split_once('=') {
        Some((name, _)) if is_secret(name) => format!("{name}=…"),
        _ if previous.starts_with('-') && !previous.contains('=') && is_secret(previous) => {
            "…".into()
        }
        _ => word.into(),
    }
}
