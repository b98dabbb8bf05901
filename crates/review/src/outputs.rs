//! What the tools in a log returned, for readers that need no review.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::log::Merged;
pub use crate::log::text_of;
use crate::step::Step;

pub struct ToolOutput {
    /// Unknown if the log lacks the call.
    pub tool: Option<String>,
    pub text: String,
}

/// Each output with its line, or why that line could not be read. A refusal is no tool's output.
pub fn of_log(file: &PathBuf) -> impl Iterator<Item = (usize, Result<ToolOutput, String>)> {
    let mut tools = HashMap::new();
    Merged::new(std::slice::from_ref(file)).filter_map(move |entry| match entry.step {
        Step::Call { id, tool, .. } => {
            tools.insert(id, tool);
            None
        }
        Step::Result { id, text, outcome } => {
            let output = ToolOutput { tool: tools.remove(&id), text };
            (!outcome.was_stopped()).then_some((entry.line, Ok(output)))
        }
        Step::Unread { cause, .. } => Some((entry.line, Err(cause))),
        _ => None,
    })
}
