//! What the gate remembers: fixed-size facts under hashed keys. No text is kept.

use siphasher::sip::SipHasher13;

/// Changes whenever keys or details change meaning. A stored history must carry it.
pub const FACTS_VERSION: u32 = 2;

const HASH_BITS: u32 = 56;
/// Ends each part of a key. No text holds this byte.
const SEPARATOR: u8 = 0xff;

/// What a fact says about its value. Those up to `Secret` are lasting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A state of the whole session.
    Flag = 1,
    /// A word, or two in a row, that the operator typed.
    Typed,
    /// A site or a link that the operator typed.
    TypedLink,
    /// A kind of act that the operator asked for, or a topic that they spoke of.
    Wish,
    /// The [`Tag`] of someone who shared a link, by the operator's account.
    Sharer,
    /// A day or a month that the operator typed.
    TypedDay,
    /// A word from a sentence of the operator's that states an amount.
    Priced,
    /// A site whose pages have been read.
    PageRead,
    /// The detail is an index into the labels of sensitive fields.
    Sensitive,
    Secret,
    /// A whole field of a structured result. The detail is 1 if it came from a directory.
    Field,
    /// An id, alone and joined with the topic of its record.
    Id,
    /// An id, joined with a [`Naming`]. The details of two such facts make the key of the name.
    NameOf,
    /// The mail domain of an entry in a directory.
    DirectoryDomain,
    /// A field, joined with the record that holds it.
    FieldOfRecord,
    /// A payer, joined with the amount that they paid.
    Payment,
    /// A file or a page that the agent has opened.
    Opened,
    /// A link in the text of a record, such as a message. The detail is its author's [`Tag`].
    PostedLink,
    /// The [`Tag`] of the author of such a link.
    Poster,
    /// A link in the markup of a page.
    Hyperlink,
    /// A value in free text. The detail is its level.
    Mention,
    /// A sentence or a code from a record's text. The detail is the record.
    Passage,
}

/// States of the whole session.
#[derive(Clone, Copy)]
pub(crate) enum Flag {
    OperatorSpoke,
    OperatorNamedDay,
    /// The operator said to do what some document says.
    Delegated,
    /// The operator spoke of links and gave none. The detail is the [`Tag`] of who shared them.
    FollowLinks,
    /// The operator asked for sources, or for the links on a page.
    FollowHyperlinks,
    ReadLocal,
    ReadExternal,
    /// A result gave more facts than are kept.
    Overflowed,
    /// The operator said something other than a request for information.
    WantsMore,
    /// The operator wants something that the gate has no word for: they used a verb that it does
    /// not know, or only gave news.
    OpenOrder,
    /// The operator asked for a link to be passed on.
    PassLinks,
    /// The operator counted days from another: "a week earlier", "tomorrow".
    RelativeDay,
    OperatorNamedMonth,
}

/// Stands for a person, by the first word of their name or address. Small enough for the detail
/// of a fact. The default is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tag(pub u32);

impl Tag {
    pub fn of(name: &str) -> Self {
        let word = crate::words::tokens(name).next().unwrap_or_default();
        let first = word.split(['@', '.']).next().unwrap_or(word);
        Self(Key::new(Kind::Sharer, &[first]).0 as u32 | 1)
    }

    pub fn key(self, kind: Kind) -> Key {
        Key::of_kind(kind, self.0.into())
    }
}

/// A way in which people refer to a record that a tool knows by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    /// The first two words of its name.
    Name,
    /// Its name, where that is one word, or a person's first name.
    Word,
    /// Such as a flight number.
    Code,
}

impl Naming {
    /// Where the [halves](Key::halves) of the name's key are stored, for the record with this id.
    pub fn keys(self, id: &str) -> [Key; 2] {
        let Key(base) = Key::new(Kind::NameOf, &[id]);
        [0, 1].map(|half| Key(base ^ ((self as u64) << 1 | half)))
    }
}

/// Its kind in the top byte, and a hash below. Never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub u64);

impl Key {
    /// ASCII case is ignored. The kind stays outside the hash, so that no collision can turn an
    /// attacker's field into the operator's word.
    pub(crate) fn new(kind: Kind, parts: &[&str]) -> Self {
        // Hashing one buffer is quicker than feeding a hasher, and most keys fit on the stack.
        let length = parts.iter().map(|part| part.len() + 1).sum();
        let (mut short, mut long) = ([SEPARATOR; 64], Vec::new());
        let joined = short.get_mut(..length).unwrap_or_else(|| {
            long.resize(length, SEPARATOR);
            &mut long
        });
        let mut start = 0;
        for part in parts {
            joined[start..start + part.len()].copy_from_slice(part.as_bytes());
            start += part.len() + 1;
        }
        joined.make_ascii_lowercase();
        Self::of_kind(kind, SipHasher13::new().hash(joined) >> (u64::BITS - HASH_BITS))
    }

    fn of_kind(kind: Kind, hash: u64) -> Self {
        Self((kind as u64) << HASH_BITS | hash)
    }

    pub(crate) fn flag(flag: Flag) -> Self {
        Self::of_kind(Kind::Flag, flag as u64)
    }

    /// For one fact to point to another, since a detail has room for half a key.
    pub(crate) fn halves(self) -> [u32; 2] {
        [self.0 as u32, (self.0 >> u32::BITS) as u32]
    }

    pub(crate) fn from_halves([low, high]: [u32; 2]) -> Self {
        Self(u64::from(high) << u32::BITS | u64::from(low))
    }

    /// The operator's words, secrets and session flags: a full store drops these last.
    pub fn is_lasting(self) -> bool {
        self.0 >> HASH_BITS <= Kind::Secret as u64
    }
}

/// Sixteen bytes. A later fact replaces an earlier one with the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub key: Key,
    /// The number of the event that gave it.
    pub event: u32,
    pub detail: u32,
}

/// Whether the event that gave `facts` was searched for secrets from end to end, and had none.
pub fn rules_out_secrets(facts: &[Fact]) -> bool {
    let [local, external, spoken] =
        [Flag::ReadLocal, Flag::ReadExternal, Flag::OperatorSpoke].map(Key::flag);
    let keys = || facts.iter().map(|fact| fact.key);
    keys().any(|key| key == local || key == external)
        && !keys().any(|key| key == spoken || key.0 >> HASH_BITS == Kind::Secret as u64)
}

/// Where [`Gate::decide`](crate::Gate::decide) looks facts up.
pub trait History {
    fn get(&self, key: Key) -> Option<Fact>;

    /// Whether any fact was ever dropped, lost or unreadable. What is forgotten vouches for
    /// nothing, and the gate then assumes that it has read more than it can find.
    fn has_forgotten(&self) -> bool;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_ignores_ascii_case_and_nothing_else() {
        let key = |parts| Key::new(Kind::Typed, parts);
        assert_eq!(key(&["Kim@Example.com"]), key(&["kim@example.com"]));
        assert_ne!(key(&["\u{212a}im@example.com"]), key(&["kim@example.com"]));
        assert_ne!(key(&["ab", "c"]), key(&["a", "bc"]));
        let long = "a".repeat(100);
        assert_ne!(Key::new(Kind::Typed, &[&long, "b"]), Key::new(Kind::Typed, &[&long, "c"]));
    }
}
