//! Probe pools, judges, statistics and gates. Nothing here does I/O.

pub mod advice;
pub mod agent;
mod category;
pub mod check;
pub mod grade;
pub mod judge;
pub mod leaderboard;
pub mod measurement;
pub mod model_judge;
pub mod optimize;
pub mod pool;
mod reply;
pub mod stats;
pub mod verdict;

pub use category::Category;
pub use reply::{Outcome, Reply, Usage};
