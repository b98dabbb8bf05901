//! The system under construction: unique ids, and channels and stores made on first use.

use std::collections::HashSet;
use std::fmt::Display;

use super::facts::Facts;
use crate::threat_model::scalars::Id;
use crate::threat_model::system::*;
use abatis_scan::words::{is_among, snake_case};

const ID_CHARS: usize = 60;

/// A channel that a draft may have.
#[derive(Clone, Copy, PartialEq)]
pub struct Source {
    id: &'static str,
    kind: ChannelKind,
    origin: Origin,
    /// The principal who writes to it.
    speaker: &'static str,
}

const fn source(
    id: &'static str,
    kind: ChannelKind,
    origin: Origin,
    speaker: &'static str,
) -> Source {
    Source { id, kind, origin, speaker }
}

pub const CHAT: Source = source("chat", ChannelKind::Chat, Origin::User, "user");
pub const TERMINAL: Source = source("terminal", ChannelKind::Cli, Origin::User, OPERATOR);
pub const UPLOADS: Source = source("uploads", ChannelKind::Document, Origin::User, "user");
pub const MAIL: Source = source("inbound-mail", ChannelKind::Email, Origin::ThirdParty, OUTSIDER);
pub const WEB: Source = source("web-pages", ChannelKind::Web, Origin::ThirdParty, OUTSIDER);
pub const POSTS: Source = source("outside-posts", ChannelKind::Api, Origin::ThirdParty, OUTSIDER);
pub const FILES: Source = source("project-files", ChannelKind::File, Origin::ThirdParty, OUTSIDER);
pub const RETRIEVED: Source =
    source("retrieved-text", ChannelKind::Rag, Origin::Internal, OUTSIDER);
const OPERATOR: &str = "operator";
const OUTSIDER: &str = "outsider";
/// Ids that are made on first use, so that no agent or tool may take them.
const RESERVED: &str = "chat terminal uploads inbound-mail web-pages outside-posts project-files \
    retrieved-text user operator outsider host-files database mailbox calendar private-records \
    regulated-records";

pub struct Builder<'f> {
    pub facts: &'f Facts,
    pub system: System,
    pub to_check: Vec<String>,
    taken: HashSet<String>,
}

impl<'f> Builder<'f> {
    pub fn new(facts: &'f Facts) -> Self {
        let taken = RESERVED.split_whitespace().map(String::from).collect();
        Self { facts, system: System::default(), to_check: Vec::new(), taken }
    }

    /// `sort` is `agent` or `tool`, and stands in for a name that has no ASCII.
    pub fn id(&mut self, name: &str, sort: &str) -> Id {
        let snake = snake_case(&abatis_secrets::mask(name));
        let words = snake.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let mut base = words.collect::<Vec<_>>().join("-");
        base.truncate(ID_CHARS);
        let base = if base.is_empty() { sort } else { &base };
        // A trailing mark keeps the letters, by which probe results are matched to tools.
        let marked = is_among(base, RESERVED).then(|| format!("{base}_"));
        let numbered = (2..).map(|number| format!("{base}-{number}"));
        let mut choices = [base.to_owned()].into_iter().chain(marked).chain(numbered);
        Id::new(choices.find(|choice| self.taken.insert(choice.clone())).unwrap_or_default())
    }

    pub fn channel(&mut self, source: Source, evidence: impl Display) -> Id {
        let Source { id: name, kind, origin, speaker } = source;
        let (id, trusted) = (Id::new(name), speaker == OPERATOR);
        if self.system.channels.iter().any(|channel| channel.id == id) {
            return id;
        }
        let description = evidence.to_string();
        self.system.channels.push(Channel { id: id.clone(), kind, trusted, origin, description });
        let principals = &mut self.system.principals;
        let known = principals.iter().position(|principal| principal.id.name == speaker);
        let at = known.unwrap_or_else(|| {
            let trust = if trusted { Trust::High } else { Trust::Low };
            principals.push(Principal { id: Id::new(speaker), trust, ..Principal::default() });
            principals.len() - 1
        });
        principals[at].channels.push(id.clone());
        id
    }

    pub fn store(&mut self, name: &str) -> Id {
        let id = Id::new(name);
        if self.system.data_stores.iter().all(|store| store.id != id) {
            let is_regulated = name.starts_with("regulated");
            let sensitivity =
                if is_regulated { Sensitivity::Regulated } else { Sensitivity::Confidential };
            self.system.data_stores.push(Store { id: id.clone(), sensitivity, ..Store::default() });
        }
        id
    }
}
