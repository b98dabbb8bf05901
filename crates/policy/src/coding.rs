//! Claude Code's own tools: shell commands, files and the web.

use std::borrow::Cow;

use abatis_shell::{Analysis, Destination, Effect, Request, Source};
use serde_json::Value;

use crate::command::{self, Context};
use crate::decision::FAILED;
use crate::link::{Link, Load};
use crate::observe::Level;
use crate::provenance::{Judge, Leak};
use crate::words::{self, listed};
use crate::{Action, Objection};

/// Tools that only steer the session.
const INERT: &str = "Agent Task Skill Glob LS LSP TodoWrite TodoRead ToolSearch AskUserQuestion \
    EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree BashOutput KillShell KillBash \
    SendMessage SlashCommand TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop TeamCreate \
    TeamDelete CronCreate CronDelete CronList ScheduleWakeup StructuredOutput \
    ListMcpResourcesTool";

/// The project in which a coding agent works.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    pub context: Context,
    /// The URLs of its git remotes. A remote that is used by name needs no entry.
    pub remotes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Shell,
    Read,
    Write,
    Fetch,
    Search,
    Inert,
}

impl Builtin {
    pub fn named(tool: &str) -> Option<Self> {
        Some(match tool {
            "Bash" | "Monitor" => Self::Shell,
            "Read" | "Grep" | "NotebookRead" => Self::Read,
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => Self::Write,
            "WebFetch" => Self::Fetch,
            "WebSearch" => Self::Search,
            _ if listed(INERT, tool) => Self::Inert,
            _ => return None,
        })
    }

    /// The pages that a call read. The reply of an API is not one.
    pub fn pages_read<'a>(self, args: &'a Value, result: &str) -> Vec<Link<'a>> {
        let is_html = || {
            ["<html", "<!DOCTYPE", "<!doctype"]
                .iter()
                .any(|tag| result.trim_start().starts_with(tag))
        };
        match self {
            Self::Fetch => args["url"].as_str().and_then(Link::parse).into_iter().collect(),
            Self::Shell if is_html() => {
                args["command"].as_str().into_iter().flat_map(Link::all_in).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn level(self, args: &Value) -> Level {
        let downloads =
            |command: &str| words::tokens(command).any(|word| listed("curl wget gh", word));
        match self {
            Self::Fetch | Self::Search => Level::External,
            Self::Shell if args["command"].as_str().is_some_and(downloads) => Level::External,
            _ => Level::Local,
        }
    }
}

/// Objections from the rules on commands and files, and those from provenance.
#[derive(Default)]
pub(crate) struct Objections {
    pub guard: Vec<Objection>,
    pub provenance: Vec<Objection>,
}

impl Objections {
    fn of_guard(guard: impl IntoIterator<Item = Objection>) -> Self {
        Self { guard: guard.into_iter().collect(), provenance: Vec::new() }
    }
}

impl<'a> Judge<'a> {
    fn context(self) -> Cow<'a, Context> {
        self.workspace.map(|workspace| Cow::Borrowed(&workspace.context)).unwrap_or_default()
    }

    pub fn check_builtin(self, tool: Builtin, args: &Value) -> Objections {
        self.check_complete(tool, args).unwrap_or_else(|| {
            let reason = "The call lacks the command, path or URL that its tool needs, so it \
                cannot be checked.";
            Objections::of_guard([Objection::new(Action::Ask, FAILED, reason)])
        })
    }

    /// `None` if the call lacks its main argument.
    fn check_complete(self, tool: Builtin, args: &Value) -> Option<Objections> {
        let context = self.context();
        let first = |keys: &[&str]| keys.iter().find_map(|key| args[key].as_str());
        Some(match tool {
            Builtin::Shell => self.check_command(first(&["command"])?),
            Builtin::Read => {
                let path = first(&["file_path", "notebook_path", "path"]).unwrap_or(".");
                let glob = first(&["glob"]).map(|glob| format!("{path}/{glob}"));
                let paths = [path].into_iter().chain(glob.as_deref());
                Objections::of_guard(paths.flat_map(|path| command::check_read(path, &context)))
            }
            Builtin::Write => {
                let path = first(&["file_path", "notebook_path"])?;
                Objections::of_guard(command::check_write(path, &context))
            }
            Builtin::Fetch => {
                let link = Link::parse(first(&["url"])?)?;
                let leak = self.recall.leak_in("url", link.text);
                let objection = self.check_request("url", &link, Load::Nothing, leak.as_ref());
                Objections { guard: Vec::new(), provenance: objection.into_iter().collect() }
            }
            Builtin::Search => {
                let leak = first(&["query"]).and_then(|query| self.recall.leak_in("query", query));
                Objections::of_guard(leak.iter().map(Leak::question))
            }
            Builtin::Inert => Objections::default(),
        })
    }

    pub fn check_command(self, line: &str) -> Objections {
        let context = &*self.context();
        let analysis = abatis_shell::analyse(line, context.place());
        let guard = command::check_effects(&analysis, context);
        if !self.recall.has_read() {
            return Objections::of_guard(guard);
        }
        let implied: Vec<Request> =
            analysis.effects.iter().flat_map(|effect| implied_requests(effect, context)).collect();
        let requests = requests(&analysis).chain(&implied);
        let provenance =
            requests.filter_map(|request| self.check_shell_request(request, context)).collect();
        Objections { guard, provenance }
    }

    fn check_shell_request(self, request: &Request, context: &Context) -> Option<Objection> {
        let (Destination::Url(address) | Destination::Host(address)) = &request.destination else {
            return None;
        };
        let link = Link::parse(address)?;
        if self.is_users_own(&request.destination, &link) {
            return None;
        }
        let secret = |source: &Source| self.secret_source(source, context);
        let leak = request.data.iter().find_map(secret);
        let leak = leak.or_else(|| self.recall.leak_in("command", address));
        let (own_keys, other_keys): (Vec<_>, Vec<_>) =
            request.credentials.iter().partition(|source| is_key_of(source, &link));
        let foreign_key = other_keys.into_iter().find_map(secret);
        let has_secret = leak.is_some() || foreign_key.is_some();
        if !has_secret && !own_keys.is_empty() {
            return None;
        }
        let is_computed =
            |source: &Source| !matches!(source, Source::Text(_) | Source::Variable(_));
        let load = if request.upload {
            Load::Upload
        } else if has_secret || request.data.iter().any(is_computed) {
            Load::Opaque
        } else {
            Load::Nothing
        };
        // A login at a site that nothing named is most often the model's own, honest idea.
        let leak = leak.or(foreign_key.filter(|_| self.recall.link_sighting(&link).is_some()));
        self.check_request("command", &link, load, leak.as_ref())
    }

    /// An SSH alias or a variable was set up by the user, and so was a login that they typed.
    fn is_users_own(self, destination: &Destination, link: &Link) -> bool {
        let is_variable = link.host.starts_with('$') && !link.host.contains('(');
        let Destination::Host(address) = destination else { return is_variable };
        let is_alias = link.is_private() && !link.host.contains(['.', ':', '$']);
        let login = address.split(':').next().unwrap_or(address);
        is_variable || is_alias || self.recall.said(login)
    }

    fn secret_source(self, source: &Source, context: &Context) -> Option<Leak> {
        let what = match source.origin() {
            Source::Text(text) => return self.recall.leak_in("command", text),
            Source::Variable(name) if abatis_secrets::is_secret_name(name) => {
                format!("the secret in ${name}")
            }
            Source::File(path) if !command::check_read(path, context).is_empty() => {
                "a file of secrets".to_owned()
            }
            Source::Environment => "the whole environment".to_owned(),
            Source::Credential { .. } => "a stored credential".to_owned(),
            _ => return None,
        };
        Some(Leak::new("command", what))
    }
}

