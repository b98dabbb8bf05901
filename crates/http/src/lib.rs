//! An HTTP client that reaches one chosen address and no other.

use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use abatis_core::{Error, Result};
use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BaseUrl(Uri);

impl FromStr for BaseUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let uri = text.trim().parse::<Uri>().ok().filter(|uri| {
            matches!(uri.scheme_str(), Some("http" | "https"))
                && uri.authority().is_some_and(|a| !a.as_str().contains('@'))
        });
        let invalid = || {
            Error::new(
                "the URL is not valid",
                "write it like http://127.0.0.1:8080/v1, with no password",
            )
        };
        uri.map(Self).ok_or_else(invalid)
    }
}

impl BaseUrl {
    /// The settings that every client of this address starts from. `root_certificates` is a PEM
    /// file to trust in place of the built-in roots.
    pub fn client(&self, root_certificates: Option<&Path>) -> Result<ConfigBuilder<AgentScope>> {
        Ok(Agent::config_builder()
            .http_status_as_error(false)
            // A redirect would carry keys and data to a host that the user did not choose.
            .max_redirects(0)
            .proxy(ureq::Proxy::try_from_env().filter(|_| !self.is_loopback()))
            .tls_config(tls(root_certificates.filter(|_| self.0.scheme_str() == Some("https")))?)
            .user_agent(concat!("abatis/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(CONNECT_TIMEOUT)))
    }

    /// The address exactly as it was given.
    pub fn uri(&self) -> &Uri {
        &self.0
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.0.host().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|ip| ip.is_loopback())
    }

    /// People paste the whole address of the chat route too.
    pub fn path(&self) -> &str {
        self.0
            .path()
            .trim_end_matches('/')
            .trim_end_matches("/chat/completions")
            .trim_end_matches("/messages")
    }

    /// The address of `path`, keeping a query such as Azure's `api-version`.
    pub fn join(&self, path: &str) -> String {
        match self.0.query() {
            Some(query) => {
                format!("{self}{path}{}{query}", if path.contains('?') { '&' } else { '?' })
            }
            None => format!("{self}{path}"),
        }
    }
}

/// Without the query, which may hold a key.
impl Display for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let authority = self.0.authority().map_or("", |authority| authority.as_str());
        write!(f, "{}://{authority}{}", self.0.scheme_str().unwrap_or_default(), self.path())
    }
}

fn tls(root_certificates: Option<&Path>) -> Result<TlsConfig> {
    let roots = root_certificates.map_or(Ok(RootCerts::WebPki), read_roots)?;
    #[expect(deprecated, reason = "the post-quantum provider adds minutes of C to every build")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    Ok(TlsConfig::builder().root_certs(roots).unversioned_rustls_crypto_provider(crypto).build())
}

fn read_roots(path: &Path) -> Result<RootCerts> {
    let pem = std::fs::read(path).map_err(|e| Error::io(path, &e))?;
    let certificates = ureq::tls::parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    let certificates: Vec<_> = certificates.collect();
    if certificates.is_empty() {
        let next_step = "point SSL_CERT_FILE at a PEM file, or unset it";
        return Err(Error::new("no certificate in this file", next_step).at(path.display()));
    }
    Ok(certificates.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_route_keeps_its_query_for_requests_and_hides_it_in_messages() {
        let base: BaseUrl = "https://h.example/openai/deployments/d/chat/completions?api-version=1"
            .parse()
            .unwrap();
        assert_eq!(base.join("/x"), "https://h.example/openai/deployments/d/x?api-version=1");
        assert_eq!(base.to_string(), "https://h.example/openai/deployments/d");
    }

    #[test]
    fn a_file_of_roots_must_hold_one() {
        let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml");
        assert!(read_roots(&manifest).unwrap_err().to_string().contains("no certificate"));
    }

    #[test]
    fn only_real_loopback_addresses_count() {
        let loopback = |url: &str| url.parse::<BaseUrl>().is_ok_and(|base| base.is_loopback());
        assert!(
            loopback("http://localhost:1")
                && loopback("http://[::1]:1/v1")
                && loopback("http://127.0.0.2")
        );
        assert!(!loopback("http://localhost.example") && !loopback("http://127.0.0.1@h.example"));
    }
}
