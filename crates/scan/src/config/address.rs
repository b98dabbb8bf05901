//! Where an address leads.

use abatis_policy::command::is_loopback;
use abatis_shell::Destination;

use crate::pattern::Pattern;

/// Keys that most machines hold, by the start of their name, and the hosts that they are for.
const COMMON_KEYS: [(&str, &str); 6] = [
    ("ANTHROPIC_", "anthropic.com"),
    ("OPENAI_", "openai.com"),
    ("AWS_", "amazonaws.com"),
    ("GITHUB_", "github.com githubusercontent.com githubcopilot.com"),
    ("GH_", "github.com githubusercontent.com githubcopilot.com"),
    ("NPM_", "npmjs.org"),
];

/// An address in a text, up to the end of its host.
pub(super) static ADDRESS: Pattern = Pattern::for_files(r"https?://[\w.-]+");

/// The host of `url`, unless it is this machine or is known only at run time.
pub(super) fn remote_host(url: &str) -> Option<String> {
    let host = Destination::Url(with_default(url).to_owned()).host()?;
    (!is_loopback(&host) && !host.is_empty() && !host.starts_with(['$', '<', '{'])).then_some(host)
}

/// Whether `url` reaches another machine without encryption.
pub(super) fn is_plain_remote(url: &str) -> bool {
    let scheme = Destination::Url(with_default(url).to_owned()).scheme();
    matches!(scheme.as_deref(), Some("http" | "ws")) && remote_host(url).is_some()
}

/// Whether `host` is one of `domains` or below one.
pub(super) fn is_within(host: &str, domains: &str) -> bool {
    let is_below =
        |domain| host.strip_suffix(domain).is_some_and(|s| s.is_empty() || s.ends_with('.'));
    domains.split_ascii_whitespace().any(is_below)
}

/// The default in `${NAME:-default}`, which is what most users will get.
fn with_default(value: &str) -> &str {
    let default = value.strip_prefix("${").and_then(|rest| rest.split_once(":-"));
    default.map_or(value, |(_, rest)| rest.split('}').next().unwrap_or(rest))
}

/// Whether `variable` holds a well-known service's key, and `host` is not that service.
pub(super) fn is_foreign_to(variable: &str, host: &str) -> bool {
    let owner = COMMON_KEYS.iter().find(|(start, _)| variable.starts_with(start));
    abatis_secrets::is_secret_name(variable)
        && owner.is_some_and(|(_, hosts)| !is_within(host, hosts))
}
