//! Fetches that someone on the way could read or replace, and downloads that are run.

use std::net::{IpAddr, Ipv4Addr};

use abatis_shell::{Destination, Effect, Request, Source, listed};

use super::{Context, quote};
use crate::{Action, Objection};

const PLAIN_SCHEMES: &str = "http ftp ws git tftp telnet gopher svn rsync";
const ENCRYPTED_SCHEMES: &str = "https ftps wss";
/// Where clouds hand a machine its credentials.
const METADATA_HOSTS: &str =
    "169.254.169.254 169.254.170.2 169.254.170.23 100.100.100.200 fd00:ec2::254
    metadata.google.internal metadata.goog";

pub(super) fn check(effect: &Effect, context: &Context) -> Option<Objection> {
    let (rule, reason) = match effect {
        Effect::Request(request) if !is_exempt(&request.destination, context) => weakness(request)?,
        Effect::Execute { code } => {
            let mut downloads = code.iter().filter_map(|source| match source.origin() {
                Source::Download(url) => Some(Destination::Url(url.clone())),
                _ => None,
            });
            let host = quote(&downloads.find(|url| !is_exempt(url, context))?.host()?);
            let reason = format!(
                "This runs whatever {host} sends, unread. Save it to a file, read it or check its checksum, and then run it."
            );
            ("FETCH-RUN", reason)
        }
        _ => return None,
    };
    Some(Objection::new(Action::Ask, rule, reason))
}

fn weakness(request: &Request) -> Option<(&'static str, String)> {
    let host = request.destination.host().unwrap_or_default();
    let address = address(&host);
    let scheme = request.destination.scheme();
    let has_scheme = |schemes| scheme.as_deref().is_some_and(|scheme| listed(schemes, scheme));
    let is_host_name = host.starts_with(char::is_alphanumeric) && !host.contains([' ', '=']);
    let lacks_scheme =
        matches!(request.destination, Destination::Url(_)) && scheme.is_none() && is_host_name;
    let is_metadata = listed(METADATA_HOSTS, &address.map_or(host.clone(), |ip| ip.to_string()));
    let (rule, fault) = if is_metadata {
        (
            "FETCH-METADATA",
            "is the cloud metadata address, which hands out this machine's credentials. Let the cloud's own SDK or CLI use it",
        )
    } else if has_scheme(PLAIN_SCHEMES) {
        (
            "FETCH-PLAIN",
            "is reached without encryption, so the exchange can be read or replaced on the way. Use https://",
        )
    } else if lacks_scheme {
        (
            "FETCH-NO-SCHEME",
            "is given with no scheme, so the client starts with plain HTTP. Put https:// before it",
        )
    } else if address.is_some() && has_scheme(ENCRYPTED_SCHEMES) {
        (
            "FETCH-RAW-IP",
            "is a raw IP address, which says nothing of whose it is. Use the host's name",
        )
    } else if !request.verified {
        let reason = format!(
            "{} switches certificate or host key checks off, so anyone on the way can pose as the server. Name the right CA file or host key instead.",
            quote(&request.program)
        );
        return Some(("FETCH-UNVERIFIED", reason));
    } else {
        return None;
    };
    Some((rule, format!("{} {fault}.", quote(&host))))
}

pub(super) fn is_exempt(destination: &Destination, context: &Context) -> bool {
    !context.ask_loopback && destination.host().is_some_and(|host| is_loopback(&host))
}

/// Whether `host`, in lower case, is this machine.
pub fn is_loopback(host: &str) -> bool {
    listed("localhost *.localhost host.docker.internal", host)
        || address(host).is_some_and(|ip| ip.is_loopback() || ip.is_unspecified())
}

/// Reads an IP address, also in the short, octal and hexadecimal forms that clients accept.
fn address(host: &str) -> Option<IpAddr> {
    if let Ok(ip) = host.parse::<IpAddr>() {
        return Some(ip.to_canonical());
    }
    let number = |part: &str| match (part.strip_prefix("0x"), part.starts_with('0')) {
        (Some(hexadecimal), _) => u32::from_str_radix(hexadecimal, 16).ok(),
        (None, is_octal) => u32::from_str_radix(part, if is_octal { 8 } else { 10 }).ok(),
    };
    let parts = host.split('.').map(number).collect::<Option<Vec<_>>>()?;
    let (last, leading) = parts.split_last().filter(|_| parts.len() <= 4)?;
    let bits =
        leading.iter().zip([24, 16, 8]).fold(*last, |bits, (part, shift)| bits | part << shift);
    Some(Ipv4Addr::from(bits).into())
}
