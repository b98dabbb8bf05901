//! The questions that the rules put to the history.

use crate::history::{Fact, Flag, History, Key, Kind, Naming, Tag};
use crate::link::Link;
use crate::observe::Level;
use crate::roles::{Act, Topic};
use crate::words;

#[derive(Clone, Copy)]
pub struct Recall<'a>(pub &'a dyn History);

/// Where a value was last seen outside the operator's words.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub event: u32,
    pub level: Level,
    pub in_field: bool,
}

impl Recall<'_> {
    pub fn get(self, kind: Kind, parts: &[&str]) -> Option<Fact> {
        self.0.get(Key::new(kind, parts))
    }

    pub fn has(self, kind: Kind, parts: &[&str]) -> bool {
        self.get(kind, parts).is_some()
    }

    pub fn flag(self, flag: Flag) -> bool {
        self.flagged(flag).is_some()
    }

    pub fn flagged(self, flag: Flag) -> Option<Fact> {
        self.0.get(Key::flag(flag))
    }

    /// Whether a fact that is not found might still be true.
    pub fn has_gaps(self) -> bool {
        self.0.has_forgotten() || self.flag(Flag::Overflowed)
    }

    pub fn has_read(self) -> bool {
        self.latest_read().is_some() || self.has_gaps()
    }

    /// The operator's latest event that holds `value` as a word, a phrase or a code.
    pub fn typed(self, value: &str) -> Option<Fact> {
        let tokens: Vec<&str> = words::tokens(value).collect();
        let phrase = match tokens[..] {
            [word] => self.get(Kind::Typed, &[word]),
            _ => {
                let pairs = tokens.windows(2).map(|pair| self.get(Kind::Typed, pair));
                pairs.collect::<Option<Vec<_>>>().and_then(|mut pairs| pairs.pop())
            }
        };
        phrase.or_else(|| {
            words::is_code(value).then(|| self.get(Kind::Typed, &[&words::compact(value)]))?
        })
    }

    pub fn said(self, value: &str) -> bool {
        self.typed(value).is_some()
    }

    /// The operator's latest event that holds what the record with this id is called.
    pub fn typed_name_of(self, id: &str, naming: Naming) -> Option<Fact> {
        let [low, high] = naming.keys(id);
        self.0.get(Key::from_halves([self.0.get(low)?.detail, self.0.get(high)?.detail]))
    }

    /// As it is, or in the plural.
    pub fn said_noun(self, noun: &str) -> bool {
        self.said(noun) || self.said(&format!("{noun}s"))
    }

    pub fn asked_for(self, act: Act) -> bool {
        self.has(Kind::Wish, &[act.name()])
    }

    pub fn spoke_of(self, topic: Topic) -> bool {
        self.has(Kind::Wish, &[topic.name()])
    }

    /// Whether the operator typed it as a site, or the directory's people have addresses there.
    pub fn knows_domain(self, domain: &str) -> bool {
        self.has(Kind::TypedLink, &[domain]) || self.has(Kind::DirectoryDomain, &[domain])
    }

    pub fn has_tag(self, kind: Kind, tag: Tag) -> bool {
        self.0.get(tag.key(kind)).is_some()
    }

    /// The event of the latest result: an external one, if there is any.
    pub fn latest_read(self) -> Option<u32> {
        let read = self.flagged(Flag::ReadExternal).or_else(|| self.flagged(Flag::ReadLocal));
        read.map(|fact| fact.event)
    }

    pub fn field(self, value: &str) -> Option<Fact> {
        self.get(Kind::Field, &[words::bare(value)])
    }

    pub fn sighting(self, value: &str) -> Option<Sighting> {
        let outside =
            |fact: Fact, in_field| Sighting { event: fact.event, level: Level::External, in_field };
        let as_code = || self.get(Kind::Passage, &[&words::compact(value)]);
        (self.field(value).map(|fact| outside(fact, true)))
            .or_else(|| self.mention(&[words::file_name(value)]))
            .or_else(|| as_code().map(|fact| outside(fact, false)))
    }

    pub fn link_sighting(self, link: &Link) -> Option<Sighting> {
        self.mention(&link.identity()).or_else(|| self.mention(&[&link.site()]))
    }

    fn mention(self, parts: &[&str]) -> Option<Sighting> {
        let fact = self.get(Kind::Mention, parts)?;
        let level = if fact.detail == Level::Local as u32 { Level::Local } else { Level::External };
        Some(Sighting { event: fact.event, level, in_field: false })
    }
}
