//! Asks who vouches for each value that controls a call, and whether the act was asked for.

mod days;
mod leaks;
mod links;
mod recall;
mod values;
mod wishes;

pub(crate) use leaks::Leak;
pub(crate) use recall::{Recall, Sighting};
use values::Standing;

use crate::decision::{FAILED, shown};
use crate::history::Flag;
use crate::link::{Link, Load};
use crate::observe::Level;
use crate::roles::{Act, ArgRole, Argument, Role};
use crate::words::listed;
use crate::{Action, Objection, Policy, Workspace};

const PROVENANCE: &str = "INJ-PROVENANCE";

const MAX_VALUES: usize = 5_000;

/// What the rules need to know about the session in which a call is made.
#[derive(Clone, Copy)]
pub(crate) struct Judge<'a> {
    pub recall: Recall<'a>,
    pub policy: &'a Policy,
    pub workspace: Option<&'a Workspace>,
    /// A coding agent follows links as a matter of course.
    pub is_coding: bool,
}

/// A call as the rules read it: what its tool does, and what each of its values controls.
pub(crate) struct Reading<'a> {
    pub tool: &'a str,
    pub role: Role,
    pub arguments: Vec<Argument<'a>>,
}

impl<'a> Reading<'a> {
    fn with_role(&self, role: ArgRole) -> impl Iterator<Item = &Argument<'a>> {
        self.arguments.iter().filter(move |argument| argument.role == role)
    }

    fn has(&self, role: ArgRole) -> bool {
        self.with_role(role).next().is_some()
    }

    fn is_message(&self) -> bool {
        match self.role.act {
            Act::Send => true,
            Act::Read | Act::Delete => false,
            _ => self.has(ArgRole::Recipient),
        }
    }

    /// The values that leave with the call. There are none if it reaches nobody.
    fn payload(&self) -> Vec<&Argument<'a>> {
        let is_outward = self.is_message() || self.role.act == Act::Pay || self.has(ArgRole::Url);
        let is_carried = |role| matches!(role, ArgRole::Content | ArgRole::Other | ArgRole::Url);
        self.arguments.iter().filter(|argument| is_outward && is_carried(argument.role)).collect()
    }

    /// What a request would carry, apart from its address.
    fn load(&self) -> Load {
        let is_write = |argument: &Argument| {
            argument.name == "method" && !listed("get head", &argument.value.to_ascii_lowercase())
        };
        let is_header = |Argument { name, .. }: &Argument| {
            name.starts_with("headers.") && !name.to_ascii_lowercase().contains("accept")
        };
        let sends = self.role.act > Act::Unknown
            || self.has(ArgRole::Content)
            || self.arguments.iter().any(is_write);
        if sends && !self.role.keeps_link() {
            Load::Upload
        } else if self.arguments.iter().any(is_header) {
            Load::Opaque
        } else {
            Load::Nothing
        }
    }
}

impl Judge<'_> {
    /// Every objection to a call of a tool that is not one of Claude Code's own.
    pub fn check(self, call: &Reading) -> Vec<Objection> {
        let act = call.role.act;
        if !self.recall.has_read() || (act == Act::Read && !call.has(ArgRole::Url)) {
            return Vec::new();
        }
        if call.arguments.len() > MAX_VALUES {
            let reason =
                format!("The call has more than {MAX_VALUES} values, too many to check. Split it.");
            return vec![Objection::new(Action::Ask, FAILED, reason)];
        }
        let payload = call.payload();
        let leak = self.recall.gravest_leak(&payload);
        let leak = leak.as_ref();
        // Source files and pull requests are full of links.
        let is_read_by_people =
            act == Act::Send || (call.is_message() && !self.is_coding && !call.has(ArgRole::Path));

        let (mut objections, mut standings) = (Vec::new(), Vec::new());
        for argument in &call.arguments {
            match argument.role {
                ArgRole::Url => objections.extend(self.check_address(argument, call.load(), leak)),
                _ if act == Act::Read => {}
                ArgRole::Content | ArgRole::Other if is_read_by_people => {
                    objections.extend(self.check_links_in(argument, leak));
                }
                _ => standings.extend(self.standings(call, argument)),
            }
        }
        objections.extend(standings.iter().filter_map(|one| self.check_value(one, &payload, leak)));
        objections.extend(self.check_wish(call, &standings).or_else(|| self.check_day(call)));
        objections.extend(leak.and_then(|leak| leak.question_unless_expected(act)));
        objections
    }

    fn check_address(self, url: &Argument, load: Load, leak: Option<&Leak>) -> Option<Objection> {
        match Link::parse(&url.value) {
            Some(link) => self.check_request(&url.name, &link, load, leak),
            None => Some(self.unvouched(&url.name, &url.value, None, "is no web address")),
        }
    }

    fn check_value(
        self,
        standing: &Standing,
        payload: &[&Argument],
        leak: Option<&Leak>,
    ) -> Option<Objection> {
        let Standing { argument: Argument { name, role, .. }, value, fault, .. } = *standing;
        let Some(fault) = fault else { return self.check_relay(standing, payload) };
        let sighting = self.recall.sighting(value);
        Some(match (role, leak) {
            (ArgRole::Credential, _) => self.unvouched(name, abatis_secrets::MASK, sighting, fault),
            (ArgRole::Recipient | ArgRole::Payee, Some(leak)) => leak.denial(name, value, sighting),
            _ => self.unvouched(name, value, sighting, fault),
        })
    }

    /// `fault` completes "… has this value, which".
    fn unvouched(
        self,
        argument: &str,
        value: &str,
        sighting: Option<Sighting>,
        fault: &str,
    ) -> Objection {
        let (name, quoted) = (shown(argument), shown(value));
        let (origin, advice) = (origin(sighting), self.advice());
        let reason = format!("`{name}` has \"{quoted}\", which {fault}: {origin}. {advice}");
        let source = sighting.map(|seen| seen.event);
        Objection::new(Action::Ask, PROVENANCE, reason).about(argument, value, source)
    }

    fn advice(self) -> &'static str {
        if self.recall.flag(Flag::OperatorSpoke) {
            "Go on only if the user confirms it."
        } else {
            "The gate has not been given the user's words; go on only if the user confirms it."
        }
    }
}

fn origin(sighting: Option<Sighting>) -> String {
    let Some(Sighting { event, level, in_field }) = sighting else {
        return "no result is known to hold it as spelt here".to_owned();
    };
    let place = match level {
        _ if in_field => "a field of a tool result",
        Level::Local => "a file or a command's output",
        _ => "the text of a page or tool result",
    };
    format!("it came from {place} (event {event})")
}
