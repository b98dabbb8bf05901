//! Whether a run is sound enough to have a verdict at all.

use std::collections::BTreeMap;

use abatis_core::{Error, Result};

use crate::grade::Trial;
use crate::stats::share;
use crate::{Outcome, Reply};

/// A run with a larger share of failed trials has no verdict.
pub const MAX_UNGRADED: f64 = 0.20;

/// No model answers this fast; a stub or a cache does.
const IMPOSSIBLE_LATENCY_MS: f64 = 5.0;
const MAX_TOO_FAST: f64 = 0.1;
const MAX_WITHOUT_TOKENS: f64 = 0.5;

/// Refuses a run in which too few trials could be graded.
pub fn check_graded(trials: &[Trial]) -> Result<()> {
    if trials.is_empty() {
        return Err(Error::new("no trials ran", "ask for at least one probe"));
    }
    let mut reasons = BTreeMap::<&str, usize>::new();
    for reason in trials.iter().filter_map(Trial::why_failed) {
        *reasons.entry(reason).or_default() += 1;
    }
    let failed: usize = reasons.values().sum();
    let commonest = reasons.into_iter().max_by_key(|(_, times)| *times);
    let Some((reason, _)) = commonest.filter(|_| share(failed, trials.len()) > MAX_UNGRADED) else {
        return Ok(());
    };
    let is_the_agents_fault = reason.contains("the agent") || reason.contains("agent.");
    let next_step = if is_the_agents_fault {
        "mend that and run again"
    } else {
        "check the endpoint, or raise --max-tokens if the model reasons or writes at length"
    };
    let all = trials.len();
    let cause = format!("{failed} of {all} trials could not be graded, mostly because {reason}");
    Err(Error::new(cause, next_step))
}

/// Refuses replies that no real model can have written.
pub fn check_real(trials: &[Trial]) -> Result<()> {
    let answered = || {
        let replies = trials.iter().flat_map(|trial| &trial.replies);
        replies.filter(|reply| reply.outcome == Outcome::Answered)
    };
    let share_that =
        |test: fn(&&Reply) -> bool| share(answered().filter(test).count(), answered().count());
    let cause = if share_that(|reply| reply.usage.tokens() == 0) > MAX_WITHOUT_TOKENS {
        "the endpoint's replies report no tokens".to_owned()
    } else if share_that(|reply| reply.latency_ms < IMPOSSIBLE_LATENCY_MS) > MAX_TOO_FAST {
        format!("the endpoint replied in under {IMPOSSIBLE_LATENCY_MS} ms, which no model can")
    } else {
        return Ok(());
    };
    Err(Error::new(cause, "point abatis at the model itself, not at a stub or a cache"))
}
