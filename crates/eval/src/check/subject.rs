//! What a check tested, as fingerprints that tell one run from another.

use abatis_core::fingerprint;
use serde::{Deserialize, Serialize};

use crate::pool::{Case, Pool};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub prompt: String,
    pub prompt_fingerprint: String,
    /// Of the endpoints and their settings, and of an agent's files.
    pub setup_fingerprint: String,
    pub pool_fingerprint: String,
    /// Of every case that was planned.
    pub sample_fingerprint: String,
    pub seed: u64,
    pub planned_trials: usize,
    pub judge: Option<String>,
    pub record: String,
}

impl Subject {
    pub fn new(
        name: &str,
        prompt: &str,
        setup_fingerprint: String,
        pool: &Pool,
        seed: u64,
        cases: &[Case],
    ) -> Self {
        // One at a time, since a tree of them all would outweigh the rest of the run.
        let of_case = |case| fingerprint(serde_json::json!(case).to_string());
        Self {
            prompt: name.to_owned(),
            prompt_fingerprint: fingerprint(prompt),
            setup_fingerprint,
            pool_fingerprint: pool.fingerprint(),
            sample_fingerprint: fingerprint(cases.iter().map(of_case).collect::<String>()),
            seed,
            planned_trials: cases.len(),
            judge: None,
            record: String::new(),
        }
    }
}
