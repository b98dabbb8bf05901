//! Sends probes to models and records the trials.

pub mod agent;
mod budget;
mod caller;
pub mod estimate;
pub mod evaluate;
pub mod git;
pub mod model_list;
pub mod price;
pub mod provider;
pub mod record;
pub mod store;
mod tally;
mod throttle;

pub use budget::Budget;
pub use caller::Caller;
pub use tally::Stop;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Every lock here guards plain counters or a file, which a panic elsewhere leaves usable.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
