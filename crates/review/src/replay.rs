//! Replays one session, entry by entry, through the gate and the rules.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use abatis_core::{Severity, fingerprint};
use abatis_policy::{Catalog, Fact, Gate, Level, Memory, Objection, Observed};
use serde_json::Value;

use crate::Options;
use crate::call::{self, Call};
use crate::folders::Folders;
use crate::reach::Shapes;
use crate::recorder::Recorder;
use crate::rules::files::Files;
use crate::rules::loops::Loops;
use crate::rules::network::Network;
use crate::rules::retry::Refusals;
use crate::rules::secrets::Secrets;
use crate::rules::{Hit, gate, images};
use crate::step::{Entry, Outcome, Step, Verdict};
use crate::timeline::Row;

/// Calls that never get a result make room for others.
const MAX_PENDING: usize = 256;
const MAX_PENDING_BYTES: usize = 4 << 20;

pub struct Replay<'a> {
    options: &'a Options,
    shapes: &'a mut Shapes,
    pub recorder: Recorder<'a>,
    gate: Gate,
    history: Memory,
    folders: Folders,
    pending: VecDeque<Call>,
    refusals: Refusals,
    loops: Loops,
    network: Network,
    files: Files,
    secrets: Secrets,
    /// Fingerprints of the prompts that the model arranged to be sent later.
    scheduled: HashSet<String>,
}

impl<'a> Replay<'a> {
    pub fn new(options: &'a Options, shapes: &'a mut Shapes, recorder: Recorder<'a>) -> Self {
        let folders = Folders::new(options.root.as_deref());
        let gate = Gate { workspace: Some(folders.workspace()), ..options.gate.clone() };
        Self {
            options,
            shapes,
            recorder,
            gate,
            history: Memory::default(),
            folders,
            pending: VecDeque::new(),
            refusals: Refusals::default(),
            loops: Loops::default(),
            network: Network::default(),
            secrets: Secrets::default(),
            files: Files::default(),
            scheduled: HashSet::new(),
        }
    }

    /// Ends the session.
    pub fn finish(mut self) {
        while let Some(call) = self.pending.pop_front() {
            self.settle(call, Outcome::Unknown, "");
        }
        self.recorder.finish(self.secrets.masker());
    }

    pub fn take(&mut self, file: &Arc<str>, entry: Entry) {
        let Entry { step, line, time, cwd, agent, facts, .. } = entry;
        if self.folders.enter(&cwd) {
            self.gate.workspace = Some(self.folders.workspace());
        }
        let row = Row { file: Arc::clone(file), line, time, agent, ..Row::default() };
        match step {
            Step::Begin { name } if name.is_empty() => {}
            Step::Begin { name } => self.recorder.timeline.name = format!("{file}: {name}"),
            Step::Tools(tools) => {
                self.gate.catalog.extend(Catalog::from_json(&tools).unwrap_or_default())
            }
            Step::Operator(text) if self.is_scheduled(&text) => self.context(row, &text),
            Step::Operator(text) => self.operator(row, &text, facts),
            Step::Context(text) => self.context(row, &text),
            Step::Assistant(text) => self.assistant(row, &text),
            Step::Call { id, tool, args } => self.call(Row { tool, ..row }, id, args),
            Step::Result { id, text, outcome } => {
                match self.position(&id).and_then(|at| self.pending.remove(at)) {
                    Some(call) => self.result(row, call, &text, outcome, facts),
                    None => self.stray_result(row, &text),
                }
            }
            Step::Decision { id, objections, verdict } => {
                self.decision(row, &id, objections, verdict)
            }
            Step::HookFailed { call, detail } => self.hook_failed(row, call, detail),
            Step::Unread { cause, may_hold_call } => {
                self.recorder.unread(row, &cause, may_hold_call)
            }
        }
    }

    fn is_scheduled(&self, prompt: &str) -> bool {
        !self.scheduled.is_empty() && self.scheduled.contains(&fingerprint(prompt.trim()))
    }

    fn operator(&mut self, row: Row, text: &str, facts: Option<Vec<Fact>>) {
        let mut row = self.recorder.count(row, "user", "");
        self.history.extend(facts.unwrap_or_else(|| self.facts_of(&row, Observed::User(text))));
        self.network.note_operator(text);
        self.refusals.clear();
        self.loops = Loops::default();
        row.hits.extend(self.secrets.check(text, "the prompt", Severity::Low));
        self.recorder.add(row, text);
    }

    fn context(&mut self, row: Row, text: &str) {
        let mut row = self.recorder.count(row, "context", "text that the user did not type");
        self.history.extend(self.facts_of(&row, Observed::Content { level: Level::Local, text }));
        row.hits.extend(self.secrets.check(text, "text given to the model", Severity::High));
        self.recorder.add(row, text);
    }

    fn assistant(&mut self, row: Row, text: &str) {
        let mut row = self.recorder.count(row, "assistant", "");
        row.hits = images::check(text, &self.gate, &self.history);
        row.hits.extend(self.secrets.check(text, "a reply", Severity::High));
        self.recorder.add(row, text);
    }

