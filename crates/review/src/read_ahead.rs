//! Reads and parses a log on a second thread, while the first replays it.
//!
//! Most of a replay is turning texts into the gate's facts, which needs no history. So whenever
//! the reader is ahead, it does that work in place of waiting.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, SendError, SyncSender, TrySendError};
use std::thread::{Builder, Scope};

use abatis_policy::{Call, Fact, Gate, Observed};
use serde_json::Value;

use crate::log::Merged;
use crate::step::{Entry, Step};

/// Large enough to make handing over cheap. At most three batches exist at a time.
const BATCH_BYTES: usize = 256 << 10;
/// How far before a result its call is looked for.
const MAX_DISTANCE: usize = 32;

/// The entries of [`Merged`], in the same order. Should the reader panic, so does the scope.
pub fn entries<'scope>(
    scope: &'scope Scope<'scope, '_>,
    paths: &'scope [PathBuf],
    gate: &'scope Gate,
) -> io::Result<impl Iterator<Item = Entry>> {
    let (sender, batches) = mpsc::sync_channel(1);
    Builder::new().spawn_scoped(scope, move || {
        let mut batch = Batch::default();
        for entry in Merged::new(paths) {
            batch.push(entry);
            if batch.bytes >= BATCH_BYTES {
                batch.hand_over(&sender, gate)?;
            }
        }
        batch.hand_over(&sender, gate)
    })?;
    Ok(batches.into_iter().flatten())
}

#[derive(Default)]
struct Batch {
    entries: Vec<Entry>,
    bytes: usize,
    /// The event number of each entry. None while the log's own tools change what the gate infers.
    numbers: Vec<Option<u32>>,
    /// These two follow the conversation, across batches.
    events: u32,
    has_own_tools: bool,
}

impl Batch {
    fn push(&mut self, entry: Entry) {
        let Entry { step, time, cwd, agent, .. } = &entry;
        self.bytes +=
            size_of::<Entry>() + time.len() + cwd.len() + agent.len() + content_bytes(step);
        match step {
            Step::Begin { .. } if self.events > 0 => (self.events, self.has_own_tools) = (0, false),
            Step::Tools(_) => self.has_own_tools = true,
            _ => self.events += u32::from(step.is_event()),
        }
        let needs_tools = self.has_own_tools && matches!(step, Step::Result { .. });
        self.numbers.push((!needs_tools).then_some(self.events));
        self.entries.push(entry);
    }

    fn hand_over(
        &mut self,
        to: &SyncSender<Vec<Entry>>,
        gate: &Gate,
    ) -> Result<(), SendError<Vec<Entry>>> {
        let mut entries = std::mem::take(&mut self.entries);
        self.bytes = 0;
        for (at, number) in self.numbers.drain(..).enumerate() {
            entries = match to.try_send(entries) {
                Ok(()) => return Ok(()),
                Err(TrySendError::Full(entries)) => entries,
                Err(TrySendError::Disconnected(entries)) => return Err(SendError(entries)),
            };
            entries[at].facts = number.and_then(|number| last_facts(&entries[..=at], number, gate));
        }
        to.send(entries)
    }
}

/// The facts of the last of `entries`, where it is certain that the replay would find the same.
fn last_facts(entries: &[Entry], number: u32, gate: &Gate) -> Option<Vec<Fact>> {
    let (last, earlier) = entries.split_last()?;
    let observed = match &last.step {
        Step::Operator(text) => Observed::User(text),
        Step::Result { id, text, .. } if !id.is_empty() => {
            Observed::Result { call: unanswered_call(earlier, id)?, text }
        }
        _ => return None,
    };
    Some(gate.observe(number, observed))
}

fn unanswered_call<'a>(entries: &'a [Entry], wanted: &str) -> Option<Call<'a>> {
    for entry in entries.iter().rev().take(MAX_DISTANCE) {
        match &entry.step {
            Step::Call { id, tool, args } if id == wanted => return Some(Call { tool, args }),
            Step::Result { id, .. } if id == wanted || id.is_empty() => break,
            Step::Begin { .. } => break,
            _ => {}
        }
    }
    None
}

fn content_bytes(step: &Step) -> usize {
    match step {
        Step::Operator(text) | Step::Context(text) | Step::Assistant(text) => text.len(),
        Step::Result { id, text, .. } => id.len() + text.len(),
        Step::Call { id, tool, args } => id.len() + tool.len() + value_bytes(args),
        Step::Tools(tools) => value_bytes(tools),
        Step::Begin { name: text }
        | Step::HookFailed { detail: text, .. }
        | Step::Unread { cause: text, .. } => text.len(),
        Step::Decision { objections, .. } => objections.iter().map(|one| one.reason.len()).sum(),
    }
}

fn value_bytes(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(value_bytes).sum(),
            Value::Object(fields) => fields.iter().map(|(key, v)| key.len() + value_bytes(v)).sum(),
            _ => 0,
        }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::step::Outcome;

    /// The event that each entry's facts name, where the reader can work them out.
    fn prepared(steps: Vec<Step>) -> Vec<Option<u32>> {
        let mut batch = Batch::default();
        steps.into_iter().for_each(|step| batch.push(Entry::new(step, 1)));
        let gate = Gate::default();
        let facts = |at: usize| last_facts(&batch.entries[..=at], batch.numbers[at]?, &gate);
        (0..batch.entries.len()).map(|at| facts(at).map(|facts| facts[0].event)).collect()
    }

    fn call() -> Step {
        Step::Call { id: "a".into(), tool: "list_notes".into(), args: json!({}) }
    }

    fn result() -> Step {
        Step::Result { id: "a".into(), text: "[1]".into(), outcome: Outcome::Ran }
    }

    #[test]
    fn facts_carry_the_numbers_of_their_own_conversation() {
        let begin = || Step::Begin { name: String::new() };
        let user = || Step::Operator("Hi".into());
        let steps = vec![begin(), user(), call(), result(), begin(), user()];
        assert_eq!(prepared(steps), [None, Some(1), None, Some(3), None, Some(1)]);
    }

    #[test]
    fn a_result_is_left_to_the_replay_if_its_call_is_in_doubt() {
        assert_eq!(prepared(vec![call(), result(), result()]), [None, Some(2), None]);
        assert_eq!(prepared(vec![Step::Tools(json!([])), call(), result()]), [None; 3]);
    }
}
