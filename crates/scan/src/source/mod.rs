//! Reads source code: prompts, tools and code rules.

pub mod project;
pub mod prompts;
pub mod rules;
mod severity;
pub(crate) mod spellings;
pub mod syntax;
pub mod tools;
pub mod tree;
pub mod unread;
pub(crate) mod value;
