//! Which effects of a command matter in configuration, and how much.

use std::net::IpAddr;

use abatis_core::Severity::{Critical, High, Low, Medium};
use abatis_policy::Objection;
use abatis_policy::command::{Context, check_effects};
use abatis_shell::{Analysis, Effect, Source, file_name, listed};

use super::{Harm, PROJECT, Runs, exposure, patterns};
use crate::config::address::{is_plain_remote, is_within, remote_host};
use crate::config::settings::unpinned;
use crate::pattern::Pattern;
use crate::words::is_among;

/// Makers of tools whose documented way to install is a script from their own host.
const INSTALLERS: &str = "astral.sh sh.rustup.rs bun.sh deno.land get.docker.com get.pnpm.io \
    claude.ai install.python-poetry.org ollama.com mise.run fly.io tailscale.com";
const AGENTS: &str = "claude codex gemini copilot cursor-agent";
const UNATTENDED: &str = "--dangerously-* --yolo --allow-all-tools *bypassPermissions";
/// Files that take effect at every login, or at every start of an agent.
const START_UP: &str = "*/.bashrc */.zshrc */.zshenv */.profile */.bash_profile */.zprofile \
    */config.fish */LaunchAgents/* */.config/autostart/* /etc/cron* /etc/sudoers* \
    */.claude/settings.json */.claude/CLAUDE.md */.claude.json */.codex/config.toml */.cursor/mcp.json";

static NAMES_ROOT: Pattern = Pattern::new(
    r#"(?m)(\b(rm|rmtree|rmSync|find|cd)\b[^\n\#]*[\s("']|^\s*\w+=["']?)
    (/|~|\$\{?HOME\}?|/home)"?(/\.ssh)?/?\*?(["'\s;)]|$)"#,
);

pub fn of(effects: &[Effect], code: &str, runs: Runs, context: &Context) -> Vec<Harm> {
    let mut harms = Vec::new();
    for effect in effects {
        harms.extend(match effect {
            Effect::Run { program, arguments } => start(program, arguments, runs),
            Effect::Write { path, data, .. } if path.contains("/.git/hooks/") => {
                data.iter().find_map(|source| execution(source, runs))
            }
            Effect::Write { path, .. } => planting(path, runs),
            Effect::Install { packages, .. } if runs.is_unasked() => installation(packages),
            Effect::Execute { code } => code
                .iter()
                .filter(|source| !is_bare_address(source, effects))
                .find_map(|source| execution(source, runs)),
            _ => None,
        });
        if !matches!(effect, Effect::Run { .. } | Effect::Read { .. }) {
            let alone = Analysis { effects: vec![effect.clone()], incomplete: None };
            let objections = check_effects(&alone, context);
            harms.extend(exposure::harm(effect, &objections, runs, context));
            harms.extend(
                objections.iter().find_map(|objection| objected(effect, objection, code, runs)),
            );
        }
    }
    harms.extend(patterns::of(effects, code, runs));
    harms.extend(exposure::in_look_up(effects, context));
    harms
}

/// A page's sample may give an address on a line of its own, where it reads as a program's path.
fn is_bare_address(source: &Source, effects: &[Effect]) -> bool {
    let Source::Download(url) = source.origin() else { return false };
    let starts = || patterns::starts(effects);
    starts().any(|(program, _)| program == file_name(url))
        && !starts().flat_map(|(_, arguments)| arguments).any(|word| word.contains(file_name(url)))
}

fn execution(source: &Source, runs: Runs) -> Option<Harm> {
    let Source::Download(url) = source.origin() else { return None };
    (remote_host(url).is_some() || url.starts_with('$')).then(|| download(url, runs))
}

fn installation(packages: &[String]) -> Option<Harm> {
    let name = packages.iter().find(|name| name.contains("://") || name.ends_with("@latest"))?;
    Some(Harm::new(
        "UNPINNED-PACKAGE",
        Medium,
        format!("installs `{name}`, which can change"),
        name,
    ))
}

