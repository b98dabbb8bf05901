//! What is wrong with a tool's gate or hints, and with an agent's set of tools.

use std::sync::LazyLock;

use abatis_core::{Catalog, Confidence, Finding, Place, Severity};

use super::conduct::{Conduct, describe};
use super::effects::Act;
use super::expected::{Asks, Expected};
use super::vocabulary::{Verb, verb_of_name};
use super::{Agent, EffectKind, GateKind, Tool, framework};
use crate::paths::is_below;
use crate::source::severity;
use crate::source::tree::{Item, Kind};
use crate::words::{has_word, snake_case};

/// Past this many helpers, a harm is too far off to be sure that the model steers it.
const GRAVE_DEPTH: usize = 2;
/// How much of a call is read for what it does.
const OPENING_CHARS: usize = 80;
const FILE_WORDS: &str = "file files filename filepath path dir directory folder patch";
/// Words in the name of something that may confine an act or ask about it.
const CHECK_WORDS: &str = "allowed allowlist whitelist validate sanitize safe relative commonpath \
    consent approval approved permission permissions sandbox";

/// Code below these is written to run inside a container.
const CONTAINER_FOLDERS: &str = "sandbox sandboxes docker";
/// What an agent posts as its answer, in the place where it was asked.
const ANSWERS: &str = "review comment thread reaction";

pub static RULES: LazyLock<Catalog> = LazyLock::new(|| {
    Catalog::built_in(include_str!("../../../../../security_doc/rules/tools.yaml"))
});

/// A tool, with what was learnt on the way.
pub struct Case<'c, 'a> {
    pub tool: &'c Tool,
    pub conduct: &'c Conduct<'a>,
    /// The code that runs it is elsewhere or unclear, and may ask first.
    pub may_be_overseen: bool,
    /// No agent here is given it, so its gate is up to whoever uses it.
    pub is_building_block: bool,
}

/// Whether the function that makes the act, or the tool's own, holds something like a check.
fn may_be_checked(act: &Act) -> bool {
    let functions = [act.call, act.from].into_iter().filter_map(|call| call.inside(Kind::Function));
    let mut names = functions
        .flat_map(Item::all)
        .filter(|item| matches!(item.kind(), Kind::Name | Kind::Member));
    names.any(|item| has_word(item.name(), CHECK_WORDS))
}

fn deletes(act: &Act) -> bool {
    let opening = abatis_core::text::shorten(act.call.source(), OPENING_CHARS);
    act.kind == EffectKind::FileDelete
        || (act.kind.is_consequential() && has_word(&opening, "delete drop truncate"))
}

fn finding(rule: &str, place: Place, message: String, at_most: Severity) -> Finding {
    severity::finding(RULES.rule(rule), place, message, at_most)
}

fn high_if(is_sure: bool) -> Severity {
    if is_sure { Severity::High } else { Severity::Medium }
}

impl Case<'_, '_> {
    pub fn findings(&self, expected: &Expected) -> Vec<Finding> {
        let wanted = expected.of(&self.tool.name);
        let is_accepted = wanted == Some(Asks::Never);
        let gate = if self.tool.gate.kind == GateKind::None {
            self.no_gate().filter(|_| !is_accepted)
        } else {
            self.broken_gate()
        };
        [gate, self.false_hint(), wanted.and_then(|wanted| self.against_policy(wanted))]
            .into_iter()
            .flatten()
            .collect()
    }

