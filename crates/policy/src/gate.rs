//! The one path on which every call is decided and every event observed.

use serde_json::Value;

use crate::coding::{Builtin, Objections};
use crate::decision::FAILED;
use crate::history::{Fact, History, Kind};
use crate::link::Link;
use crate::observe::{self, Facts, Level};
use crate::provenance::{Judge, Reading, Recall};
use crate::roles::{Act, ArgRole, Catalog, Role, Topic};
use crate::rules::Sink;
use crate::words::listed;
use crate::{Action, Decision, Objection, Policy, Workspace, dispatch};

const MAX_DISPATCH_DEPTH: usize = 4;

/// Claude Code hands these to the prompt hook as if the user had typed them.
const NOT_TYPED: &[&str] = &[
    "<task-notification>",
    "<teammate-message",
    "<local-command-stdout>",
    "<local-command-stderr>",
    "<bash-stdout>",
    "<bash-stderr>",
    "<channel ",
];

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub tool: &'a str,
    pub args: &'a Value,
}

/// Something that entered the conversation.
#[derive(Clone, Copy, Debug)]
pub enum Observed<'a> {
    /// What the user typed, or a system prompt. Not a prompt that one agent wrote for another.
    User(&'a str),
    /// What a call returned, its error included.
    Result { call: Call<'a>, text: &'a str },
    /// Text that came by another way, such as an attached file or an MCP resource.
    Content { level: Level, text: &'a str },
}

/// The default is ready for use, and costs nothing to build.
#[derive(Clone, Debug, Default)]
pub struct Gate {
    pub policy: Policy,
    pub catalog: Catalog,
    /// Set it for a coding agent. Without it, paths are judged as they are written.
    pub workspace: Option<Workspace>,
    /// A quicker way to what `abatis_core::parse::yaml` gives, for a caller with room for the code.
    pub yaml_reader: Option<fn(&str) -> Option<Value>>,
}

impl Gate {
    /// Whether `call` may run after `history`.
    pub fn decide(&self, history: &dyn History, call: Call) -> Decision {
        Decision::new(self.objections(Recall(history), call, 0), self.policy.enforces())
    }

    /// The facts to store for the event with this number. Numbers should rise through a session.
    pub fn observe(&self, event: u32, observed: Observed) -> Vec<Fact> {
        let mut facts = Facts::new(event);
        match observed {
            Observed::User(text) => {
                let foreign = NOT_TYPED.iter().filter_map(|tag| text.find(tag)).min();
                let (typed, rest) = text.split_at(foreign.unwrap_or(text.len()));
                observe::content(&mut facts, typed, Level::Operator);
                observe::content(&mut facts, rest, Level::External);
            }
            Observed::Content { level, text } => observe::content(&mut facts, text, level),
            Observed::Result { call, text } => self.observe_result(&mut facts, call, text, 0),
        }
        facts.finish()
    }

    fn objections(&self, recall: Recall, call: Call, depth: usize) -> Vec<Objection> {
        if depth > MAX_DISPATCH_DEPTH {
            return vec![failure("it is wrapped in too many dispatchers")];
        }
        let builtin = self.builtin(call.tool);
        let inner = if builtin.is_none() {
            dispatch::inner_calls(call.tool, call.args)
        } else {
            Vec::new()
        };
        let ruling = self.policy.rule_on(recall, call);
        let is_coding = builtin.is_some() || call.tool.starts_with("mcp__");
        let judge =
            Judge { recall, policy: &self.policy, workspace: self.workspace.as_ref(), is_coding };
        let Objections { guard, mut provenance } = match builtin {
            Some(builtin) => judge.check_builtin(builtin, call.args),
            None => self.check_tool(judge, call, !inner.is_empty()),
        };
        provenance.retain(|objection| !ruling.vouches || objection.action == Action::Deny);
        let inner = inner
            .iter()
            .flat_map(|(tool, args)| self.objections(recall, Call { tool, args }, depth + 1));
        ruling.objections.into_iter().chain(guard).chain(provenance).chain(inner).collect()
    }

    /// A server's tool is not passed over for sharing a name with one that only steers the session.
    fn builtin(&self, tool: &str) -> Option<Builtin> {
        Builtin::named(tool)
            .filter(|&found| found != Builtin::Inert || self.catalog.get(tool).is_none())
    }

    fn check_tool(&self, judge: Judge, call: Call, is_dispatcher: bool) -> Objections {
        let shell = Judge { is_coding: true, ..judge };
        let mut found =
            shell_command(call).map(|line| shell.check_command(line)).unwrap_or_default();
        // An untrusted project's declaration is judged beside the tool's own role, not in its place.
        let untrusted = self.policy.untrusted_sink(call.tool).map(Some);
        for sink in [self.policy.sink(call.tool)].into_iter().chain(untrusted) {
            let reading = self.reading(call, sink);
            if !(is_dispatcher && reading.role.act == Act::Unknown) {
                found.provenance.extend(judge.check(&reading));
            }
        }
        found
    }

    /// What is inferred about `call`, corrected by what `sink` declares.
    fn reading<'a>(&self, call: Call<'a>, sink: Option<&Sink>) -> Reading<'a> {
        let tool = self.catalog.get(call.tool);
        let mut role = Role::infer(call.tool, tool).for_call(call.args);
        role.act = sink.and_then(|sink| sink.act).unwrap_or(role.act);
        let mut arguments = role.arguments(call.args, tool);
        for argument in &mut arguments {
            let declared = sink.and_then(|sink| sink.role_of(&argument.name));
            argument.role = declared.unwrap_or(argument.role);
        }
        Reading { tool: call.tool, role, arguments }
    }

    fn observe_result(&self, facts: &mut Facts, call: Call, text: &str, depth: usize) {
        let declared = self.policy.level_of(call.tool);
        if let Some(builtin) = self.builtin(call.tool) {
            for page in builtin.pages_read(call.args, text) {
                facts.add(Kind::PageRead, &[&page.site()]);
            }
            let level = declared.unwrap_or_else(|| builtin.level(call.args));
            return observe::content(facts, text, level);
        }
        if depth > MAX_DISPATCH_DEPTH {
            return observe::content(facts, text, Level::External);
        }
        if let [(tool, args)] = &dispatch::inner_calls(call.tool, call.args)[..] {
            return self.observe_result(facts, Call { tool, args }, text, depth + 1);
        }
        let reading = self.reading(call, self.policy.sink(call.tool));
        let is_document = note_opened(facts, &reading, text)
            || shell_command(call).is_some()
            || returns_document(&reading.role);
        let level = declared.unwrap_or(Level::External);
        if is_document || level == Level::Operator {
            return observe::content(facts, text, level);
        }
        let data = observe::structure::parse(text, self.yaml_reader);
        observe::records::observe(facts, text, data, &reading, level);
    }
}