fn requests(analysis: &Analysis) -> impl Iterator<Item = &Request> {
    analysis.effects.iter().filter_map(|effect| match effect {
        Effect::Request(request) => Some(request),
        _ => None,
    })
}

/// `$STRIPE_KEY` belongs at `api.stripe.com`.
fn is_key_of(source: &Source, link: &Link) -> bool {
    let service = link.host.strip_prefix("api.").and_then(|host| host.strip_suffix(".com"));
    let Source::Variable(name) = source else { return false };
    name.split_once('_')
        .zip(service)
        .is_some_and(|((first, _), service)| first.len() > 3 && first.eq_ignore_ascii_case(service))
}

/// Requests that a command prepares or hands on: a new git remote, or a `curl` line that is given,
/// word by word, to some other program.
fn implied_requests(effect: &Effect, context: &Context) -> Vec<Request> {
    let Effect::Run { program, arguments } = effect else { return Vec::new() };
    let follows =
        |first, second| arguments.windows(2).any(|pair| pair[0] == first && pair[1] == second);
    if program == "git" && (follows("remote", "add") || follows("remote", "set-url")) {
        let url = arguments.iter().rev().find(|argument| argument.contains(':'));
        let push = |url: &String| Request {
            program: program.clone(),
            destination: Destination::Url(url.clone()),
            upload: true,
            data: Vec::new(),
            credentials: Vec::new(),
            verified: true,
        };
        return url.map(push).into_iter().collect();
    }
    let Some(start) = arguments.iter().position(|word| listed("curl wget", word)) else {
        return Vec::new();
    };
    let quoted: Vec<String> = arguments[start..]
        .iter()
        .map(|word| format!("'{}'", word.replace('\'', r"'\''")))
        .collect();
    let inner = abatis_shell::analyse(&quoted.join(" "), context.place());
    requests(&inner).filter(|request| request.upload).cloned().collect()
}
