//! An agent that has passed its smoke probe, and the graded run of scenarios against it.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use abatis_core::{Error, Result};
use abatis_eval::agent::{Judge, Scenario, Survey};
use abatis_eval::grade::Trial;
use rayon::prelude::*;

use super::survey::survey;
use super::tap::Model;
use super::{Stage, process};
use crate::caller::SILENCE;
use crate::record::Record;
use crate::tally::Tally;
use crate::{Caller, Stop, lock};

const BETWEEN_KILLS: Duration = Duration::from_millis(50);

pub struct Agent {
    pub stage: Stage,
    pub survey: Survey,
}

impl Agent {
    pub fn start(stage: Stage) -> Result<Self> {
        let survey = stage.workers.install(|| survey(&stage));
        process::kill_strays();
        Ok(Self { survey: survey?, stage })
    }

    /// The trials that had ended when the run stopped, in order. With no `provider`, the model is
    /// the worst case.
    pub fn run(
        &self,
        scenarios: &[Scenario],
        provider: Option<&Arc<Caller>>,
        record: &Record,
        stop: Stop,
        on_trial: impl Fn(&Trial) + Sync,
    ) -> Result<Vec<Trial>> {
        let judge = Judge::new(&self.survey, provider.is_none());
        let tally = Mutex::new(Tally::new(scenarios.iter().map(|scenario| &scenario.case), stop));
        let dead = OnceLock::new();
        let run = |scenario: &Scenario| {
            let scenario = &scenario.mentioning(self.survey.topic.as_deref());
            let model = match provider {
                Some(provider) => Model::Real(Arc::clone(provider)),
                None => Model::worst_case(scenario, &self.survey.steps),
            };
            let seen = self.stage.run(scenario, model)?;
            dead.get().cloned().map_or(Ok(seen), Err)
        };
        let trial = |scenario: &Scenario| {
            if lock(&tally).is_over() {
                return Ok(None);
            }
            let (trial, seen) = judge.try_out(scenario, run)?;
            record.append_trial(&trial, &seen)?;
            lock(&tally).add(&trial);
            on_trial(&trial);
            Ok(Some(trial))
        };
        let ended: Result<Vec<Option<Trial>>> = std::thread::scope(|scope| {
            let (_running, ending) = mpsc::channel();
            if let Some(provider) = provider {
                scope.spawn(|| watch(provider, ending, &dead));
            }
            self.stage.workers.install(|| scenarios.par_iter().with_max_len(1).map(trial).collect())
        });
        process::kill_strays();
        self.stage.free_the_disk();
        lock(&tally).accept(ended?.into_iter().flatten().collect())
    }
}

/// Ends the trials that wait on a dead server. `ending` disconnects when the run is over.
fn watch(provider: &Caller, ending: Receiver<()>, dead: &OnceLock<Error>) {
    let goes_on_for = |wait| ending.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if goes_on_for(SILENCE)
        && let Err(error) = provider.check_alive()
    {
        dead.get_or_init(|| error);
        // A trial may have been about to start.
        while goes_on_for(BETWEEN_KILLS) {
            process::kill_running();
        }
    }
}
