//! A ledger's bytes: a header, facts sorted by key, then a tail that is only ever appended to.
//!
//! The tail holds each event's facts in order of arrival, and now and then a run: a sorted copy of
//! all that came before it in the tail. Every write ends with a seal, so a torn one shows.

use std::ops::Range;

use abatis_policy::{FACTS_VERSION, Fact, Key};

pub const RECORD: usize = 16;
pub const HEADER: usize = 2 * RECORD;
const MAGIC: &[u8; 8] = b"abatisL\n";
const FORMAT_VERSION: u32 = 2;
/// Marks the records of a seal. No fact has this key.
const SEAL: Key = Key(0);

/// How much of its session a ledger knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recall {
    #[default]
    Whole,
    Partial,
    /// A fork, whose parent's facts are still to be copied.
    Forked,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Header {
    /// How many records are sorted.
    pub sorted: u32,
    pub recall: Recall,
}

impl Header {
    pub fn encode(self) -> Vec<u8> {
        let numbers = [FORMAT_VERSION, FACTS_VERSION, self.sorted, self.recall as u32, 0, 0];
        [MAGIC, numbers.map(u32::to_le_bytes).as_flattened()].concat()
    }

    pub fn decode(bytes: &[u8; HEADER]) -> Option<Self> {
        let numbers = bytes.strip_prefix(MAGIC)?.as_chunks().0;
        let [format, facts, sorted, recall] = numbers.first_chunk()?.map(u32::from_le_bytes);
        let recall = *[Recall::Whole, Recall::Partial, Recall::Forked].get(recall as usize)?;
        (format == FORMAT_VERSION && facts == FACTS_VERSION).then_some(Self { sorted, recall })
    }
}

/// The two records that end a write.
#[derive(Clone, Debug, Default)]
pub struct Seal {
    /// The number of the latest event.
    pub event: u32,
    /// The records of the latest run. The recent facts start at its end.
    pub run: Range<usize>,
}

impl Seal {
    pub const RECORDS: usize = 2;

    /// `facts`, and this seal after them.
    pub fn encode(&self, facts: &[Fact]) -> Vec<u8> {
        let run = Fact { key: SEAL, event: self.run.start as u32, detail: self.run.end as u32 };
        let end = Fact { key: SEAL, event: self.event, detail: u32::MAX };
        facts.iter().chain([&run, &end]).map(encode).collect::<Vec<_>>().into_flattened()
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let [run, end] = bytes.as_chunks().0.first_chunk()?.each_ref().map(decode);
        let is_seal = run.key == SEAL && end.key == SEAL && end.detail == u32::MAX;
        is_seal.then_some(Self { event: end.event, run: run.event as usize..run.detail as usize })
    }
}

/// The facts among these records, without the seals.
pub fn facts(bytes: &[u8]) -> impl DoubleEndedIterator<Item = Fact> {
    bytes.as_chunks().0.iter().map(decode).filter(|fact| fact.key != SEAL)
}

fn encode(fact: &Fact) -> [u8; RECORD] {
    (u128::from(fact.key.0) | u128::from(fact.event) << 64 | u128::from(fact.detail) << 96)
        .to_le_bytes()
}

fn decode(record: &[u8; RECORD]) -> Fact {
    let bits = u128::from_le_bytes(*record);
    Fact { key: Key(bits as u64), event: (bits >> 64) as u32, detail: (bits >> 96) as u32 }
}
