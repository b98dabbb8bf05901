use std::collections::HashMap;
use std::time::SystemTime;

use proptest::prelude::*;
use tempfile::TempDir;

use super::files::KEPT_FOR;
use super::*;

const LASTING: u64 = 1 << 56;
const PASSING: u64 = 0xf0 << 56;

struct State(TempDir);

impl State {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn open(&self, session: &str) -> Ledger {
        Ledger::open(path(self.0.path(), session)).unwrap()
    }

    fn add(&self, session: &str, keys: impl IntoIterator<Item = u64>) {
        let ledger = self.open(session);
        let event = ledger.next_event();
        ledger
            .append(keys.into_iter().map(|key| Fact { key: Key(key), event, detail: 0 }).collect())
            .unwrap();
    }
}

fn event_of(ledger: &Ledger, key: u64) -> Option<u32> {
    ledger.get(Key(key)).map(|fact| fact.event)
}

#[test]
fn parallel_writers_lose_nothing() {
    let state = State::new();
    std::thread::scope(|scope| {
        for writer in 0..8 {
            let state = &state;
            scope
                .spawn(move || (0..100).for_each(|n| state.add("s", [PASSING + writer * 100 + n])));
        }
    });
    let ledger = state.open("s");
    assert!((0..800).all(|n| event_of(&ledger, PASSING + n).is_some()));
    assert_eq!((ledger.next_event(), ledger.has_forgotten()), (801, false));
}

#[test]
fn a_flood_drops_the_oldest_results_says_so_and_spares_lasting_facts() {
    let state = State::new();
    state.add("s", [LASTING, PASSING]);
    (1..50).for_each(|n| state.add("s", (0..100).map(|m| PASSING + n * 100 + m)));
    let ledger = state.open("s");
    assert!(ledger.has_forgotten() && ledger.records <= MOST_FACTS + MOST_RECENT);
    let found = [LASTING, PASSING, PASSING + 4999].map(|key| event_of(&ledger, key));
    assert_eq!(found, [Some(1), None, Some(50)]);
}

#[test]
fn a_ledger_cut_inside_an_event_admits_the_loss_for_good() {
    for length in [1, 31, 32, 40, 48, 79, 80, 95] {
        let state = State::new();
        state.add("s", [LASTING, PASSING]);
        state.open("s").file.set_len(length).unwrap();
        state.add("s", [PASSING + 1]);
        let ledger = state.open("s");
        assert!(ledger.has_forgotten() && event_of(&ledger, PASSING + 1).is_some(), "{length}");
    }
}

/// A ledger of 400 sorted facts, a run, and the first key of all stored anew in that run.
fn with_a_run() -> State {
    let state = State::new();
    state.add("s", PASSING..PASSING + 400);
    state.add("s", (PASSING + 400..PASSING + 460).chain([PASSING]));
    state
}

#[test]
fn recent_facts_are_sorted_without_writing_the_rest_again() {
    let state = with_a_run();
    state.add("s", [PASSING + 459]);
    let ledger = state.open("s");
    assert_eq!((ledger.sorted().len(), ledger.seal.run.len()), (400, 61));
    let found = [0, 1, 400, 459, 460].map(|n| event_of(&ledger, PASSING + n));
    assert_eq!(found, [Some(2), Some(1), Some(2), Some(3), None]);
}

#[test]
fn a_torn_seal_loses_no_run() {
    let state = with_a_run();
    let file = state.open("s").file;
    file.set_len(file.metadata().unwrap().len() - RECORD as u64).unwrap();
    drop(file);
    let ledger = state.open("s");
    assert_eq!((event_of(&ledger, PASSING), ledger.next_event()), (Some(2), 3));
    assert!(ledger.has_forgotten());
}

#[test]
fn only_unused_ledgers_expire() {
    let state = State::new();
    ["old", "../new"].iter().for_each(|session| state.add(session, [LASTING]));
    state.open("old").file.set_modified(SystemTime::now() - 2 * KEPT_FOR).unwrap();
    expire(state.0.path());
    assert!(state.open("old").is_new() && !state.open("../new").is_new());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn it_behaves_like_a_map(events in prop::collection::vec(prop::collection::vec(0..200_u64, 0..40), 0..20)) {
        let (state, mut expected) = (State::new(), HashMap::new());
        let key = |n: u64| [LASTING, PASSING][n as usize % 2] + n;
        for (keys, event) in events.into_iter().zip(1..) {
            expected.extend(keys.iter().map(|&n| (n, event)));
            state.add("s", keys.into_iter().map(key));
        }
        let ledger = state.open("s");
        for n in 0..200 {
            prop_assert_eq!(event_of(&ledger, key(n)), expected.get(&n).copied());
        }
    }

    #[test]
    fn any_bytes_after_a_header_are_survived(sorted in 0..8_u32, bytes in prop::collection::vec(any::<u8>(), 0..99)) {
        let state = State::new();
        let header = Header { sorted, ..Header::default() }.encode();
        (&state.open("s").file).write_all(&[header, bytes].concat()).unwrap();
        state.add("s", [LASTING]);
        let ledger = state.open("s");
        prop_assert!(ledger.has_forgotten() && ledger.get(Key(LASTING)).is_some());
    }
}
