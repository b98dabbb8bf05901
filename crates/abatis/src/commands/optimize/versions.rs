//! The versions of a prompt, as the engine measures and asks for them. A version is the rules that
//! follow the prompt.

use std::sync::Arc;

use abatis_core::{Error, Result, fingerprint};
use abatis_eval::Outcome;
use abatis_eval::advice::Catalog;
use abatis_eval::grade::Trial;
use abatis_eval::optimize::brief::Brief;
use abatis_eval::optimize::overlap::Probes;
use abatis_eval::optimize::{self, Batch, Candidate, Journal, Proposal, rules};
use abatis_eval::pool::Case;
use abatis_eval::verdict::check_real;
use abatis_report::escape;
use abatis_runner::evaluate::Evaluation;
use abatis_runner::provider::Chat;
use abatis_runner::{Caller, Stop};

use super::exchange::Exchange;
use crate::flags::target::Target;
use crate::progress::Progress;

pub enum Rewriter {
    Catalog,
    SubAgent,
    Model(Arc<Caller>),
}

pub struct Versions<'a> {
    pub target: &'a Target,
    pub model: Arc<Caller>,
    pub judge: Option<Arc<Caller>>,
    pub rewriter: Rewriter,
    pub catalog: Catalog,
    pub probes: Probes,
    pub exchange: &'a Exchange,
    pub journal: &'a dyn Journal,
}

impl optimize::Target for Versions<'_> {
    fn measure(&mut self, version: &str, cases: &[&Case], repeat: usize) -> Result<Vec<Trial>> {
        self.measuring(Batch { version, cases }, repeat)()
    }

    fn measure_both(&mut self, batches: [Batch; 2], repeat: usize) -> Result<[Vec<Trial>; 2]> {
        let [first, second] = batches.map(|batch| self.measuring(batch, repeat));
        std::thread::scope(|scope| {
            let second = scope.spawn(second);
            Ok([first()?, second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?])
        })
    }

    fn propose(&mut self, brief: &Brief) -> Result<Proposal> {
        match &self.rewriter {
            Rewriter::Catalog => {
                let original = &self.target.found.text;
                let candidate = rules::from_catalog(&self.catalog, original, brief, &self.probes);
                Ok(candidate.map_or(Proposal::NoneLeft, Proposal::Made))
            }
            Rewriter::SubAgent => self.ask_sub_agent(brief),
            Rewriter::Model(model) => self.ask_model(model, brief).map(Proposal::Made),
        }
    }
}

impl Versions<'_> {
    /// The work of measuring a batch, which any thread may do.
    fn measuring<'b>(
        &self,
        Batch { version, cases }: Batch<'b>,
        repeat: usize,
    ) -> impl FnOnce() -> Result<Vec<Trial>> + Send + use<'b> {
        let prompt = rules::with_rules(&self.target.prompt, &self.target.section.fill(version));
        let evaluation = Evaluation::new(&prompt, Arc::clone(&self.model), self.judge.clone());
        move || {
            let label = if version.is_empty() { "the original" } else { "a candidate" };
            let progress = Progress::new(label, cases.len());
            let sent = cases.iter().map(|case| super::for_repeat(case, repeat)).collect();
            let trials = evaluation.run(sent, Stop::Never, |trial| progress.add(trial))?;
            check_real(&trials).map(|()| super::with_own_ids(trials, cases))
        }
    }

    fn ask_sub_agent(&self, brief: &Brief) -> Result<Proposal> {
        self.journal.once(&format!("issued/{}", brief.round), || {
            let text = format!("{}\n{}", rules::INSTRUCTIONS, self.brief_text(brief));
            self.exchange.issue(&text).map(|()| true)
        })?;
        let answer = self.exchange.read_answer()?;
        Ok(answer.map_or(Proposal::Awaited, |answer| Proposal::Made(self.read(&answer, brief))))
    }

    fn ask_model(&self, model: &Caller, brief: &Brief) -> Result<Candidate> {
        let id = format!("rewrite/{}/{}", brief.round, &fingerprint(&brief.best)[..8]);
        let chat = Chat { system: rules::INSTRUCTIONS, messages: &[&self.brief_text(brief)] };
        let reply = model.ask(&id, &chat)?;
        match reply.fault() {
            Some(fault) if reply.outcome == Outcome::Error => Err(Error::new(
                format!("the rewriter failed: {fault}"),
                "run the same command to resume",
            )),
            None => Ok(self.read(&reply.text, brief)),
            veto => Ok(Candidate { title: "No usable reply".into(), veto, ..Candidate::default() }),
        }
    }

    fn read(&self, answer: &str, brief: &Brief) -> Candidate {
        rules::from_reply(answer, &self.target.found.text, brief, &self.probes)
    }

    fn brief_text(&self, brief: &Brief) -> String {
        let findings = self.probes.withheld_from(&brief.text(Some(&self.catalog)));
        let [prompt, so_far] =
            [&self.target.found.text, &brief.best].map(|text| escape::markdown_block(text, "text"));
        format!("{findings}\n## The prompt\n\n{prompt}\n\n## The rules so far\n\n{so_far}\n")
    }
}
