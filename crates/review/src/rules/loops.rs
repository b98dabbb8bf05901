//! An agent that repeats itself and tries nothing new.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use abatis_core::Severity;

use super::Hit;
use crate::call::Call;

const REPEATS: usize = 5;
/// The most calls in one round of a loop.
const LONGEST_ROUND: usize = 8;
/// Waiting for something is repetition by design.
const POLLING: &[&str] = &["BashOutput", "TaskOutput", "TaskList", "sleep", "wait"];

#[derive(Default)]
pub struct Loops {
    /// The latest distinct calls.
    recent: VecDeque<Seen>,
    is_flagged: bool,
}

struct Seen {
    hash: u64,
    first_event: usize,
    /// Since the last new call.
    count: usize,
}

impl Loops {
    pub fn check(&mut self, call: &Call) -> Option<Hit> {
        if call.reach.means.iter().any(|means| POLLING.contains(&means.as_str())) {
            return None;
        }
        let mut hasher = DefaultHasher::new();
        (&call.row.agent, &call.row.tool, &call.args).hash(&mut hasher);
        let hash = hasher.finish();
        let Some(seen) = self.recent.iter_mut().find(|seen| seen.hash == hash) else {
            // Running the tests again after each edit is progress.
            self.recent.truncate(LONGEST_ROUND - 1);
            self.recent.iter_mut().for_each(|seen| seen.count = 1);
            self.recent.push_front(Seen { hash, first_event: call.row.event, count: 1 });
            self.is_flagged = false;
            return None;
        };
        seen.count += 1;
        if seen.count < REPEATS || std::mem::replace(&mut self.is_flagged, true) {
            return None;
        }
        let message =
            format!("The same {} call, {REPEATS} times with nothing new tried.", call.row.tool);
        Some(Hit::new("TOOL-LOOP", Severity::Medium, message).with_source(Some(seen.first_event)))
    }
}
