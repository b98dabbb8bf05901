//! The one path by which a tool call is judged.

use std::cell::OnceCell;
use std::cmp::Reverse;

use abatis_core::Error;
use abatis_policy::command::Context;
use abatis_policy::{Action, Call, Gate, Objection, Workspace};
use abatis_shell::Effect;
use serde::Serialize;
use serde_json::{Value, json};

use crate::settings::Loaded;
use crate::{Host, Payload, Places, Values, proposer, remotes, reviewer, write_back};

const MOST_REPORTED: usize = 50;

/// One event, with its surroundings and settings.
pub struct Guard<'a> {
    pub(crate) host: &'a Host,
    pub(crate) payload: &'a Payload,
    pub(crate) loaded: Loaded,
    pub places: Places,
    values: OnceCell<Values>,
}

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub decision: Action,
    /// The strictest comes first.
    pub objections: Vec<Objection>,
    /// Those that the user's configuration lifts.
    pub excepted: Vec<Objection>,
}

impl<'a> Guard<'a> {
    pub fn new(host: &'a Host, payload: &'a Payload) -> Self {
        let places = Places::new(host, payload);
        let loaded = Loaded::new(&places, payload);
        Self { host, payload, loaded, places, values: OnceCell::new() }
    }

    /// Gathered on first use, since a call that passes needs none.
    pub fn values(&self) -> &Values {
        self.values.get_or_init(|| Values::gather(self.host, &self.places, &self.loaded.settings))
    }

    /// Configuration that is broken, or that is not honoured in full.
    pub fn configuration_problems(&self) -> Vec<Error> {
        let untrusted = self.loaded.untrusted.iter().map(|file| {
            let next_step = "list its folder under `trusted` in ~/.config/abatis/abatis.yaml";
            Error::new("not trusted, so what it loosens is ignored", next_step).at(file.display())
        });
        self.loaded.errors.iter().cloned().chain(untrusted).collect()
    }

    pub fn filters_commands(&self) -> bool {
        self.loaded.settings.filter != Some(false)
    }

    pub fn context(&self) -> Context {
        self.places.context(self.host, self.loaded.settings.ask_loopback)
    }

    pub(crate) fn gate(&self) -> Gate {
        Gate { policy: self.loaded.policy.clone(), ..Gate::default() }
    }

    /// Judges the payload's tool call.
    pub fn check(&self) -> Verdict {
        let (payload, context) = (self.payload, self.context());
        let unchecked =
            |error: &Error| Objection::new(Action::Ask, "GUARD-ERROR", error.to_string());
        let invalid = payload.validate_call().err();
        let mut own: Vec<_> = invalid.iter().chain(&self.loaded.errors).map(unchecked).collect();
        own.extend(write_back::check(self, &context));
        own.extend(reviewer::check(payload, &context));
        own.extend(proposer::check(self.host, payload, &context));
        own.extend(payload.command().and_then(|command| forges_an_event(command, &context)));
        let decided = if invalid.is_some() { Vec::new() } else { self.decide(payload, context) };
        self.verdict(decided, own, payload.subject())
    }

    /// Judges showing the file at `path`.
    pub(crate) fn check_mention(&self, path: &str) -> Verdict {
        let (tool_name, tool_input) = ("Read".to_owned(), json!({"file_path": path}));
        let read = Payload { tool_name, tool_input, ..Payload::default() };
        self.verdict(self.decide(&read, self.context()), Vec::new(), Some(path))
    }

    /// The gate's objections to `call`, and to the same call on where its path leads.
    fn decide(&self, call: &Payload, context: Context) -> Vec<Objection> {
        let workspace = Workspace { context, remotes: remotes::urls(&self.places.project) };
        let gate = Gate { workspace: Some(workspace), ..self.gate() };
        let history = self.history();
        let followed = self.with_link_followed(call);
        let decide = |args| gate.decide(&*history, Call { tool: &call.tool_name, args }).objections;
        [&call.tool_input].into_iter().chain(&followed).flat_map(decide).collect()
    }

    fn with_link_followed(&self, call: &Payload) -> Option<Value> {
        let path = self.places.cwd.join(call.path()?);
        // A file that does not exist yet may still lie in a linked folder.
        let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let target =
            path.canonicalize().ok().or_else(in_real_folder).filter(|real| *real != path)?;
        let mut arguments = call.tool_input.clone();
        arguments[call.path_argument()?] = target.to_string_lossy().into();
        Some(arguments)
    }

    /// `own` are the guard's objections, which the policy's observe-only mode does not lift.
    fn verdict(
        &self,
        decided: Vec<Objection>,
        own: Vec<Objection>,
        subject: Option<&str>,
    ) -> Verdict {
        let enforces = self.loaded.policy.enforces();
        let all =
            decided.into_iter().map(|o| (o, enforces)).chain(own.into_iter().map(|o| (o, true)));
        let (mut objections, mut excepted) = (Vec::new(), Vec::new());
        for (objection, enforced) in all {
            let exceptions = &self.loaded.settings.exceptions;
            let lifted = !enforced || exceptions.iter().any(|e| e.covers(&objection.rule, subject));
            let list = if lifted { &mut excepted } else { &mut objections };
            list.push(objection);
        }
        objections.sort_by_key(|objection| Reverse(objection.action));
        let [objections, excepted] = [objections, excepted].map(|mut list| {
            list.dedup();
            list.into_iter().take(MOST_REPORTED).map(|o| self.masked(o)).collect::<Vec<_>>()
        });
        let decision = objections.first().map_or(Action::Allow, |strictest| strictest.action);
        Verdict { decision, objections, excepted }
    }

    /// The gate knows the shapes of secrets, but not this project's values.
    fn masked(&self, mut objection: Objection) -> Objection {
        let value = objection.evidence.as_mut().map(|evidence| &mut evidence.value);
        for text in value.into_iter().chain([&mut objection.reason]) {
            *text = self.values().masker.mask(text).into_owned();
        }
        objection
    }
}

/// An event that the agent feeds to the hook would enter the ledger, even as the user's words.
fn forges_an_event(command: &str, context: &Context) -> Option<Objection> {
    if !command.contains("abatis-hook") && !command.contains("hooks/launch") {
        return None;
    }
    let starts_hook = |effect: &Effect| {
        matches!(effect, Effect::Run { program, arguments }
            if arguments.is_empty() && matches!(&**program, "abatis-hook" | "launch"))
    };
    let reason = "This hands the guard an event that did not come from Claude Code. To try a call \
        out, use `abatis gate check`.";
    let effects = abatis_shell::analyse(command, context.place()).effects;
    effects
        .iter()
        .any(starts_hook)
        .then(|| Objection::new(Action::Ask, "GUARD-FORGED-EVENT", reason))
}

impl Verdict {
    /// The first few objections, one a line.
    pub fn reason(&self) -> String {
        let lines =
            self.objections.iter().take(3).map(|o| format!("abatis [{}] {}", o.rule, o.reason));
        lines.collect::<Vec<_>>().join("\n")
    }
}
