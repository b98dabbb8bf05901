//! A tool of the inventory, an MCP server or a coding agent's own tool, in the format's terms.

use abatis_core::Place;
use abatis_scan::config::Server;
use abatis_scan::source::tools::{self as found, EffectKind, GateKind, Leg};

use super::builder::{self, Builder, Source};
use super::cues::Cue;
use super::names::{BROWSING, MAIL, Name, SEARCHING};
use crate::threat_model::scalars::Id;
use crate::threat_model::system::{Approval, Auth, Provider, Tool, ToolKind};

/// Flows from a tool's argument that show how wide its scope is.
const SCOPES: [(&str, &str); 5] = [
    ("TOOL-ARG-TO-SHELL", "any command"),
    ("TOOL-ARG-TO-EVAL", "any code"),
    ("TOOL-ARG-TO-SQL", "any SQL"),
    ("TOOL-ARG-TO-PATH", "any path"),
    ("TOOL-ARG-TO-URL", "any address"),
];

/// A tool in the system, and the channels that its results open.
#[derive(Clone)]
pub struct Added {
    pub id: Id,
    pub inputs: Vec<Id>,
}

impl Builder<'_> {
    pub fn add_found(&mut self, tool: &found::Tool) -> Added {
        let (facts, name) = (self.facts, Name::of(&tool.name));
        let fetches = facts.has_flow(&tool.name, "TOOL-ARG-TO-URL")
            || tool.effects.iter().any(|effect| effect.call.ends_with(".goto"));
        let kind = kind(tool, &name, fetches);
        let files = || tool.effects.iter().map(|effect| &effect.file).chain([&tool.place.file]);
        let shows = |cue| files().any(|file| facts.cues.is_in(cue, file));
        let sandboxed = facts.cues.first(Cue::Sandbox).is_some() && is_boxed(tool);
        let is_local =
            kind == ToolKind::Exec || tool.effects.iter().any(|effect| is_on_files(effect.kind));
        let is_idle = !tool.consequential && tool.effects.is_empty() && tool.legs.is_empty();
        let may_sign_in = sandboxed || !(is_local || is_idle);
        let auth = match [Cue::Key, Cue::Token].map(|cue| shows(cue) && may_sign_in) {
            [true, _] => Auth::StaticKey,
            [false, true] => Auth::ShortLived,
            [false, false] => Auth::None,
        };
        let approval = self.approval(tool);
        let scope = SCOPES.iter().find(|(rule, _)| facts.has_flow(&tool.name, rule));
        let does =
            tool.reason.as_deref().or(tool.effects.first().map(|effect| effect.kind.action()));
        let described = Tool {
            kind,
            scope: scope.map(|(_, scope)| scope.to_string()).unwrap_or_default(),
            auth,
            approval,
            sandboxed,
            provider: if tool.ready_made { Provider::ThirdParty } else { Provider::FirstParty },
            description: format!("{}: {}", tool.place, does.unwrap_or("no effect was found")),
            ..Tool::default()
        };
        let source = source(tool, &name, kind, fetches);
        let store = if sandboxed { None } else { store(tool, &name, kind) };
        self.add(&tool.name, described, store, source, &tool.place)
    }

    fn approval(&mut self, tool: &found::Tool) -> Approval {
        match tool.gate.kind {
            GateKind::Always => Approval::Always,
            GateKind::Conditional => Approval::Threshold,
            GateKind::None => Approval::None,
            broken => {
                self.to_check.push(format!(
                    "{}: the gate of {} does not hold ({}).",
                    tool.place,
                    tool.name,
                    broken.name()
                ));
                Approval::None
            }
        }
    }

    /// Its tools are unknown without starting it, so one entry stands for them all.
    pub fn add_server(&mut self, server: &Server, approval: Approval) -> Added {
        let name = Name::of(&server.name);
        let fetches = name.says(BROWSING) || name.says(SEARCHING) || name.says("fetch search");
        let described = Tool {
            kind: if fetches { ToolKind::Network } else { name.acting_kind() },
            auth: if server.is_given_a_key { Auth::StaticKey } else { Auth::None },
            approval,
            provider: Provider::ThirdParty,
            pinned: server.is_pinned,
            description: format!("{}: an MCP server, judged by its name", server.place),
            ..Tool::default()
        };
        let store = name.store().or((!fetches).then_some("private-records"));
        let source = name.source().or(fetches.then_some(builder::WEB));
        self.add(&server.name, described, store, source, &server.place)
    }

    /// What Claude Code, Codex, Cursor and their like can do with no server.
    pub fn add_client_tools(&mut self, approval: Approval, place: &Place) -> Vec<Added> {
        let own = [
            ("read-files", ToolKind::Read, Some("host-files"), Some(builder::FILES)),
            ("edit-files", ToolKind::Write, Some("host-files"), None),
            ("shell", ToolKind::Exec, Some("host-files"), None),
            ("web-fetch", ToolKind::Network, None, Some(builder::WEB)),
        ];
        let add = |(name, kind, store, source)| {
            let approval = if kind == ToolKind::Read { Approval::None } else { approval };
            let description = "built into the client".to_owned();
            let tool = Tool { kind, approval, description, ..Tool::default() };
            self.add(name, tool, store, source, place)
        };
        own.into_iter().map(add).collect()
    }

    /// Code that runs a model's reply gives the model a tool in all but name.
    pub fn add_reply_sinks(&mut self) -> Vec<Added> {
        let sinks = [
            ("MODEL-TO-SHELL", "reply-run-as-command", ToolKind::Exec, Some("host-files")),
            ("MODEL-TO-EVAL", "reply-run-as-code", ToolKind::Exec, Some("host-files")),
            ("MODEL-TO-SQL", "reply-run-as-sql", ToolKind::Write, Some("database")),
            ("MODEL-TO-URL", "reply-fetched", ToolKind::Network, None),
        ];
        let facts = self.facts;
        let add = |(rule, name, kind, store): (&str, _, _, _)| {
            let found = facts.findings.iter().find(|found| found.rule == rule)?;
            let description = format!("{}: {}", found.place, found.title);
            let tool = Tool { kind, description, ..Tool::default() };
            Some(self.add(name, tool, store, None, &found.place))
        };
        sinks.into_iter().filter_map(add).collect()
    }

    /// Stands for tools that the scan saw handed over and could not name.
    pub fn add_unknown(&mut self, place: &Place) -> Added {
        self.to_check.push(format!("{place}: replace unresolved-tools with the real ones."));
        let description = format!("{place}: stands for tools that were not resolved");
        let may_run = self.facts.cues.is_in(Cue::Commands, &place.file);
        let unknown = Tool {
            // The kind that both acts and sends.
            kind: if may_run { ToolKind::Exec } else { ToolKind::Messaging },
            provider: Provider::ThirdParty,
            description,
            ..Tool::default()
        };
        self.add("unresolved-tools", unknown, None, Some(builder::POSTS), place)
    }

    fn add(
        &mut self,
        name: &str,
        tool: Tool,
        store: Option<&str>,
        source: Option<Source>,
        place: &Place,
    ) -> Added {
        let id = self.id(name, "tool");
        let data_stores = store.map(|store| self.store(store)).into_iter().collect();
        let evidence = format!("{place}: what {} returns", id.name);
        let inputs = source.map(|source| self.channel(source, evidence)).into_iter().collect();
        self.system.tools.push(Tool { id: id.clone(), data_stores, ..tool });
        Added { id, inputs }
    }
}