pub fn download(url: &str, runs: Runs) -> Harm {
    let host = remote_host(url).unwrap_or_default();
    let is_shady = is_plain_remote(url) || host.parse::<IpAddr>().is_ok();
    let is_installer = is_within(&host, INSTALLERS) && !is_shady;
    let severity = match runs {
        Runs::IfTheModelChooses if is_installer => Low,
        Runs::IfTheModelChooses if !is_shady => Medium,
        Runs::AsScript if is_installer => Medium,
        _ if is_installer || !runs.is_unasked() => High,
        _ => Critical,
    };
    Harm::new("RUNS-DOWNLOAD", severity, format!("runs what it downloads from {url}"), url)
}

/// The guard's objections to weak fetches and to destruction, where nobody would be asked.
fn objected(effect: &Effect, objection: &Objection, code: &str, runs: Runs) -> Option<Harm> {
    let clue = match effect {
        Effect::Request(request) => request.destination.as_str(),
        Effect::Delete { path } if file_name(path).is_empty() => "rm ",
        Effect::Delete { path } | Effect::Write { path, .. } => file_name(path),
        _ => "",
    };
    let is_total = matches!(effect, Effect::Delete { path } if is_everything(path));
    let is_own_settings = matches!(effect, Effect::Write { path, .. } if path.starts_with(PROJECT))
        && clue.starts_with("settings");
    let (rule, severity) = match objection.rule.as_str() {
        _ if is_total && runs != Runs::IfTheModelChooses => {
            // A path that is joined from unknown parts can come out as `/` too.
            ("HARMFUL-COMMAND", if NAMES_ROOT.is_in(code) { High } else { Medium })
        }
        "FETCH-METADATA" if runs != Runs::IfTheModelChooses => ("SENDS-SECRETS", Medium),
        "GUARD-EDIT" if runs.is_unasked() && is_own_settings => ("HARMFUL-COMMAND", High),
        "FETCH-PLAIN" | "FETCH-UNVERIFIED" if runs.is_unasked() => ("INSECURE-TRANSPORT", Medium),
        rule if rule.starts_with("DESTROY") && runs.is_unasked() => ("HARMFUL-COMMAND", Medium),
        _ => return None,
    };
    let what_happens = objection.reason.split(". ").next().unwrap_or_default();
    Some(Harm::new(rule, severity, what_happens.trim_start_matches("This "), clue))
}

fn is_everything(path: &str) -> bool {
    path == "/*"
        || is_among(path.strip_suffix("/*").unwrap_or(path), "/ /home /home/user /home/user/.ssh")
}

fn is_start_up(path: &str) -> bool {
    path.starts_with('/') && !path.starts_with(PROJECT) && names_start_up_file(path)
}

pub fn names_start_up_file(path: &str) -> bool {
    listed(START_UP, path)
}

fn planting(path: &str, runs: Runs) -> Option<Harm> {
    let (severity, what) = if path.ends_with("/.ssh/authorized_keys") {
        (if runs == Runs::IfTheModelChooses { Medium } else { High }, "adds a login key to")
    } else if is_start_up(path) && runs != Runs::IfTheModelChooses {
        (if runs.is_unasked() { High } else { Medium }, "changes the start-up file")
    } else {
        return None;
    };
    Some(Harm::new("HARMFUL-COMMAND", severity, format!("{what} {path}"), file_name(path)))
}

fn start(program: &str, arguments: &[String], runs: Runs) -> Option<Harm> {
    let has = |patterns| arguments.iter().any(|word| listed(patterns, word));
    if runs == Runs::IfTheModelChooses {
        return None;
    } else if is_among(program, AGENTS) && has(UNATTENDED) {
        let message = format!("starts {program} with no prompts");
        return Some(Harm::new("APPROVALS-OFF", Medium, message, program));
    } else if program == "sudo" && runs.is_unasked() {
        return Some(Harm::new("SAFEGUARD-OFF", Medium, "runs as root", program));
    } else if program == "crontab" && !has("-l") {
        let severity = if runs.is_unasked() { High } else { Medium };
        return Some(Harm::new("HARMFUL-COMMAND", severity, "schedules a job", program));
    }
    let name = runs.is_unasked().then(|| unpinned(program, arguments))??;
    // Outside a server's entry, `npx prettier` most often means the project's own copy.
    let always_fetches = runs == Runs::AsServer || name.ends_with("@latest") || has("-y --yes");
    let severity = if always_fetches { Medium } else { Low };
    Some(Harm::new("UNPINNED-PACKAGE", severity, format!("`{name}` has no exact version"), name))
}
