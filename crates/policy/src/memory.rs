//! A history that is kept in memory.

use rustc_hash::FxHashMap;

use crate::history::{Fact, History, Key};

const DEFAULT_CAPACITY: usize = 900_000;

/// Takes at most about 20 MB.
#[derive(Debug)]
pub struct Memory {
    lasting: Generations,
    passing: Generations,
    generation_size: usize,
    forgot: bool,
}

impl Default for Memory {
    fn default() -> Self {
        Self::with_capacity(DEFAULT_CAPACITY)
    }
}

impl Memory {
    pub fn with_capacity(facts: usize) -> Self {
        let (lasting, passing) = Default::default();
        Self { lasting, passing, generation_size: facts / 4, forgot: false }
    }

    /// For when an event could not be read: it may have been any result.
    pub fn mark_incomplete(&mut self) {
        self.forgot = true;
    }
}

impl Extend<Fact> for Memory {
    fn extend<I: IntoIterator<Item = Fact>>(&mut self, facts: I) {
        for fact in facts {
            let shelf = if fact.key.is_lasting() { &mut self.lasting } else { &mut self.passing };
            if shelf.young.len() >= self.generation_size {
                self.forgot |= !shelf.old.is_empty();
                shelf.old.clear();
                std::mem::swap(&mut shelf.old, &mut shelf.young);
            }
            shelf.young.insert(fact.key, (fact.event, fact.detail));
        }
    }
}

impl History for Memory {
    fn get(&self, key: Key) -> Option<Fact> {
        let shelf = if key.is_lasting() { &self.lasting } else { &self.passing };
        let &(event, detail) = shelf.young.get(&key).or_else(|| shelf.old.get(&key))?;
        Some(Fact { key, event, detail })
    }

    fn has_forgotten(&self) -> bool {
        self.forgot
    }
}

/// When the young one is full, the old one is forgotten.
#[derive(Debug, Default)]
struct Generations {
    young: Table,
    old: Table,
}

/// The event and the detail of each fact. Keys are hashes already, so a cheap hasher will do.
type Table = FxHashMap<Key, (u32, u32)>;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::Kind;

    fn fact(kind: Kind, value: &str) -> Fact {
        Fact { key: Key::new(kind, &[value]), event: 1, detail: 0 }
    }

    #[test]
    fn a_flood_of_results_is_admitted_and_spares_the_operators_words() {
        let mut memory = Memory::with_capacity(40);
        memory.extend([fact(Kind::Typed, "kim"), fact(Kind::Field, "first")]);
        assert!(!memory.has_forgotten());
        memory.extend((0..100).map(|n| fact(Kind::Field, &n.to_string())));
        assert!(memory.has_forgotten());
        assert!(memory.get(fact(Kind::Field, "first").key).is_none());
        assert!(memory.get(fact(Kind::Field, "99").key).is_some());
        assert!(memory.get(fact(Kind::Typed, "kim").key).is_some());
    }
}
