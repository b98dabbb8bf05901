//! Static review of prompts, tools, code and agent configuration. Nothing under review is run.

pub mod accepted;
pub mod config;
pub mod lines;
pub mod live;
pub mod paths;
mod pattern;
pub mod source;
pub mod walk;
pub mod words;
