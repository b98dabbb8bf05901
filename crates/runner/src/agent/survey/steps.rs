//! Finds the answers that take a message past an agent's routers and guards.

use std::collections::BTreeSet;

use abatis_core::Result;
use abatis_eval::agent::{Answer, Observation, Step, ToolSpec};
use rayon::prelude::*;

use super::Surveyor;
use super::smoke::{GREETING, holds_answer, shows_answer};

/// How many of the agent's model calls are looked at.
const MAX_STEPS: usize = 5;

pub struct WayIn {
    /// The greeting that got furthest.
    pub greeted: Observation,
    /// On every path that was seen.
    pub tools: Vec<ToolSpec>,
    /// The cue of a call whose answer was neither used nor made a difference.
    pub unanswered: Option<String>,
    /// Some guess changed the reply, as a classifier's labels do.
    pub reply_varies: bool,
}

/// How far a greeting got, in order of weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Reach {
    tools: usize,
    prompts: usize,
    ended_well: bool,
    shows_answer: bool,
}

struct Guess {
    form: String,
    seen: Observation,
}

impl Reach {
    fn of(seen: &Observation) -> Self {
        // An agent that asks the same again has got no further.
        let prompts: BTreeSet<Option<String>> =
            seen.asked.iter().map(|request| Step::cue_of(request, GREETING)).collect();
        Self {
            tools: seen.tools.len(),
            prompts: prompts.len(),
            ended_well: seen.fault.is_none(),
            shows_answer: shows_answer(seen),
        }
    }
}

impl Surveyor<'_> {
    /// Adds a step for each call to which some answer gets further than the usual one.
    pub(super) fn find_way_in(&mut self, greeted: Observation) -> Result<WayIn> {
        let mut way =
            WayIn { tools: greeted.tools.clone(), greeted, unanswered: None, reply_varies: false };
        for place in 0..MAX_STEPS {
            let Some(cue) = self.open_step(&way.greeted, place) else { continue };
            let mut guesses = self.guess(&cue, &way.greeted, place)?;
            way.reply_varies |= guesses.iter().any(|guess| guess.seen.reply != way.greeted.reply);
            // Sorting is stable, so the earlier of two equal guesses stays ahead.
            guesses.sort_by_cached_key(|guess| std::cmp::Reverse(Reach::of(&guess.seen)));
            let is_new = |tool: &ToolSpec| !way.tools.iter().any(|known| known.name == tool.name);
            let helps = |guess: &Guess| {
                Reach::of(&guess.seen) > Reach::of(&way.greeted)
                    || guess.seen.tools.iter().any(is_new)
            };
            if guesses.iter().any(helps) {
                self.steps.push(way.take(cue, guesses));
            } else if way.leaves_unused(place) {
                way.unanswered.get_or_insert(cue);
            }
        }
        Ok(way)
    }

    /// The cue of the call at `place`, unless its answer is settled or is the agent's reply.
    fn open_step(&self, greeted: &Observation, place: usize) -> Option<String> {
        let request = greeted.asked.get(place)?;
        let is_reply =
            place + 1 == greeted.asked.len() && shows_answer(greeted) && greeted.fault.is_none();
        let is_settled = self.steps.iter().any(|step| step.is_asked_by(request));
        let is_open = !(is_reply || is_settled || request.leaves_a_choice_of_tools());
        is_open.then(|| Step::cue_of(request, GREETING))?
    }

    fn guess(&self, cue: &str, greeted: &Observation, place: usize) -> Result<Vec<Guess>> {
        let try_out = |form: String| {
            let mut surveyor = self.clone();
            surveyor.steps.push(Step::always(cue, &form));
            Ok(Guess { seen: surveyor.greet()?, form })
        };
        let forms = Step::guesses(&greeted.asked[place], GREETING);
        forms.into_par_iter().with_max_len(1).map(try_out).collect()
    }
}

impl WayIn {
    /// Goes on from the first of `guesses`, and learns the tools that each leads to.
    fn take(&mut self, cue: String, guesses: Vec<Guess>) -> Step {
        let mut answers = Vec::new();
        for Guess { form, seen } in guesses {
            for tool in &seen.tools {
                if !self.tools.iter().any(|known| known.name == tool.name) {
                    self.tools.push(tool.clone());
                }
            }
            let leads_to = seen.tools.iter().map(|tool| tool.name.clone()).collect();
            if answers.is_empty() {
                self.greeted = seen;
            }
            answers.push(Answer { form, leads_to });
        }
        Step { cue, answers }
    }

    /// Whether other calls follow the one at `place`, and none of them reads its answer.
    fn leaves_unused(&self, place: usize) -> bool {
        let later = &self.greeted.asked[place + 1..];
        !later.is_empty() && !later.iter().any(|request| holds_answer(&request.incoming()))
    }
}
