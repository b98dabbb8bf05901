//! What a session has seen, on disk between hook calls. It holds hashes and no text.
//!
//! A look-up reads a few records however long the session is, and recording an event is one
//! append. Now and then the recent facts are sorted into a run, and only once the runs
//! outweigh the rest is the file written anew.

mod files;
mod format;
#[cfg(test)]
mod tests;

use std::cell::{Cell, OnceCell};
use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;

use abatis_policy::{Fact, History, Key};

pub use self::files::{expire, expire_folder, path};
pub use self::format::Recall;
use self::format::{HEADER, Header, RECORD, Seal};
use crate::store;

const MOST_RECENT: usize = if cfg!(test) { 50 } else { 4096 };
/// Of the lasting facts, and of the others: 16 MB in all.
const MOST_FACTS: usize = if cfg!(test) { 1000 } else { 500_000 };
/// After this many, reading the whole file is the quicker way.
const MOST_LOOK_UPS: usize = if cfg!(test) { 100 } else { 2000 };
/// A search reads this many records at once, which costs little more than one.
const BLOCK: usize = if cfg!(test) { 4 } else { 256 };

/// Locked for as long as it is open.
pub struct Ledger {
    path: PathBuf,
    file: File,
    header: Header,
    /// The records after the header. Zero without a readable header.
    records: usize,
    seal: Seal,
    damaged: Cell<bool>,
    recent: OnceCell<Vec<u8>>,
    look_ups: Cell<usize>,
    all: OnceCell<Vec<Fact>>,
}

impl Ledger {
    /// A session with no ledger gets an empty one.
    pub fn open(path: PathBuf) -> io::Result<Self> {
        let (file, length) = loop {
            let file = store::open(&path)?;
            file.lock()?;
            let metadata = file.metadata()?;
            // While this process waited, another may have replaced the file.
            if metadata.nlink() > 0 {
                break (file, metadata.len() as usize);
            }
        };
        let records = length.saturating_sub(HEADER) / RECORD;
        let (header, seal, damaged, recent, look_ups, all) = Default::default();
        let mut ledger = Self { path, file, header, records, seal, damaged, recent, look_ups, all };
        let is_whole = length == 0
            || (ledger.read_header() && ledger.read_seal() && length.is_multiple_of(RECORD));
        ledger.damaged.set(!is_whole);
        Ok(ledger)
    }

    fn read_header(&mut self) -> bool {
        let mut bytes = [0; HEADER];
        let read = self.file.read_exact_at(&mut bytes, 0);
        let header = read.ok().and_then(|()| Header::decode(&bytes));
        let Some(header) = header.filter(|header| header.sorted as usize <= self.records) else {
            self.records = 0;
            return false;
        };
        self.header = header;
        // Without a seal, the whole tail counts as recent.
        self.seal.run = self.sorted().end..self.sorted().end;
        true
    }

    fn read_seal(&mut self) -> bool {
        let last = self.records.saturating_sub(Seal::RECORDS)..self.records;
        let bytes = self.read(last).unwrap_or_default();
        let fits = |Seal { run, .. }: &Seal| {
            [self.sorted().end, run.start, run.end, self.records].is_sorted()
        };
        let Some(seal) = Seal::decode(&bytes).filter(fits) else {
            let facts = self.facts().unwrap_or_default();
            self.seal.event = facts.iter().map(|fact| fact.event).max().unwrap_or(0);
            return false;
        };
        self.seal = seal;
        true
    }

    pub fn is_new(&self) -> bool {
        self.records == 0 && !self.damaged.get()
    }

    pub fn recall(&self) -> Recall {
        if self.damaged.get() { Recall::Partial } else { self.header.recall }
    }

    pub fn next_event(&self) -> u32 {
        self.seal.event.saturating_add(1)
    }

    /// Stores the facts of the next event.
    pub fn append(mut self, facts: Vec<Fact>) -> io::Result<()> {
        self.seal.event = self.next_event();
        // On a full disk, a length that no whole ledger has still says that facts were lost.
        let torn = (HEADER + self.records * RECORD + 1) as u64;
        self.store(facts).inspect_err(|_| drop(self.file.set_len(torn)))
    }

    fn store(&self, facts: Vec<Fact>) -> io::Result<()> {
        let (mut file, is_whole) = (&self.file, !self.damaged.get());
        if is_whole && self.unsorted().len() + facts.len() <= MOST_RECENT {
            let header = if self.records == 0 { self.header.encode() } else { Vec::new() };
            return file.write_all(&[header, self.seal.encode(&facts)].concat());
        }
        let tail = by_key([self.facts_in(self.seal.run.start..self.records)?, facts].concat());
        let run = self.records..self.records + tail.len();
        if is_whole && run.end <= MOST_FACTS.min(2 * self.sorted().len()) {
            return file.write_all(&Seal { run, ..self.seal }.encode(&tail));
        }
        self.rewrite([self.facts_in(self.sorted())?, tail].concat(), self.recall())
    }

