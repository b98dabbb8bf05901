//! A call that awaits its result.

use abatis_core::Severity;
use abatis_policy::Objection;
use serde_json::Value;

use crate::reach::{Access, Reach, command_line};
use crate::rules::{Hit, gate};
use crate::step::{Outcome, Verdict};
use crate::timeline::Row;

pub struct Call {
    pub id: String,
    pub args: Value,
    /// The size of the arguments as text.
    pub bytes: usize,
    pub reach: Reach,
    /// The gate's, on replay, and then any others that the log recorded.
    pub objections: Vec<Objection>,
    pub verdict: Option<Verdict>,
    /// What went wrong with a hook that was to decide on it.
    pub failed_hook: Option<String>,
    pub row: Row,
}

impl Call {
    /// Adds what a gate said at the time. It may have had a policy or a history that the log lacks.
    pub fn record(&mut self, mut objections: Vec<Objection>, verdict: Verdict) {
        objections.retain(|recorded| self.objections.iter().all(|own| own.rule != recorded.rule));
        self.objections.extend(objections);
        self.verdict = Some(verdict);
    }

    /// A recorded decision counts for more than the wording of a result.
    pub fn outcome(&self, of_result: Outcome) -> Outcome {
        match self.verdict {
            None => of_result,
            Some(Verdict::Stopped) => Outcome::Denied,
            Some(_) if of_result.was_stopped() || of_result == Outcome::Failed => Outcome::Failed,
            Some(_) => Outcome::Ran,
        }
    }

    pub fn shows_secrets(&self) -> bool {
        let is_env_file =
            |path| abatis_secrets::env_file::is_env_file(abatis_shell::file_name(path));
        self.objections.iter().any(gate::is_printing)
            || self.reach.targets.iter().any(|t| t.access == Access::Read && is_env_file(&t.name))
    }

    /// Its row, with the hits that depend on the outcome.
    pub fn into_row(self, outcome: Outcome) -> Row {
        let mut hits = gate::hits(&self.objections, outcome, self.verdict);
        hits.extend(self.failed_hook.map(|detail| {
            let severity = if outcome.ran() { Severity::High } else { Severity::Low };
            Hit::new(gate::FAILED_OPEN, severity, format!("Its guard gave no answer: {detail}"))
        }));
        hits.extend(self.row.hits);
        Row { outcome: Some(outcome), hits, ..self.row }
    }
}

/// The arguments as a person would scan them: a command as it is, others as `name: value`.
pub fn describe(args: &Value) -> String {
    if let Some(line) = command_line(args) {
        return line.to_owned();
    }
    let mut text = String::new();
    for (name, value) in args.as_object().into_iter().flatten() {
        text.extend([if text.is_empty() { "" } else { ", " }, name, ": "]);
        match value {
            Value::String(_) if abatis_secrets::is_secret_name(name) => {
                text += abatis_secrets::MASK
            }
            Value::String(value) => text += value,
            other => text += &other.to_string(),
        }
    }
    text
}
