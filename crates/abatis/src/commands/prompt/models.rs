//! `abatis models`.

use std::path::{Path, PathBuf};

use abatis_core::Result;
use abatis_report::escape;
use abatis_runner::model_list;
use abatis_runner::provider::Provider;
use serde_json::json;

use crate::flags::access::{AccessFlags, require_key};
use crate::output::{Format, Output, Status};
use crate::project::Project;

/// List a provider's models, cached for a day
#[derive(clap::Args)]
#[command(after_help = "Example:\n  abatis models anthropic")]
pub struct Args {
    /// Such as openai, anthropic, gemini, openrouter or ollama
    provider: String,
    /// Ask the provider even if the list is cached
    #[arg(long)]
    refresh: bool,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let provider = Provider::named(&self.provider)?;
        let project = Project::holding(Path::new("."), self.access.trust)?;
        let endpoint = self.access.provider(provider, &project)?;
        require_key(&endpoint)?;
        let cache = std::env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let cache =
            cache.map_or_else(|| project.folder.join(".abatis"), |folder| folder.join("abatis"));
        let names = model_list::models(endpoint, &cache, self.refresh)?;
        let models: Vec<String> =
            names.iter().map(|name| format!("{}/{name}", provider.name())).collect();
        self.output.write(&match self.output.format {
            Format::Json => escape::json(&json!({"models": models})),
            Format::Text => {
                models.iter().map(|model| escape::line(model, usize::MAX) + "\n").collect()
            }
        })?;
        Ok(Status::Passed)
    }
}
