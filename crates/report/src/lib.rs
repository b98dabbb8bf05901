//! Renders results. Untrusted text is masked and escaped here, once.

pub mod check;
pub mod detectors;
pub mod escape;
pub mod findings;
pub mod leaderboard;
pub mod optimize;
pub mod template;
pub mod timeline;
pub mod verify;