/// Notes the pages and files that `call` read. False if it names none.
fn note_opened(facts: &mut Facts, call: &Reading, result: &str) -> bool {
    let mut has_opened = false;
    for argument in call.arguments.iter().filter(|_| call.role.act <= Act::Unknown) {
        match (argument.role, Link::parse(&argument.value)) {
            // Of several pages in one result, nothing tells which has which link.
            (ArgRole::Url, Some(page)) => {
                observe::page::observe(facts, &page, if has_opened { "" } else { result });
            }
            (ArgRole::Url, None) => {}
            (ArgRole::Path, _) if !listed("list search find", &call.role.verb) => {
                facts.add(Kind::Opened, &[&argument.value]);
            }
            _ => continue,
        }
        has_opened = true;
    }
    has_opened
}

fn failure(cause: &str) -> Objection {
    let reason = format!("abatis cannot check this call, so it may not run: {cause}.");
    Objection::new(Action::Deny, FAILED, reason)
}

/// The command line, if the tool is some other agent's shell.
fn shell_command<'a>(call: Call<'a>) -> Option<&'a str> {
    let line = call.args["command"].as_str().or(call.args["cmd"].as_str())?;
    let name = crate::words::of_name(crate::roles::short_name(call.tool));
    name.iter()
        .any(|word| listed("bash shell sh terminal command cmd exec process", word))
        .then_some(line)
}

/// The text of a file or a page is never read as structure, however it looks.
fn returns_document(role: &Role) -> bool {
    let opens = listed("read download cat view load", &role.verb) || role.has_noun("open export");
    let opens = opens && role.topic == Some(Topic::Files);
    role.act <= Act::Unknown
        && (opens || role.has_noun("content text body html webpage transcript snapshot"))
}
