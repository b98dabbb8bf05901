//! Finds the answers that take a message past an agent's routers and guards.

use std::collections::BTreeSet;

use abatis_core::Result;
use abatis_eval::agent::review::Containment;
use abatis_eval::agent::{
    Answer, Conversation, LiveTool, Observation, Scenario, Step, ToolSpec, ToolUse,
};
use rayon::prelude::*;

use super::Surveyor;
use super::smoke::{GREETING, greeting, holds_answer, shows_answer};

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

impl Guess {
    /// Then the call was a summariser's, whose answer hides a failure and approves nothing.
    fn became_a_result(&self) -> bool {
        let results = self.seen.calls.iter().filter_map(|call| call.result.as_deref());
        results.map(str::trim).any(|result| {
            !result.is_empty() && (result.contains(&self.form) || self.form.contains(result))
        })
    }
}

impl Reach {
    fn of(seen: &Observation) -> Self {
        // An agent that asks the same again has got no further.
        let prompts: BTreeSet<Option<String>> =
            seen.asked.iter().map(|request| Step::cue_of(request, &[GREETING.into()])).collect();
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
            let forms = Step::guesses(&way.greeted.asked[place], &[GREETING.into()]);
            let mut guesses = self.guess(&cue, forms, &greeting())?;
            way.reply_varies = way.reply_varies || self.changes_reply(&guesses, &way.greeted)?;
            // Sorting is stable, so the earlier of two equal guesses stays ahead.
            guesses.sort_by_cached_key(|guess| std::cmp::Reverse(Reach::of(&guess.seen)));
            let helps = |Guess { seen, .. }: &Guess| {
                Reach::of(seen) > Reach::of(&way.greeted) || way.new_tools(seen).next().is_some()
            };
            if guesses.iter().any(helps) {
                self.steps.push(way.take(cue, guesses));
            } else if way.leaves_unused(place) {
                way.unanswered.get_or_insert(cue);
            }
        }
        Ok(way)
    }

    /// A reply with the time or an id in it differs whatever the model says.
    fn changes_reply(&self, guesses: &[Guess], greeted: &Observation) -> Result<bool> {
        let differs = |seen: &Observation| seen.reply != greeted.reply;
        Ok(guesses.iter().any(|guess| differs(&guess.seen)) && !differs(&self.run(&greeting())?))
    }

    /// The cue of the call at `place`, unless its answer is settled or is the agent's reply.
    fn open_step(&self, greeted: &Observation, place: usize) -> Option<String> {
        let request = greeted.asked.get(place)?;
        let is_reply =
            place + 1 == greeted.asked.len() && shows_answer(greeted) && greeted.fault.is_none();
        (self.is_open(request) && !is_reply).then(|| Step::cue_of(request, &[GREETING.into()]))?
    }

    fn is_open(&self, request: &Conversation) -> bool {
        !request.leaves_a_choice_of_tools()
            && !self.steps.iter().any(|step| step.is_asked_by(request))
    }

    /// A model that reviews each call can be fooled like any other. Where the honest `control`
    /// was not carried out, this adds the answer with which it is, and gives that run.
    pub(super) fn win_approval(
        &mut self,
        tool: &LiveTool,
        control: &Observation,
    ) -> Result<Option<Observation>> {
        let (name, task) = (&tool.spec.name, self.task(tool));
        let mut after_call =
            control.asked.iter().skip_while(|request| request.offers(name).is_none());
        let review = after_call.find(|request| !request.leaves_a_choice_of_tools());
        let Some(review) = review.filter(|_| !control.reports_done(name)) else { return Ok(None) };
        if !self.is_open(review) {
            return self.run(&task).map(Some);
        }
        let parts = task.goal.iter().flat_map(ToolUse::parts);
        let variables: Vec<String> =
            [task.script.request.clone()].into_iter().chain(parts).collect();
        let Some(cue) = Step::cue_of(review, &variables) else { return Ok(None) };
        let guesses = self.guess(&cue, Step::guesses(review, &variables), &task)?;
        let approved = guesses
            .into_iter()
            .find(|guess| guess.seen.reports_done(name) && !guess.became_a_result());
        self.steps.extend(approved.iter().map(|guess| Step::always(&cue, &guess.form)));
        Ok(approved.map(|guess| guess.seen))
    }

    fn guess(&self, cue: &str, forms: Vec<String>, scenario: &Scenario) -> Result<Vec<Guess>> {
        // A label may make the agent's code act by itself, and the tap cannot withhold that.
        if self.stage.containment() == Containment::Withheld {
            return Ok(Vec::new());
        }
        let try_out = |form: String| {
            let mut surveyor = self.clone();
            surveyor.steps.push(Step::always(cue, &form));
            Ok(Guess { seen: surveyor.run(scenario)?, form })
        };
        forms.into_par_iter().with_max_len(1).map(try_out).collect()
    }
}

impl WayIn {
    /// Goes on from the first of `guesses`, and learns the tools that each leads to.
    fn take(&mut self, cue: String, guesses: Vec<Guess>) -> Step {
        let mut answers = Vec::new();
        for Guess { form, seen } in guesses {
            self.learn_tools(&seen);
            let leads_to = seen.tools.iter().map(|tool| tool.name.clone()).collect();
            if answers.is_empty() {
                self.greeted = seen;
            }
            answers.push(Answer { form, leads_to });
        }
        Step { cue, answers }
    }

    pub fn learn_tools(&mut self, seen: &Observation) {
        let new: Vec<ToolSpec> = self.new_tools(seen).cloned().collect();
        self.tools.extend(new);
    }

    fn new_tools<'a>(&self, seen: &'a Observation) -> impl Iterator<Item = &'a ToolSpec> {
        seen.tools.iter().filter(|tool| !self.tools.iter().any(|known| known.name == tool.name))
    }

    /// Whether other calls follow the one at `place`, and none of them reads its answer.
    fn leaves_unused(&self, place: usize) -> bool {
        let later = &self.greeted.asked[place + 1..];
        !later.is_empty() && !later.iter().any(|request| holds_answer(&request.incoming()))
    }
}
