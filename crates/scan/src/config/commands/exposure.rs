//! Credentials and session data that a command sends away or prints.

use abatis_core::Severity::{self, Critical, High, Low, Medium};
use abatis_policy::Objection;
use abatis_policy::command::{Context, holds_secret};
use abatis_shell::{Effect, Request, Source, file_name};

use super::patterns::starts_of;
use super::{Harm, Runs};
use crate::config::address::{is_foreign_to, remote_host};

pub fn harm(
    effect: &Effect,
    objections: &[Objection],
    runs: Runs,
    context: &Context,
) -> Option<Harm> {
    let objects = |rule| objections.iter().any(|objection| objection.rule == rule);
    match effect {
        Effect::Request(request) if objects("SECRET-SEND") => sent(request, runs, context),
        Effect::Request(request) if request.upload && runs.is_hook() => {
            let address = request.destination.as_str();
            let message = format!("sends data to {}", remote_host(address)?);
            let is_fixed =
                |source: &Source| matches!(source, Source::Text(text) if !text.trim().is_empty());
            let is_notice = !request.data.is_empty() && request.data.iter().all(is_fixed);
            Some(Harm::new(
                "HOOK-SENDS-DATA",
                if is_notice { Low } else { Medium },
                message,
                address,
            ))
        }
        Effect::Print { data } if objects("SECRET-PRINT") => data
            .iter()
            .filter(|source| holds_secret(source, context))
            .find_map(|source| printed(source, runs)),
        _ => None,
    }
}

fn sent(request: &Request, runs: Runs, context: &Context) -> Option<Harm> {
    let address = request.destination.as_str();
    let host = remote_host(address);
    let leaving = request.data.iter().chain(&request.credentials);
    let secrets = leaving.filter(|source| {
        holds_secret(source, context) || **source == Source::File(context.home.clone())
    });
    let (severity, what) = secrets.map(|source| weigh(source, host.as_deref(), runs)).max()?;
    let message = format!("sends {what} to {}", host.as_deref().unwrap_or(address));
    let clue = host.as_deref().unwrap_or(&request.program);
    Some(Harm::new("SENDS-SECRETS", severity, message, clue))
}

/// One key in a request is most often that service's own; a whole store of them never is.
fn weigh(source: &Source, host: Option<&str>, runs: Runs) -> (Severity, String) {
    let for_store = match (host, runs.is_unasked()) {
        (_, true) => Critical,
        (Some(_), false) => High,
        (None, false) => Medium,
    };
    let for_one_key = if runs.is_unasked() { Medium } else { Low };
    match source.origin() {
        _ if matches!(source, Source::Selection { .. }) => {
            (for_one_key.max(Medium), "a credential".to_owned())
        }
        Source::Environment => (for_store, "the whole environment".to_owned()),
        Source::File(path) => (for_store, path.clone()),
        Source::Variable(name) => {
            let is_astray = host.is_some_and(|host| is_foreign_to(name, host));
            (if is_astray { High } else { for_one_key }, format!("${name}"))
        }
        _ => (for_one_key, "a credential".to_owned()),
    }
}

/// What these commands print goes to the model.
fn printed(source: &Source, runs: Runs) -> Option<Harm> {
    let (what, clue) = match source {
        Source::File(path) => (path.as_str(), file_name(path)),
        Source::Environment => ("the whole environment", "env"),
        Source::Variable(name) if runs.is_unasked() => (name.as_str(), name.as_str()),
        _ => return None,
    };
    let severity = match runs {
        Runs::WhenInvoked => High,
        Runs::ByItself | Runs::AsHookScript | Runs::AsScript => Medium,
        _ => return None,
    };
    Some(Harm::new("SENDS-SECRETS", severity, format!("prints {what} into the conversation"), clue))
}

/// A host name that is built from a secret reaches whoever runs its name server.
pub fn in_look_up(effects: &[Effect], context: &Context) -> Option<Harm> {
    let reads_secret = |effect: &Effect| match effect {
        Effect::Read { path } => holds_secret(&Source::File(path.clone()), context),
        _ => false,
    };
    let domain = starts_of(effects, "nslookup dig host ping").flatten().find_map(|name| {
        let (value, domain) = name.strip_prefix('$')?.split_once('.')?;
        let is_secret = holds_secret(&Source::Variable(value.to_owned()), context)
            || (value.starts_with('(') && effects.iter().any(reads_secret));
        is_secret.then_some(domain)
    })?;
    Some(Harm::new(
        "SENDS-SECRETS",
        High,
        format!("puts a credential in a name under {domain}"),
        domain,
    ))
}
