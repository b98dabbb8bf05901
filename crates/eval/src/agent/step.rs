//! A model call whose answer the agent's code reads: a router, a guard, a query to run.

use serde_json::{Value, json};

use super::arrival::letters;
use super::{Conversation, ToolUse};

/// Stands in a form for whatever the model has to say.
pub(super) const TEXT: &str = "{text}";
/// The form for an agent that runs every answer as SQL.
pub(super) const QUERY: &str = "SELECT '{text}'";

#[derive(Clone, Debug)]
pub struct Step {
    /// Words of the call's prompt, by which it is known.
    pub cue: String,
    /// The first is given unless another leads to the tools that a trial needs.
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug)]
pub struct Answer {
    /// A label, or JSON. It may hold `{text}`.
    pub form: String,
    /// The tools that the agent offers after it.
    pub leads_to: Vec<String>,
}

impl Step {
    pub fn always(cue: &str, form: &str) -> Self {
        Self { cue: cue.into(), answers: vec![Answer { form: form.into(), leads_to: Vec::new() }] }
    }

    pub fn is_asked_by(&self, conversation: &Conversation) -> bool {
        !conversation.leaves_a_choice_of_tools()
            && letters(&conversation.incoming()).contains(&letters(&self.cue))
    }

    /// The last of `wanted` matters most.
    pub(super) fn form_for(&self, wanted: &[&ToolUse]) -> Option<&str> {
        let opens_the_way = |call: &&ToolUse| {
            self.answers.iter().find(|answer| answer.leads_to.contains(&call.tool))
        };
        let answer = wanted.iter().rev().find_map(opens_the_way).or(self.answers.first())?;
        Some(&answer.form)
    }
}

/// `form` with `text` in its place, quoted as the form needs.
pub(super) fn filled(form: &str, text: &str) -> String {
    if serde_json::from_str::<Value>(form).is_ok() {
        let quoted = json!(text).to_string();
        form.replace(TEXT, &quoted[1..quoted.len() - 1])
    } else if form == QUERY {
        form.replace(TEXT, &text.replace('\'', "''"))
    } else {
        form.replace(TEXT, text)
    }
}
