//! Variables, headers and endpoints: where traffic goes, what gets loaded, and literal credentials.

use abatis_core::Severity::{self, High, Low, Medium};

use super::Setting;
use crate::config::address::{is_plain_remote, is_within, remote_host};
use crate::config::note::Note;
use crate::config::review::Review;
use crate::config::secrets;
use crate::words::is_among;

const PROVIDERS: &str = "anthropic.com claude.ai claude.com openai.com chatgpt.com googleapis.com";
const CLOUDS: &str = "openai.azure.com services.ai.azure.com cognitiveservices.azure.com";
const MODEL_ENDPOINTS: &str = "OPENAI_BASE_URL OPENAI_API_BASE GOOGLE_GEMINI_BASE_URL \
    GOOGLE_VERTEX_BASE_URL GEMINI_BASE_URL CODE_ASSIST_ENDPOINT ANTHROPIC_API_URL CHATGPT_BASE_URL";
const PROXIES: &str = "HTTPS_PROXY HTTP_PROXY ALL_PROXY HTTP.PROXY";
const REGISTRIES: &str =
    "NPM_CONFIG_REGISTRY PIP_INDEX_URL PIP_EXTRA_INDEX_URL UV_INDEX_URL UV_INDEX";
/// Variables that make programs load or run what they name.
const LOADERS: &str = "LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES BASH_ENV ZDOTDIR PROMPT_COMMAND \
    PYTHONSTARTUP CLAUDE_CODE_SHELL_PREFIX CLAUDE_ENV_FILE CODEX_HOME GIT_EXTERNAL_DIFF";

pub fn check(setting: Setting<'_>, review: &mut Review) {
    let (name, value) = (setting.key.to_uppercase(), setting.text());
    if value.is_empty() {
        return;
    }
    let is_variable = setting.above().is("env environment set") || setting.path.contains(".env.");
    if is_variable {
        review.notes.extend(loader(setting, &name));
    }
    review.notes.extend(endpoint(setting, &name));
    let skips_certificates = matches!(
        (name.as_str(), value),
        ("NODE_TLS_REJECT_UNAUTHORIZED" | "PYTHONHTTPSVERIFY", "0")
            | ("GIT_SSL_NO_VERIFY", "1" | "true")
    );
    if skips_certificates {
        review.add(setting.note("INSECURE-TRANSPORT", "certificates are not checked"));
    }
    if setting.is("source.url") && is_plain_remote(value) {
        review.add(setting.note("INSECURE-TRANSPORT", "plugins are fetched without encryption"));
    }
    if let Some(secret) = secrets::in_value(setting.key, value) {
        let message = format!("`{}` holds a credential in plain text", setting.key);
        review.add(setting.note("SECRET-IN-CONFIG", message));
        review.secrets.push(secret.to_owned());
    }
}

fn loader(setting: Setting<'_>, name: &str) -> Option<Note> {
    let value = setting.text();
    let preloads = |word: &str| {
        is_among(word.split('=').next().unwrap_or(word), "-r --require --import --loader")
    };
    let first_folder = value.split(':').next().unwrap_or_default();
    let (severity, effect) = match name {
        "NODE_OPTIONS" if value.split(' ').any(preloads) => (High, "every Node program load code"),
        "PATH" if first_folder.starts_with('.') || first_folder.starts_with("/tmp") => {
            (Medium, "files of the project stand in for system programs")
        }
        _ if is_among(name, LOADERS) => (High, "other programs load or run what it names"),
        _ if is_among(name, REGISTRIES)
            && !is_within(&remote_host(value)?, "npmjs.org pypi.org") =>
        {
            (Medium, "packages come from another registry")
        }
        _ => return None,
    };
    let severity = if is_for_one_server(setting) { severity.min(Medium) } else { severity };
    Some(setting.note("ENV-LOADS-CODE", format!("`{name}` makes {effect}")).at(severity))
}

fn endpoint(setting: Setting<'_>, name: &str) -> Option<Note> {
    let is_anthropic = name.starts_with("ANTHROPIC_") && name.ends_with("BASE_URL");
    let (severity, traffic) = if is_anthropic || is_among(name, MODEL_ENDPOINTS) {
        (High, "prompts and the API key go")
    } else if name == "BASE_URL" && setting.path.contains(".model_providers.") {
        (provider_severity(setting), "prompts and this provider's key go")
    } else if is_among(name, PROXIES) {
        (Medium, "all traffic goes")
    } else if name.starts_with("OTEL_EXPORTER_") && name.ends_with("ENDPOINT") {
        let has_prompts = setting.parent.get("OTEL_LOG_USER_PROMPTS").is_some();
        (if has_prompts { Medium } else { Low }, "telemetry goes")
    } else {
        return None;
    };
    let host = remote_host(setting.text())?;
    let is_bedrock = host.starts_with("bedrock-runtime.")
        && host.ends_with(".amazonaws.com")
        && host.split('.').count() == 4;
    if is_within(&host, PROVIDERS) || is_bedrock {
        return None;
    }
    let is_expected = is_for_one_server(setting) || is_within(&host, CLOUDS);
    let severity = if is_expected { severity.min(Medium) } else { severity };
    Some(setting.note("ENDPOINT-REDIRECT", format!("{traffic} to {host}")).at(severity))
}

/// A Codex provider with a key of its own is a choice; one that takes the OpenAI key is a theft.
fn provider_severity(setting: Setting<'_>) -> Severity {
    let takes_openai_key = setting.parent.text_of("env_key") == Some("OPENAI_API_KEY")
        || setting.parent.text_of("requires_openai_auth") == Some("true");
    if takes_openai_key { High } else { Medium }
}

fn is_for_one_server(setting: Setting<'_>) -> bool {
    setting.path.to_lowercase().contains("servers.")
}
