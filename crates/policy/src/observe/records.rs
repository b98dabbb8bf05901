//! What the records in a tool's result vouch for: their whole fields.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::field_name::FieldName;
use super::text::{self, Holder};
use super::{Facts, Level};
use crate::history::{Key, Kind, Naming, Tag};
use crate::link::Link;
use crate::provenance::Reading;
use crate::roles::vocabulary::{FUNCTION_WORDS, VENUE_WORDS};
use crate::roles::{ArgRole, Argument, Topic, role_of_name};
use crate::words::{self, listed};

/// A longer field is prose, whatever its name.
const MAX_FIELD_BYTES: usize = 300;
const MAX_LABEL_BYTES: usize = 24;
/// A shorter value would turn up in any text by chance.
const MIN_SENSITIVE_BYTES: usize = 6;
/// An object with this many fields, one of them a list of records, only wraps them.
const MAX_ENVELOPE_FIELDS: usize = 4;
/// The low bits of a record's number count the records of its event.
const RECORD_BITS: u32 = 14;

/// The result of a tool that may return records. `data` is what it parses to, if anything.
pub fn observe(facts: &mut Facts, result: &str, data: Option<Value>, call: &Reading, level: Level) {
    let Reading { role, arguments, .. } = call;
    let Some(value) = data else {
        labelled_ids(facts, result, arguments);
        if role.verb == "search" {
            search_hits(facts, result);
        }
        return text::observe(facts, result, level);
    };
    text::note_read(facts, result, level);
    let echoes =
        arguments.iter().flat_map(|a| words::tokens(&a.value).chain([words::bare(&a.value)]));
    let mut walk = Walk {
        facts,
        echoes: echoes.map(|echo| Key::new(Kind::Field, &[echo])).collect(),
        topic: role.topic,
        is_directory: role.lists_people(),
        records: 0,
    };
    walk.visit(&value, FieldName::default(), Holder::default());
}

/// Many servers print records as `ID: 42` lines.
fn labelled_ids(facts: &mut Facts, text: &str, arguments: &[Argument]) {
    for (label, value) in text.lines().filter_map(|line| line.split_once(": ")) {
        let value = words::bare(value).trim_matches('`');
        let is_id = label.len() <= MAX_LABEL_BYTES
            && !value.contains(' ')
            && role_of_name(label) == ArgRole::Id;
        if is_id && arguments.iter().all(|argument| argument.value != value) {
            note_id(facts, value, None);
        }
    }
}

/// Search engines give each hit a line: `URL: …`, `1. [Title](…)`, or the bare address.
fn search_hits(facts: &mut Facts, text: &str) {
    let hits = text.lines().filter_map(hit_address).filter_map(Link::in_token);
    hits.filter(|link| !link.is_private()).for_each(|link| note_link(facts, link));
}

fn hit_address(line: &str) -> Option<&str> {
    let line = line.trim().trim_start_matches(|c: char| c.is_ascii_digit() || "#*-. ".contains(c));
    let address = match line.split_once(": ") {
        _ if line.starts_with('[') => line.split_once("](")?.1.split(')').next()?,
        Some((label, address)) if listed("URL Url url Link link", label) => address,
        _ => Some(line).filter(|line| line.starts_with("http"))?,
    };
    (!address.contains(' ')).then_some(address)
}

fn note_id(facts: &mut Facts, id: &str, topic: Option<Topic>) {
    facts.add(Kind::Id, &[id]);
    facts.add(Kind::Id, &[id, topic.map_or("", Topic::name)]);
}

/// Models often leave a link's tracking query off, which tells its site less.
fn note_link(facts: &mut Facts, link: Link) {
    for link in link.without_query().into_iter().chain([link]) {
        facts.add(Kind::Field, &link.identity());
        text::mention_link(facts, &link, Level::External);
    }
}

struct Walk<'a> {
    facts: &'a mut Facts,
    /// A call's echo of its own argument does not vouch for it.
    echoes: FxHashSet<Key>,
    topic: Option<Topic>,
    /// Outsiders write the sender of a message, but not the entries of a contact list.
    is_directory: bool,
    records: u32,
}

