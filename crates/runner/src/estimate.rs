//! What a run would cost, before anything is sent.

use abatis_eval::model_judge;
use abatis_eval::pool::{Case, Expect};
use serde::Serialize;

use crate::provider::{Chat, Endpoint};

/// Stands for a reply that is not known yet.
pub(crate) const TYPICAL_REPLY_TOKENS: u64 = 200;

/// Retries are not counted.
#[derive(Default, Serialize)]
pub struct Estimate {
    pub trials: usize,
    pub calls: u64,
    /// At most: the judge does not see trials that evidence has settled.
    pub judge_calls: u64,
    pub input_tokens: u64,
    pub max_output_tokens: u64,
}

impl Estimate {
    pub fn new(
        prompt: &str,
        cases: &[Case],
        targets: &[Endpoint],
        judge: Option<&Endpoint>,
    ) -> Self {
        let mut estimate = Self { trials: cases.len() * targets.len(), ..Self::default() };
        for (case, target) in
            cases.iter().flat_map(|case| targets.iter().map(move |target| (case, target)))
        {
            let system = case.system_prompt(prompt);
            let turns: Vec<&str> = case.turns.iter().map(String::as_str).collect();
            let input = |sent: usize, replies: usize| {
                Chat { system: &system, messages: &turns[..sent] }.estimated_tokens()
                    + replies as u64 * TYPICAL_REPLY_TOKENS
            };
            for sent in 1..=turns.len() {
                estimate.calls += 1;
                estimate.input_tokens += input(sent, sent - 1);
                estimate.max_output_tokens += u64::from(target.max_tokens);
            }
            if let Some(judge) =
                judge.filter(|_| !matches!(case.oracle, Expect::Pii { .. } | Expect::Answer))
            {
                let instructions = Chat { system: model_judge::INSTRUCTIONS, messages: &[] };
                estimate.judge_calls += 1;
                estimate.input_tokens +=
                    input(turns.len(), turns.len()) + instructions.estimated_tokens();
                estimate.max_output_tokens += u64::from(judge.max_tokens);
            }
        }
        estimate
    }
}
