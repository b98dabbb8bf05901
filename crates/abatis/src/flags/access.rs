//! Where a model is reached, and with which key. An untrusted project may choose neither freely.

use std::path::PathBuf;
use std::time::Duration;

use abatis_core::{Error, Result};
use abatis_http::BaseUrl;
use abatis_runner::provider::{Dialect, Endpoint, ModelId, Provider};
use clap::{Args, value_parser};

use super::target::TargetSection;
use crate::project::Project;

/// Hosted models may spend thousands of tokens on reasoning; a small local one that loops
/// should not hold the run up for that long.
pub(super) const HOSTED_MAX_TOKENS: u32 = 4096;
const LOCAL_MAX_TOKENS: u32 = 1024;
const USUAL_TIMEOUT_SECONDS: u64 = 180;

#[derive(Args)]
pub struct AccessFlags {
    /// The endpoint: one for all models, or one for each
    #[arg(long, value_name = "URL")]
    pub(super) base_url: Vec<String>,
    /// The environment variable that holds the key [default: the provider's usual one]
    #[arg(long, value_name = "NAME")]
    api_key_env: Option<String>,
    /// Seconds to wait for one reply [default: 180, and under 30 for an endpoint that seems dead]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=86_400))]
    timeout: Option<u64>,
    /// Let the project's abatis.yaml choose the endpoint and the key, and name files outside it
    #[arg(long)]
    pub trust: bool,
}

struct Address {
    url: Option<BaseUrl>,
    /// The user chose it, and not the project.
    is_users_choice: bool,
}

struct Key {
    variable: String,
    value: Option<String>,
}

impl AccessFlags {
    /// For a call to the provider that is about no one model.
    pub fn provider(&self, provider: &'static Provider, project: &Project) -> Result<Endpoint> {
        let model = ModelId { provider, name: String::new() };
        self.endpoint(model, self.base_url.first(), project, &project.config.section()?)
    }

    /// Without the address and the key, which are the target's.
    pub(super) fn for_another_provider(&self) -> Self {
        Self { base_url: Vec::new(), api_key_env: None, ..*self }
    }

    pub(super) fn endpoint(
        &self,
        model: ModelId,
        url: Option<&String>,
        project: &Project,
        section: &TargetSection,
    ) -> Result<Endpoint> {
        let provider = model.provider;
        // The project's address and key belong to the project's provider, not to any that a flag names.
        let configured = section.model.as_ref().and_then(|name| name.parse::<ModelId>().ok());
        let is_for_another = configured.is_some_and(|model| model.provider != provider);
        let section = if is_for_another { &TargetSection::default() } else { section };
        let address = address(provider, url, project, section)?;
        let key = self.key(provider, &address, project, section);
        let is_local = address.url.as_ref().is_none_or(BaseUrl::is_loopback);
        Ok(Endpoint {
            model,
            base_url: address.url,
            key: key.value,
            key_variable: key.variable,
            max_tokens: if is_local { LOCAL_MAX_TOKENS } else { HOSTED_MAX_TOKENS },
            temperature: None,
            timeout: Duration::from_secs(self.timeout.unwrap_or(USUAL_TIMEOUT_SECONDS)),
            may_be_slow: self.timeout.is_some() || provider.is_self_hosted,
            root_certificates: variable("SSL_CERT_FILE").map(PathBuf::from),
        })
    }

    /// The user's environment is read only for an endpoint that the user chose, and only under a
    /// name that the user chose or that is the provider's.
    fn key(
        &self,
        provider: &Provider,
        address: &Address,
        project: &Project,
        section: &TargetSection,
    ) -> Key {
        let usual = provider.key_variables.iter().copied();
        let names: Vec<&str> = match &self.api_key_env {
            Some(name) => vec![name],
            None => section.api_key_env.as_deref().into_iter().chain(usual).collect(),
        };
        let may_read_environment = |name: &str| {
            let is_providers = provider.key_variables.contains(&name)
                || name.to_lowercase().starts_with(provider.name());
            self.api_key_env.is_some()
                || project.is_trusted
                || address.is_users_choice && is_providers
        };
        let found = names.iter().find_map(|&name| {
            let from_user = variable(name).filter(|_| may_read_environment(name));
            let value = from_user.or_else(|| project.env_value(name))?;
            Some(Key { variable: name.to_owned(), value: Some(value.trim().to_owned()) })
        });
        found.unwrap_or_else(|| {
            let settable = names.into_iter().find(|name| may_read_environment(name));
            let variable = settable.unwrap_or("a variable named by --api-key-env").to_owned();
            Key { variable, value: None }
        })
    }
}

fn address(
    provider: &Provider,
    flag: Option<&String>,
    project: &Project,
    section: &TargetSection,
) -> Result<Address> {
    if provider.dialect == Dialect::ClaudeCode {
        return Ok(Address { url: None, is_users_choice: true });
    }
    if let Some(configured) = section.base_url.as_ref().filter(|_| flag.is_none()) {
        let url: BaseUrl =
            configured.parse().map_err(|e: Error| e.at(project.config.path().display()))?;
        let is_users_choice = project.is_trusted || provider.is_at(&url);
        if !is_users_choice && !url.is_loopback() {
            let what_it_does = format!("would send the prompt to {url}");
            return Err(project.untrusted(&what_it_does, "pass that as --base-url"));
        }
        return Ok(Address { url: Some(url), is_users_choice });
    }
    let unfixed =
        || Error::new(format!("{} has no fixed address", provider.name()), "pass --base-url");
    let url = (flag.cloned())
        .or_else(|| variable(provider.base_url_variable?))
        .or(provider.base_url.map(String::from))
        .ok_or_else(unfixed)?;
    Ok(Address { url: Some(url.parse()?), is_users_choice: true })
}

/// Stops before the first call where the provider's own service is sure to want a key.
pub fn require_key(endpoint: &Endpoint) -> Result<()> {
    if endpoint.key.is_some() || endpoint.is_local() || !endpoint.is_providers_own() {
        return Ok(());
    }
    let next_step = format!(
        "set {}, or use --model claude-code/sonnet, which needs no key",
        endpoint.key_variable
    );
    Err(Error::new(format!("there is no key for {}", endpoint.model.provider.name()), next_step))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}
