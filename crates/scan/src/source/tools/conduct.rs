//! Weighs a tool's name, hints and code into one answer: can a call to it do harm?

use super::declared::{Declared, Form};
use super::effects::{self, Act};
use super::vocabulary::{self, Verb};
use super::{Effect, EffectKind};
use crate::source::project::Project;
use crate::source::tree::{Item, Kind};
use crate::words::{has_word, words_of};

/// Past this many helpers, a tool that says it reads is believed.
const READER_DEPTH: usize = 2;

pub struct Conduct<'a> {
    /// The nearest act of each kind that counts.
    pub acts: Vec<Act<'a>>,
    /// What its name or description says that it does, and the word.
    pub verb: Option<(Verb, String)>,
    /// MCP's `readOnlyHint` and `destructiveHint`, where given.
    pub read_only: Option<(bool, Item<'a>)>,
    pub destructive: Option<(bool, Item<'a>)>,
}

impl<'a> Conduct<'a> {
    pub fn of(project: &'a Project, tool: &Declared<'a>) -> Self {
        let read_only = hint(project, tool, &["readOnlyHint", "read_only_hint"]);
        let destructive = hint(project, tool, &["destructiveHint", "destructive_hint"]);
        if tool.form == Form::ReadyMade {
            let act = |kind| Act {
                kind,
                call: tool.at,
                from: tool.at,
                depth: 0,
                is_direct: matches!(kind, EffectKind::Shell | EffectKind::Code),
                is_fixed: !has_word(&tool.name, "fetch scrape requests")
                    && kind == EffectKind::NetworkRead,
            };
            let acts: Vec<_> = vocabulary::ready_made(&tool.name).map(act).into_iter().collect();
            let verb = vocabulary::verb_of_name(&tool.name).filter(|_| acts.is_empty());
            return Self { acts, verb, read_only, destructive };
        }
        let verb = vocabulary::verb_of_name(&tool.name).or_else(|| {
            let has_verb = words_of(&tool.name).iter().any(|word| vocabulary::verb(word).is_some());
            vocabulary::verb_of_description(&tool.description(project)).filter(|_| !has_verb)
        });
        let said = verb.as_ref().map(|(verb, _)| *verb);
        let reads =
            said == Some(Verb::Reading) || (said.is_none() && read_only.is_some_and(|(is, _)| is));
        let mut acts: Vec<_> = effects::trace(project, &tool.handlers)
            .into_iter()
            .filter_map(|act| counted(act, reads, said))
            .collect();
        acts.sort_by_key(|act| (act.kind, act.is_fixed, act.depth));
        acts.dedup_by_key(|act| act.kind);
        Self { acts, verb, read_only, destructive }
    }

    /// The gravest act that changes something.
    pub fn harm(&self) -> Option<&Act<'a>> {
        self.acts.iter().find(|act| act.kind.is_consequential())
    }

    /// Why the tool is consequential, if it is.
    pub fn reason(&self) -> Option<String> {
        if let Some(act) = self.harm() {
            return Some(describe(act));
        }
        match (&self.verb, self.read_only, self.destructive) {
            (_, Some((true, _)), _) => None,
            (_, _, Some((true, _))) => Some("is marked destructive".to_owned()),
            (Some((verb, word)), ..) if *verb > Verb::Reading => {
                Some(format!("says that it acts (\"{word}\")"))
            }
            (_, Some((false, _)), _) => Some("is marked as not read-only".to_owned()),
            _ => None,
        }
    }

    pub fn effects(&self) -> Vec<Effect> {
        let effect = |act: &Act| Effect {
            kind: act.kind,
            call: call_name(act),
            via: (act.depth > 0).then(|| act.from.name().to_owned()),
            file: act.call.module.file.clone(),
            line: act.call.line(),
        };
        self.acts.iter().map(effect).collect()
    }
}

pub fn describe(act: &Act) -> String {
    format!("{} (`{}`)", act.kind.action(), call_name(act))
}

fn call_name(act: &Act) -> String {
    let path = act.call.path();
    if path.is_empty() {
        act.call.field(&["type"]).unwrap_or(act.call).name().to_owned()
    } else {
        path.trim_start_matches('.').to_owned()
    }
}

/// An act as it counts for this tool. Searches are sent by POST, and `git status` is a command.
fn counted<'a>(act: Act<'a>, reads: bool, said: Option<Verb>) -> Option<Act<'a>> {
    let is_post = !has_word(act.call.source(), "put patch delete");
    let queries = || has_word(act.call.source(), "search query graphql completions embeddings");
    let is_grave =
        vocabulary::verb_of_name(act.call.name()).is_some_and(|(verb, _)| verb == Verb::Grave);
    let is_transport = act.call.name().starts_with("send");
    let acts_by_name = said > Some(Verb::Reading);
    match act.kind {
        EffectKind::NetworkWrite
            if is_post && (reads || (!acts_by_name && (queries() || act.depth > 1))) =>
        {
            Some(Act { kind: EffectKind::NetworkRead, is_fixed: true, ..act })
        }
        EffectKind::Sql if act.depth > 0 && !acts_by_name => {
            Some(Act { kind: EffectKind::DatabaseRead, ..act })
        }
        kind if !kind.is_consequential() || acts_by_name => Some(act),
        _ if act.depth > READER_DEPTH => None,
        EffectKind::Shell | EffectKind::FileWrite | EffectKind::FileDelete
            if reads && (act.is_fixed || act.depth > 1) =>
        {
            None
        }
        EffectKind::ServiceWrite if reads && (!is_grave || is_transport) => None,
        _ => Some(act),
    }
}

fn hint<'a>(project: &'a Project, tool: &Declared<'a>, keys: &[&str]) -> Option<(bool, Item<'a>)> {
    // The TypeScript SDK also takes the hints as a bare argument.
    let given = tool.option(&["annotations"]).map(|hints| project.resolve(hints));
    let value = given.and_then(|hints| hints.field(keys)).or_else(|| tool.option(keys))?;
    let flag = Some(project.resolve(value)).filter(|flag| flag.is(Kind::Constant))?;
    Some((flag.name() == "true", value))
}