    pub fn set_recall(self, recall: Recall) -> io::Result<()> {
        self.rewrite(self.facts()?, recall)
    }

    /// Puts the facts of `parent` before this ledger's own.
    pub fn inherit(mut self, parent: &Self) -> io::Result<()> {
        let later =
            |fact: Fact| Fact { event: fact.event.saturating_add(parent.seal.event), ..fact };
        let facts =
            parent.facts()?.into_iter().chain(self.facts()?.into_iter().map(later)).collect();
        self.seal.event = self.seal.event.saturating_add(parent.seal.event);
        self.rewrite(facts, if parent.has_forgotten() { Recall::Partial } else { Recall::Whole })
    }

    fn rewrite(&self, facts: Vec<Fact>, mut recall: Recall) -> io::Result<()> {
        let mut facts = by_key(facts);
        let mut passing = facts.split_off(facts.partition_point(|fact| fact.key.is_lasting()));
        for shelf in [&mut facts, &mut passing].into_iter().filter(|shelf| shelf.len() > MOST_FACTS)
        {
            shelf.select_nth_unstable_by_key(MOST_FACTS / 2, |fact| Reverse(fact.event));
            shelf.truncate(MOST_FACTS / 2);
            shelf.sort_unstable_by_key(|fact| fact.key.0);
            recall = Recall::Partial;
        }
        facts.append(&mut passing);
        let header = Header { sorted: facts.len() as u32, recall };
        let seal = Seal { run: facts.len()..facts.len(), ..self.seal };
        let next = self.path.with_extension("next");
        let mut file = store::open(&next)?;
        file.set_len(0)?;
        file.write_all(&header.encode())?;
        file.write_all(&seal.encode(&facts))?;
        fs::rename(next, &self.path)
    }

    fn sorted(&self) -> Range<usize> {
        0..self.header.sorted as usize
    }

    fn unsorted(&self) -> Range<usize> {
        self.seal.run.end..self.records
    }

    /// Oldest first where two have the same key.
    fn facts(&self) -> io::Result<Vec<Fact>> {
        let tail = self.seal.run.start..self.records;
        Ok([self.facts_in(self.sorted())?, self.facts_in(tail)?].concat())
    }

    fn facts_in(&self, records: Range<usize>) -> io::Result<Vec<Fact>> {
        self.read(records).map(|bytes| format::facts(&bytes).collect())
    }

    fn read(&self, records: Range<usize>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; records.len() * RECORD];
        let offset = HEADER + records.start * RECORD;
        self.file.read_exact_at(&mut bytes, offset as u64).map(|()| bytes)
    }

    fn or_damaged<T: Default>(&self, read: io::Result<T>) -> T {
        read.inspect_err(|_| self.damaged.set(true)).unwrap_or_default()
    }

    fn among_recent(&self, key: Key) -> Option<Fact> {
        let recent = self.recent.get_or_init(|| self.or_damaged(self.read(self.unsorted())));
        format::facts(recent).rfind(|fact| fact.key == key)
    }

    fn among_sorted(&self, mut records: Range<usize>, key: Key) -> Option<Fact> {
        while records.len() > BLOCK {
            let middle = records.start.midpoint(records.end);
            let fact = self.or_damaged(self.facts_in(middle..middle + 1)).pop()?;
            if key.0 < fact.key.0 {
                records.end = middle;
            } else {
                records.start = middle;
            }
        }
        format::facts(&self.or_damaged(self.read(records))).find(|fact| fact.key == key)
    }
}

impl History for Ledger {
    fn get(&self, key: Key) -> Option<Fact> {
        if self.look_ups.replace(self.look_ups.get() + 1) < MOST_LOOK_UPS {
            return (self.among_recent(key))
                .or_else(|| self.among_sorted(self.seal.run.clone(), key))
                .or_else(|| self.among_sorted(self.sorted(), key));
        }
        let all = self.all.get_or_init(|| by_key(self.or_damaged(self.facts())));
        all.binary_search_by_key(&key.0, |fact| fact.key.0).ok().map(|at| all[at])
    }

    fn has_forgotten(&self) -> bool {
        self.recall() != Recall::Whole
    }
}

/// Sorted. Of two facts with one key, the later stays.
fn by_key(mut facts: Vec<Fact>) -> Vec<Fact> {
    facts.sort_by_key(|fact| fact.key.0);
    facts.dedup_by(|later, kept| {
        let same = later.key == kept.key;
        if same {
            *kept = *later;
        }
        same
    });
    facts
}