fn kind(tool: &found::Tool, name: &Name, fetches: bool) -> ToolKind {
    let gravest = tool.effects.iter().map(|effect| effect.kind).min();
    let sends = tool.legs.contains(&Leg::WayOut);
    match gravest {
        Some(EffectKind::Shell | EffectKind::Code) => ToolKind::Exec,
        Some(EffectKind::Payment) => ToolKind::Payment,
        Some(EffectKind::Message) => ToolKind::Messaging,
        _ if tool.consequential => match name.acting_kind() {
            ToolKind::Write if sends => ToolKind::Messaging,
            ToolKind::Messaging if !sends && name.says(MAIL) => ToolKind::Write,
            kind => kind,
        },
        None if name.starts_with("bash shell computer") => ToolKind::Exec,
        _ if fetches || sends || name.says(BROWSING) => ToolKind::Network,
        _ => ToolKind::Read,
    }
}

/// An imported sandbox does not say which tools use it. Their names and calls do.
fn is_boxed(tool: &found::Tool) -> bool {
    let says_so = |text: &str| Name::of(text).says("sandbox sbx");
    let runs: Vec<_> =
        tool.effects.iter().filter(|effect| effect.kind <= EffectKind::Code).collect();
    (says_so(&tool.name) || !runs.is_empty()) && runs.iter().all(|effect| says_so(&effect.call))
}

/// Where what the tool returns was written.
fn source(tool: &found::Tool, name: &Name, kind: ToolKind, fetches: bool) -> Option<Source> {
    let reads_files = tool.effects.iter().any(|effect| effect.kind == EffectKind::FileRead);
    let is_open = tool.legs.contains(&Leg::UntrustedContent);
    match kind {
        _ if fetches || name.says(BROWSING) || name.says("computer") => Some(builder::WEB),
        ToolKind::Exec => Some(builder::FILES),
        _ if tool.consequential => None,
        _ => name
            .source()
            .or(is_open.then_some(builder::WEB))
            .or(reads_files.then_some(builder::FILES)),
    }
}

fn is_on_files(kind: EffectKind) -> bool {
    matches!(kind, EffectKind::FileRead | EffectKind::FileWrite | EffectKind::FileDelete)
}

fn store(tool: &found::Tool, name: &Name, kind: ToolKind) -> Option<&'static str> {
    let by_effect = tool.effects.iter().find_map(|effect| match effect.kind {
        EffectKind::Sql | EffectKind::DatabaseRead | EffectKind::DatabaseWrite => Some("database"),
        other => is_on_files(other).then_some("host-files"),
    });
    match kind {
        ToolKind::Exec => Some("host-files"),
        ToolKind::Messaging => by_effect,
        _ => name
            .store()
            .or(by_effect)
            .or(tool.legs.contains(&Leg::PrivateData).then_some("private-records")),
    }
}
