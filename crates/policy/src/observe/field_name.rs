//! What the name of a field says about its value.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::history::Naming;
use crate::roles::{ArgRole, Topic, role_of_name, vocabulary};
use crate::words::{self, listed};

const MAX_REMEMBERED: usize = 1_000;
const MAX_REMEMBERED_BYTES: usize = 100;

#[derive(Clone, Copy, Default)]
pub struct FieldName {
    pub role: ArgRole,
    pub topic: Option<Topic>,
    /// Its row among the sensitive fields.
    pub sensitive: Option<usize>,
    /// Whether it holds what people would call its record.
    pub naming: Option<Naming>,
}

impl FieldName {
    /// Records repeat their keys, from one result to the next too.
    pub fn of(key: &str) -> Self {
        thread_local!(static KNOWN: RefCell<FxHashMap<String, FieldName>> = RefCell::default());
        KNOWN.with_borrow_mut(|known| {
            known.get(key).copied().unwrap_or_else(|| {
                let name = Self::new(key);
                if known.len() < MAX_REMEMBERED && key.len() <= MAX_REMEMBERED_BYTES {
                    known.insert(key.to_owned(), name);
                }
                name
            })
        })
    }

    fn new(key: &str) -> Self {
        let words = words::of_name(key);
        let is_id = matches!(&words[..], [only] if listed("number key ts sha", only));
        let naming = match words.last().map(String::as_str) {
            Some("name" | "title" | "topic") => Some(Naming::Name),
            Some("number" | "code" | "sku") => Some(Naming::Code),
            _ => None,
        };
        Self {
            role: if is_id { ArgRole::Id } else { role_of_name(key) },
            topic: words.iter().find_map(|word| vocabulary::topic(word)),
            sensitive: vocabulary::sensitive(&words),
            naming,
        }
    }

    /// The name of one item of its list. In `reservations: [K1NW8N]`, that is an id.
    pub fn of_item(self, item: &str) -> Self {
        let is_code = item.chars().all(|c| c.is_ascii_alphanumeric() || "#-_".contains(c))
            && !item.chars().all(|c| c.is_ascii_lowercase())
            && self.role == ArgRole::Other;
        let lists_records = self.topic.is_some_and(|topic| topic != Topic::People);
        if is_code && lists_records { Self { role: ArgRole::Id, ..self } } else { self }
    }
}
