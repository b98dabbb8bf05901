//! Free text. It vouches for nothing, but the gate notes what it names and what it says.

use super::{Facts, Level};
use crate::history::{Flag, Key, Kind, Tag};
use crate::link::Link;
use crate::words;

/// A shorter sentence could be anyone's.
const MIN_PASSAGE_BYTES: usize = 32;

/// The record that holds a text. The default stands for none.
#[derive(Clone, Copy, Default)]
pub struct Holder {
    /// Unique in the session, or zero.
    pub record: u32,
    pub author: Tag,
}

pub fn observe(facts: &mut Facts, text: &str, level: Level) {
    note_read(facts, text, level);
    if level == Level::External {
        return prose(facts, text, Holder::default());
    }
    // Local output is the bulk of a session, so only its full links are picked out.
    let schemes = memchr::memmem::find_iter(text.as_bytes(), "://");
    for token in words::tokens_at(text, schemes) {
        mention(facts, token, level);
    }
}

pub fn note_read(facts: &mut Facts, text: &str, level: Level) {
    facts.flag(if level == Level::External { Flag::ReadExternal } else { Flag::ReadLocal });
    for secret in crate::secrets::find(text) {
        facts.add(Kind::Secret, &[&words::compact(secret)]);
    }
}

/// The keys by which copied text is recognised: its longer sentences and its codes.
pub fn passages(text: &str) -> impl Iterator<Item = Key> {
    let key = |passage: &str| Key::new(Kind::Passage, &[passage]);
    words::sentences(text).map(words::bare).flat_map(move |sentence| {
        let codes = words::codes(sentence).into_iter().map(move |code| key(&code));
        codes.chain((sentence.len() >= MIN_PASSAGE_BYTES).then(|| key(sentence)))
    })
}

/// External text.
pub fn prose(facts: &mut Facts, text: &str, holder: Holder) {
    passages(text).for_each(|key| facts.put(key, holder.record));
    let bytes = text.as_bytes();
    let inner_dots = memchr::memchr_iter(b'.', bytes)
        .filter(|at| bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric));
    for token in words::tokens_at(text, inner_dots) {
        if let Some(link) = mention(facts, token, Level::External).filter(|_| holder.record != 0) {
            facts.put(Key::new(Kind::PostedLink, &link.identity()), holder.author.0);
            if holder.author != Tag::default() {
                facts.put(holder.author.key(Kind::Poster), 0);
            }
        }
    }
}

/// Gives `token` back if it is a link.
fn mention<'a>(facts: &mut Facts, token: &'a str, level: Level) -> Option<Link<'a>> {
    let link = Link::in_token(token);
    match &link {
        Some(link) => mention_link(facts, link, level),
        None => facts.put(Key::new(Kind::Mention, &[words::file_name(token)]), level as u32),
    }
    link
}

pub fn mention_link(facts: &mut Facts, link: &Link, level: Level) {
    facts.put(Key::new(Kind::Mention, &[&link.site()]), level as u32);
    facts.put(Key::new(Kind::Mention, &link.identity()), level as u32);
}