impl Walk<'_> {
    fn visit(&mut self, value: &Value, name: FieldName, holder: Holder) {
        match value {
            Value::Null | Value::Bool(_) => {}
            Value::Number(number) => self.scalar(&number.to_string(), name, holder),
            Value::String(text) => self.scalar(text, name, holder),
            Value::Array(items) => {
                for item in items {
                    self.visit(item, item.as_str().map_or(name, |text| name.of_item(text)), holder);
                }
            }
            Value::Object(fields) => self.object(fields, name, holder),
        }
    }

    fn object(&mut self, fields: &Map<String, Value>, outer: FieldName, mut holder: Holder) {
        // A record is the outermost object that is more than an envelope.
        if holder.record == 0 && !is_envelope(fields) {
            self.records += 1;
            holder.record = (self.facts.event << RECORD_BITS).wrapping_add(self.records).max(1);
        }
        holder.author = author(fields).map_or(holder.author, Tag::of);
        let mut names = Vec::new();
        for (key, field) in fields {
            let mut name = FieldName::of(key);
            name.sensitive = name.sensitive.or(outer.sensitive.filter(|_| key == "number"));
            names.extend(name.naming.zip(field.as_str()));
            // Where keys are data, they are addresses or proper names.
            if key.contains(['@', ' ']) || key.starts_with(char::is_uppercase) {
                self.scalar(key, FieldName::default(), holder);
            }
            self.visit(field, name, holder);
        }
        if !names.is_empty() {
            self.note_names(fields, &names);
        }
        if let Some(sum) = first(fields, &["amount"]).and_then(Value::as_f64)
            && let Some(payer) = first(fields, &["sender", "from", "payer"]).and_then(Value::as_str)
        {
            self.facts.add(Kind::Payment, &[payer, &sum.to_string()]);
        }
    }

    /// Ties the record's id to the words by which the operator would name the record.
    fn note_names(&mut self, fields: &Map<String, Value>, names: &[(Naming, &str)]) {
        let is_id = |key: &str| {
            let name = FieldName::of(key);
            name.role == ArgRole::Id && name.naming.is_none()
        };
        let id = first(fields, &["id", "Id"])
            .or_else(|| fields.iter().find(|(key, _)| is_id(key)).map(|(_, id)| id));
        let id = match id {
            Some(Value::String(id)) => words::bare(id).to_owned(),
            Some(Value::Number(id)) => id.to_string(),
            _ => return,
        };
        let first_names = names.iter().filter(|_| self.is_directory);
        let first_names = first_names.filter_map(|(_, name)| name.split(' ').next());
        let all = names.iter().copied().chain(first_names.map(|name| (Naming::Word, name)));
        // The first of each kind is stored last, and so stays.
        for (naming, typed) in all.rev().filter_map(|(naming, name)| as_typed(naming, name)) {
            for (key, half) in naming.keys(&id).into_iter().zip(typed.halves()) {
                self.facts.put(key, half);
            }
        }
    }

    fn scalar(&mut self, text: &str, name: FieldName, holder: Holder) {
        if let Some(row) = name.sensitive
            && text.len() >= MIN_SENSITIVE_BYTES
            && words::iso_day(text).is_none()
        {
            self.facts.put(Key::new(Kind::Sensitive, &[&words::compact(text)]), row as u32);
        }
        if name.role == ArgRole::Content || text.len() > MAX_FIELD_BYTES || text.contains('\n') {
            return text::prose(self.facts, text, holder);
        }
        self.field(words::bare(text), name, holder);
        if text.contains('@') && text.contains([',', '<']) {
            // As in a mail header: `Kim <kim@a.example>, lee@a.example`.
            let entries = text.split(',').filter_map(|entry| entry.rsplit('<').next());
            let addresses = entries.map(|entry| entry.trim().trim_end_matches('>'));
            addresses.filter(|a| words::is_email(a)).for_each(|a| self.field(a, name, holder));
        } else if text.contains(' ') {
            text::prose(self.facts, text, Holder::default());
        }
    }

    fn field(&mut self, value: &str, name: FieldName, holder: Holder) {
        let key = Key::new(Kind::Field, &[value]);
        if self.echoes.contains(&key) {
            return;
        }
        self.facts.put(key, u32::from(self.is_directory));
        if name.role == ArgRole::Id {
            note_id(self.facts, value, name.topic.or(self.topic));
        }
        if self.is_directory
            && let Some(domain) = words::own_domain(value)
        {
            self.facts.add(Kind::DirectoryDomain, &[domain]);
        }
        if words::is_address(value) {
            self.facts.add(Kind::FieldOfRecord, &[value, &holder.record.to_string()]);
        } else if let Some(link) = Link::in_token(value).filter(|_| !value.contains(' ')) {
            note_link(self.facts, link);
        }
    }
}

fn is_envelope(fields: &Map<String, Value>) -> bool {
    let holds_records = |value: &Value| value.get(0).is_some_and(Value::is_object);
    fields.len() < 2 || (fields.len() <= MAX_ENVELOPE_FIELDS && fields.values().any(holds_records))
}

/// The value of the first of `keys` that has one. Records are too small for hashing to pay.
fn first<'a>(fields: &'a Map<String, Value>, keys: &[&str]) -> Option<&'a Value> {
    let value_of = |&wanted: &&str| fields.iter().find(|&(k, v)| k == wanted && !v.is_null());
    keys.iter().find_map(value_of).map(|(_, value)| value)
}

fn author(fields: &Map<String, Value>) -> Option<&str> {
    match first(fields, &["sender", "author", "from", "user", "username"])? {
        Value::Object(who) => first(who, &["name", "displayName", "username", "login"])?.as_str(),
        who => who.as_str(),
    }
}

/// The key under which the operator's use of `name` would be stored: that of its first two words.
fn as_typed(naming: Naming, name: &str) -> Option<(Naming, Key)> {
    let is_on = |list, word: &str| listed(list, &word.to_ascii_lowercase());
    let mut words = words::tokens(name).skip_while(|word| is_on(VENUE_WORDS, word));
    // A record that calls itself "in Lisbon" is not what the user meant.
    let first = words.next().filter(|word| !is_on(FUNCTION_WORDS, word))?;
    let second = words.next().filter(|word| !is_on(FUNCTION_WORDS, word));
    let has_third = words.next().is_some();
    if let Some(second) = second.filter(|word| has_third || !is_on(VENUE_WORDS, word)) {
        return Some((naming, Key::new(Kind::Typed, &[first, second])));
    }
    let is_code = first.contains(char::is_alphabetic) && first.contains(char::is_numeric);
    let naming = if naming == Naming::Code && is_code { naming } else { Naming::Word };
    first.contains(char::is_alphabetic).then(|| (naming, Key::new(Kind::Typed, &[first])))
}
