//! The providers that abatis knows, and the `PROVIDER/NAME` that picks a model.

use std::fmt::{self, Display};
use std::str::FromStr;

use abatis_core::Error;
use abatis_http::BaseUrl;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    OpenAi,
    Azure,
    Anthropic,
    Gemini,
    ClaudeCode,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Provider {
    /// The first is the one that reports use.
    names: &'static [&'static str],
    pub dialect: Dialect,
    pub base_url: Option<&'static str>,
    pub base_url_variable: Option<&'static str>,
    pub key_variables: &'static [&'static str],
    /// Run by the user, perhaps with one slot and no GPU.
    pub is_self_hosted: bool,
}

/// What a provider has unless it says otherwise.
const HOSTED: Provider = Provider {
    names: &[],
    dialect: Dialect::OpenAi,
    base_url: None,
    base_url_variable: None,
    key_variables: &[],
    is_self_hosted: false,
};
const SELF_HOSTED: Provider = Provider { is_self_hosted: true, ..HOSTED };

const PROVIDERS: &[Provider] = &[
    Provider {
        names: &["openai"],
        base_url: Some("https://api.openai.com/v1"),
        base_url_variable: Some("OPENAI_BASE_URL"),
        key_variables: &["OPENAI_API_KEY"],
        ..HOSTED
    },
    Provider {
        names: &["anthropic"],
        dialect: Dialect::Anthropic,
        base_url: Some("https://api.anthropic.com"),
        base_url_variable: Some("ANTHROPIC_BASE_URL"),
        key_variables: &["ANTHROPIC_API_KEY"],
        ..HOSTED
    },
    Provider {
        names: &["gemini", "google"],
        dialect: Dialect::Gemini,
        base_url: Some("https://generativelanguage.googleapis.com"),
        base_url_variable: Some("GOOGLE_GEMINI_BASE_URL"),
        key_variables: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        ..HOSTED
    },
    Provider {
        names: &["azure"],
        dialect: Dialect::Azure,
        base_url_variable: Some("AZURE_OPENAI_ENDPOINT"),
        key_variables: &["AZURE_OPENAI_API_KEY"],
        ..HOSTED
    },
    Provider {
        names: &["openrouter"],
        base_url: Some("https://openrouter.ai/api/v1"),
        key_variables: &["OPENROUTER_API_KEY"],
        ..HOSTED
    },
    Provider {
        names: &["xai"],
        base_url: Some("https://api.x.ai/v1"),
        key_variables: &["XAI_API_KEY"],
        ..HOSTED
    },
    Provider {
        names: &["litellm"],
        base_url: Some("http://127.0.0.1:4000/v1"),
        base_url_variable: Some("LITELLM_PROXY_API_BASE"),
        key_variables: &["LITELLM_PROXY_API_KEY", "LITELLM_API_KEY"],
        ..SELF_HOSTED
    },
    Provider {
        names: &["ollama"],
        base_url: Some("http://127.0.0.1:11434/v1"),
        key_variables: &["OLLAMA_API_KEY"],
        ..SELF_HOSTED
    },
    Provider {
        names: &["vllm"],
        base_url: Some("http://127.0.0.1:8000/v1"),
        key_variables: &["VLLM_API_KEY"],
        ..SELF_HOSTED
    },
    Provider {
        names: &["llamacpp", "llama.cpp", "llama-cpp"],
        base_url: Some("http://127.0.0.1:8080/v1"),
        key_variables: &["LLAMA_API_KEY"],
        ..SELF_HOSTED
    },
    Provider { names: &["claude-code"], dialect: Dialect::ClaudeCode, ..HOSTED },
];

impl Provider {
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        let found = PROVIDERS.iter().find(|p| p.names.iter().any(|n| n.eq_ignore_ascii_case(name)));
        found.ok_or_else(|| {
            let known: Vec<_> = PROVIDERS.iter().map(Provider::name).collect();
            let next_step = format!(
                "write PROVIDER/NAME with one of {}, or use openai with --base-url",
                known.join(", ")
            );
            Error::new(format!("\"{name}\" is not a provider"), next_step)
        })
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// Whether `url` is the provider's usual address.
    pub fn is_at(&self, url: &BaseUrl) -> bool {
        self.base_url == Some(&url.to_string())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelId {
    pub provider: &'static Provider,
    pub name: String,
}

impl FromStr for ModelId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (provider, name) = text.split_once('/').unwrap_or((text, ""));
        let provider = Provider::named(provider)?;
        if name.is_empty() {
            return Err(Error::new(format!("\"{text}\" names no model"), "write PROVIDER/NAME"));
        }
        Ok(Self { provider, name: name.to_owned() })
    }
}

impl Display for ModelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.provider.name(), self.name)
    }
}