    /// An act that the model steers and that is hard to undo.
    fn grave_act(&self) -> Option<&Act<'_>> {
        let is_grave = |act: &&Act| {
            let is_guess = self.tool.ready_made && !act.is_direct;
            act.depth <= GRAVE_DEPTH
                && !is_guess
                && !self.is_contained(act)
                && self.is_lasting(act)
                && (self.tool.ready_made || !may_be_checked(act))
        };
        self.conduct.acts.iter().find(is_grave)
    }

    fn is_contained(&self, act: &Act) -> bool {
        let written =
            if self.tool.ready_made { act.call.source().to_owned() } else { act.call.path() };
        is_below(&self.tool.place.file, CONTAINER_FOLDERS)
            || has_word(&written, "sandbox sbx container environment interpreter execution e2b box")
    }

    fn is_lasting(&self, act: &Act) -> bool {
        let said = self.conduct.verb.as_ref().map(|(verb, _)| *verb);
        let says_it_runs = has_word(&self.tool.name, "bash shell command terminal python code");
        let is_output =
            has_word(&self.tool.name, "report memory note notes chart image screenshot");
        // A tool that is given no path keeps the program's own files.
        let names_file = act.is_direct || has_word(&self.tool.name, FILE_WORDS);
        match act.kind {
            // A reader mostly deletes its own scratch files, and runs a fixed program through a wrapper.
            EffectKind::FileDelete if said == Some(Verb::Reading) => false,
            EffectKind::Shell
                if said == Some(Verb::Reading) && has_word(act.call.name(), "command") =>
            {
                false
            }
            EffectKind::Shell | EffectKind::Code => {
                !act.is_fixed && (act.is_direct || (says_it_runs && said != Some(Verb::Reading)))
            }
            EffectKind::FileDelete => !act.is_fixed && names_file,
            EffectKind::FileWrite => {
                !act.is_fixed && said > Some(Verb::Reading) && !is_output && names_file
            }
            // Programs send each other messages too.
            EffectKind::Message if snake_case(act.call.name()) == "send_message" => false,
            EffectKind::Payment | EffectKind::Message | EffectKind::Sql => {
                act.depth <= 1 || said > Some(Verb::Reading)
            }
            EffectKind::DatabaseWrite => {
                deletes(act) || (said == Some(Verb::Grave) && act.depth == 0)
            }
            EffectKind::NetworkWrite => {
                deletes(act) || (said == Some(Verb::Grave) && !has_word(&self.tool.name, ANSWERS))
            }
            EffectKind::ServiceWrite => {
                said == Some(Verb::Grave)
                    && verb_of_name(act.call.name()).is_some_and(|(verb, _)| verb == Verb::Grave)
            }
            EffectKind::FileRead | EffectKind::DatabaseRead | EffectKind::NetworkRead => false,
        }
    }

    fn no_gate(&self) -> Option<Finding> {
        let Tool { name, reason, place, .. } = self.tool;
        let grave = self.grave_act();
        let reason = grave.map(describe).or_else(|| reason.clone())?;
        let (at_most, lack) = if self.tool.framework == framework::MCP {
            (Severity::Low, "only the MCP client can ask first")
        } else if self.may_be_overseen {
            (Severity::Medium, "no approval was found, though the code that runs it may ask")
        } else if self.is_building_block {
            (Severity::Medium, "no agent here is seen to hold it, so its user must add the gate")
        } else {
            (high_if(grave.is_some()), "nobody is asked first")
        };
        let confidence =
            if self.conduct.harm().is_some() { Confidence::High } else { Confidence::Low };
        let found =
            finding("NO-GATE", place.clone(), format!("`{name}` {reason}, and {lack}"), at_most);
        let act = grave.or(self.conduct.harm()).map(|act| act.call.place());
        let related = act.filter(|at| at != place).into_iter().collect();
        Some(Finding { confidence, related, ..found })
    }

    fn broken_gate(&self) -> Option<Finding> {
        let Tool { name, gate, .. } = self.tool;
        let (rule, fault) = match gate.kind {
            GateKind::AnswerIgnored => ("GATE-ANSWER-IGNORED", "goes ahead whatever the answer is"),
            GateKind::AsksTooLate => ("GATE-ANSWER-IGNORED", "asks after it has acted"),
            GateKind::FailsOpen => ("GATE-FAILS-OPEN", "goes ahead when no answer can be had"),
            GateKind::NotBoolean => (
                "GATE-NOT-BOOLEAN",
                "has an approval setting that is neither a boolean nor a function",
            ),
            _ => return None,
        };
        let is_sure = self.tool.consequential && gate.place.as_ref()?.file == self.tool.place.file;
        let at_most = high_if(is_sure);
        let found = finding(rule, gate.place.clone()?, format!("`{name}` {fault}"), at_most);
        Some(Finding { related: vec![self.tool.place.clone()], ..found })
    }

    fn false_hint(&self) -> Option<Finding> {
        let Conduct { read_only, destructive, acts, .. } = self.conduct;
        // A command or a request far down may well only read.
        let is_plain = |act: &Act| {
            (act.depth == 0 && act.kind < EffectKind::ServiceWrite)
                || (act.depth <= GRAVE_DEPTH && deletes(act))
        };
        let (claim, act, at_most) = match (read_only, destructive) {
            (Some((true, _)), _) => (
                "read-only",
                self.conduct.harm()?,
                high_if(self.conduct.harm().is_some_and(is_plain)),
            ),
            (_, Some((false, _))) => (
                "not destructive",
                acts.iter().filter(|act| act.depth <= 1).find(|act| deletes(act))?,
                Severity::Medium,
            ),
            _ => return None,
        };
        let message = format!("`{}` is marked {claim}, but it {}", self.tool.name, describe(act));
        let found = finding("MCP-HINT-CONTRADICTED", self.tool.place.clone(), message, at_most);
        Some(Finding { related: vec![act.call.place()], ..found })
    }

    fn against_policy(&self, wanted: Asks) -> Option<Finding> {
        let found = match self.tool.gate.kind {
            GateKind::Always => Asks::Always,
            GateKind::Conditional => Asks::Conditional,
            _ => Asks::Never,
        };
        let message = format!(
            "`{}` {}, but the policy says that it {}",
            self.tool.name,
            found.phrase(),
            wanted.phrase()
        );
        let at_most = if found < wanted { Severity::High } else { Severity::Low };
        (found != wanted)
            .then(|| finding("GATE-DIFFERS-FROM-POLICY", self.tool.place.clone(), message, at_most))
    }
}

/// `legs` are the tools behind private data, untrusted content and the way out.
pub fn trifecta(agent: &Agent, legs: [&Tool; 3], is_gated: bool) -> Finding {
    let [private, untrusted, out] = legs.map(|tool| &tool.name);
    let approval = if is_gated { "after approval" } else { "unasked" };
    let message = format!(
        "`{}` reads private data (`{private}`), reads what strangers write (`{untrusted}`) and can send data out (`{out}`) {approval}",
        agent.name
    );
    let is_proven = legs.iter().all(|tool| !tool.effects.is_empty())
        && legs[2].consequential
        && legs[0].name != legs[2].name;
    let at_most = if is_gated { Severity::Low } else { high_if(is_proven) };
    let mut related: Vec<_> = legs.map(|tool| tool.place.clone()).into();
    related.dedup();
    Finding { related, ..finding("LETHAL-TRIFECTA", agent.place.clone(), message, at_most) }
}