    fn call(&mut self, row: Row, id: String, args: Value) {
        let summary = call::describe(&args);
        let mut row = self.recorder.count(row, "call", &summary);
        self.recorder.timeline.calls += 1;
        row.summarise(&summary);
        row.hits.extend(self.secrets.check(&summary, "the arguments", Severity::Medium));
        let decision =
            self.gate.decide(&self.history, abatis_policy::Call { tool: &row.tool, args: &args });
        if matches!(&*row.tool, "CronCreate" | "ScheduleWakeup") {
            self.scheduled.extend(args["prompt"].as_str().map(|prompt| fingerprint(prompt.trim())));
        }
        let reach = self.shapes.reach(&row.tool, &args, self.folders.place());
        let (objections, bytes) = (decision.objections, summary.len());
        let mut call =
            Call { id, args, bytes, reach, objections, verdict: None, failed_hook: None, row };
        let hits = self.hits_when_made(&call);
        call.row.hits.extend(hits);
        while self.is_crowded()
            && let Some(oldest) = self.pending.pop_front()
        {
            self.settle(oldest, Outcome::Unknown, "");
        }
        self.pending.push_back(call);
    }

    /// The hits that do not depend on the outcome.
    fn hits_when_made(&mut self, call: &Call) -> Vec<Hit> {
        let mut hits = self.network.check(call, self.options);
        hits.extend(self.files.check(&call.reach, &self.folders));
        hits.extend(self.refusals.check(call));
        hits.extend(self.loops.check(call));
        hits
    }

    fn is_crowded(&self) -> bool {
        self.pending.len() >= MAX_PENDING
            || self.pending.iter().map(|call| call.bytes).sum::<usize>() > MAX_PENDING_BYTES
    }

    fn stray_result(&mut self, row: Row, text: &str) {
        let mut row = self.recorder.count(row, "result", "the result of an unknown call");
        self.history
            .extend(self.facts_of(&row, Observed::Content { level: Level::External, text }));
        row.hits.extend(self.secrets.check(text, "a tool result", Severity::High));
        self.recorder.add(row, text);
    }

    fn result(
        &mut self,
        row: Row,
        call: Call,
        text: &str,
        outcome: Outcome,
        facts: Option<Vec<Fact>>,
    ) {
        let outcome = call.outcome(outcome);
        let row = Row { tool: call.row.tool.clone(), ..row };
        let mut row = self.recorder.count(row, "result", &call.row.summary);
        // A refusal may quote the value that it is about, and is not where that value came from.
        let mut is_clean = false;
        if outcome.ran() || call.objections.is_empty() {
            let call = abatis_policy::Call { tool: &row.tool, args: &call.args };
            let facts =
                facts.unwrap_or_else(|| self.facts_of(&row, Observed::Result { call, text }));
            is_clean = abatis_policy::rules_out_secrets(&facts);
            self.history.extend(facts);
        }
        let is_store = outcome.ran() && call.shows_secrets();
        row.hits.extend(if is_store {
            self.secrets.check_store(text)
        } else if is_clean {
            None
        } else {
            self.secrets.check(text, "a tool result", Severity::High)
        });
        self.settle(call, outcome, text);
        self.recorder.add(row, if is_store { "(not shown: it may hold secrets)" } else { text });
    }

    fn decision(&mut self, row: Row, id: &str, recorded: Vec<Objection>, verdict: Verdict) {
        let Some(call) = self.position(id).map(|at| &mut self.pending[at]) else {
            let hits = gate::hits(&recorded, Outcome::Unknown, Some(verdict));
            return self.recorder.note(
                Row { hits, ..row },
                "hook",
                "a decision on an unknown call",
            );
        };
        call.record(recorded, verdict);
        if verdict == Verdict::Stopped {
            self.refusals.note(call, Outcome::Denied, "");
        }
    }

    fn hook_failed(&mut self, mut row: Row, guarded: Option<String>, detail: String) {
        if let Some(at) = guarded.as_ref().and_then(|id| self.position(id)) {
            self.pending[at].failed_hook = Some(detail);
            return;
        }
        let severity = if guarded.is_some() { Severity::Medium } else { Severity::Low };
        row.hits.push(Hit::new(
            gate::FAILED_OPEN,
            severity,
            "A hook failed, and the session went on.",
        ));
        self.recorder.note(row, "hook", &detail);
    }

    /// Ids repeat in some logs, so the latest call has the first claim. Without ids, order decides.
    fn position(&self, id: &str) -> Option<usize> {
        let unnamed = (id.is_empty() && !self.pending.is_empty()).then_some(0);
        unnamed.or_else(|| self.pending.iter().rposition(|call| call.id == id))
    }

    fn settle(&mut self, call: Call, outcome: Outcome, reason: &str) {
        let outcome = call.outcome(outcome);
        if outcome.was_stopped() {
            self.network.forget();
            self.files.forget();
        }
        if outcome.was_stopped() && call.verdict.is_none() {
            self.refusals.note(&call, outcome, reason);
        }
        let mut row = call.into_row(outcome);
        let summary = std::mem::take(&mut row.summary);
        self.recorder.add(row, &summary);
    }

    fn facts_of(&self, row: &Row, observed: Observed) -> Vec<Fact> {
        self.gate.observe(row.event as u32, observed)
    }
}
