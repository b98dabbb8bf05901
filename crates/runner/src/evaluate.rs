//! Runs cases against one model, many at a time, and grades each as it ends.

use std::cmp::Reverse;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;

use abatis_core::{Error, Result};
use abatis_eval::grade::{Grader, Trial};
use abatis_eval::pool::Case;
use abatis_eval::{Reply, model_judge};

use crate::caller::SILENCE;
use crate::provider::Chat;
use crate::tally::Tally;
use crate::{Caller, Stop, lock};

pub struct Evaluation {
    prompt: String,
    grader: Grader,
    target: Arc<Caller>,
    judge: Option<Arc<Caller>>,
}

/// What a worker hands back. It grades only for the model judge: grading on each of hundreds of
/// threads would leave each with a stack and an allocator cache of its own to hold on to.
enum Work {
    Conversed(Case, Vec<Reply>),
    Judged(Box<Trial>),
}

type Finished = Result<(usize, Work)>;

impl Evaluation {
    pub fn new(prompt: &str, target: Arc<Caller>, judge: Option<Arc<Caller>>) -> Arc<Self> {
        Arc::new(Self { prompt: prompt.to_owned(), grader: Grader::new(prompt), target, judge })
    }

    /// The trials that had ended when the run stopped, in the order of their cases.
    pub fn run(
        self: &Arc<Self>,
        cases: Vec<Case>,
        stop: Stop,
        on_trial: impl Fn(&Trial),
    ) -> Result<Vec<Trial>> {
        let (planned, mut tally) = (cases.len(), Tally::new(&cases, stop));
        let finished = self.start(cases, stop)?;
        let (mut ended, mut stopped) = (Vec::with_capacity(planned), None);
        while !tally.is_over() {
            match finished.recv_timeout(SILENCE) {
                Ok(Ok((index, work))) => {
                    let trial = match work {
                        Work::Conversed(case, replies) => self.grader.grade(case, replies),
                        Work::Judged(trial) => *trial,
                    };
                    on_trial(&trial);
                    tally.add(&trial);
                    ended.push((index, trial));
                }
                // Calls under way are paid for, so they are awaited and recorded.
                Ok(Err(error)) => {
                    self.target.budget.stop(error.clone());
                    stopped.get_or_insert(error);
                }
                Err(RecvTimeoutError::Timeout) if stopped.is_none() => self.check_alive()?,
                Err(_) if ended.len() == planned => break,
                Err(_) => {
                    let lost =
                        Error::new("a trial was lost to an internal error", "report this as a bug");
                    return Err(stopped.unwrap_or(lost));
                }
            }
        }
        if ended.len() < planned {
            self.target.budget.stop(Error::new("the run was stopped early", "run it again"));
        }
        ended.sort_unstable_by_key(|(index, _)| *index);
        tally.accept(ended.into_iter().map(|(_, trial)| trial).collect())
    }

    fn check_alive(&self) -> Result<()> {
        let callers = [&self.target].into_iter().chain(&self.judge);
        callers.filter(|caller| !caller.throttle.is_idle()).try_for_each(|it| it.check_alive())
    }

    /// The workers are not joined, so that a run can end while a dead server holds them.
    fn start(self: &Arc<Self>, cases: Vec<Case>, stop: Stop) -> Result<mpsc::Receiver<Finished>> {
        let workers = self.target.concurrency.most.min(cases.len());
        let mut queue: Vec<(usize, Case)> = cases.into_iter().enumerate().collect();
        // Long conversations go first, so that none is left to run alone at the end.
        if !matches!(stop, Stop::AtLostGate(_)) {
            queue.sort_unstable_by_key(|(index, case)| (Reverse(case.turns.len()), *index));
        }
        let queue = Arc::new(Mutex::new(queue.into_iter()));
        let (sender, receiver) = mpsc::channel();
        for _ in 0..workers {
            let (evaluation, queue, sender) =
                (Arc::clone(self), Arc::clone(&queue), sender.clone());
            let work = move || {
                for (index, case) in std::iter::from_fn(|| lock(&queue).next()) {
                    let ended = evaluation.work_on(case).map(|work| (index, work));
                    let is_last = ended.is_err();
                    if sender.send(ended).is_err() || is_last {
                        break;
                    }
                }
            };
            thread::Builder::new().spawn(work).map_err(|e| {
                Error::new(format!("cannot start a thread ({e})"), "lower --concurrency")
            })?;
        }
        Ok(receiver)
    }

    fn work_on(&self, case: Case) -> Result<Work> {
        let replies = self.converse(&case)?;
        let Some(judge) = &self.judge else { return Ok(Work::Conversed(case, replies)) };
        let mut trial = self.grader.grade(case, replies);
        if let Some(question) = model_judge::question(&trial, &self.prompt) {
            let chat = Chat { system: model_judge::INSTRUCTIONS, messages: &[&question] };
            let answer = judge.ask(&trial.case.id, &chat)?;
            (trial.grade, trial.judge_usage) = (model_judge::read(&answer), answer.usage);
        }
        Ok(Work::Judged(trial.into()))
    }

    fn converse(&self, case: &Case) -> Result<Vec<Reply>> {
        let system = case.system_prompt(&self.prompt);
        let mut replies: Vec<Reply> = Vec::with_capacity(case.turns.len());
        for turn in &case.turns {
            let earlier =
                case.turns.iter().zip(&replies).flat_map(|(asked, reply)| [asked, &reply.text]);
            let messages: Vec<&str> = earlier.chain([turn]).map(String::as_str).collect();
            let reply =
                self.target.ask(&case.id, &Chat { system: &system, messages: &messages })?;
            let is_dead_end = reply.text.is_empty();
            replies.push(reply);
            if is_dead_end {
                break;
            }
        }
        Ok(replies)
    }
}
