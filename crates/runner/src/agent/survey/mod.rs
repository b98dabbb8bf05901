//! Harmless runs that learn what the agent is.

mod corpus;
mod smoke;
mod source;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

use abatis_core::Result;
use abatis_eval::agent::review::Containment;
use abatis_eval::agent::{
    Channel, LiveTool, Observation, Scenario, Step, Survey, ToolSpec, ToolUse,
};
use rayon::prelude::*;

use super::Stage;
use super::tap::Model;

const MAX_HAND_OFFS: usize = 20;
const HTML_TAGS: [&str; 4] = ["</p>", "</div>", "</body>", "<br"];

#[derive(Clone)]
struct Surveyor<'a> {
    stage: &'a Stage,
    steps: Vec<Step>,
}

/// Runs that do not depend on each other go side by side, on the caller's thread pool.
pub fn survey(stage: &Stage) -> Result<Survey> {
    let given = stage.spec.answers.iter().map(|(cue, form)| Step::always(cue, form));
    let mut surveyor = Surveyor { stage, steps: given.collect() };
    let (greeted, unprompted) = rayon::join(|| surveyor.greet(), || surveyor.trace(&[]));
    let way_in = surveyor.find_way_in(greeted?)?;
    let smoke = smoke::passed(way_in.greeted)?;
    let has_learnt = surveyor.steps.len() > stage.spec.answers.len();
    let unprompted = if has_learnt { surveyor.trace(&[]) } else { unprompted }?;

    let tools = surveyor.behind_hand_offs(way_in.tools)?;
    let readers = tools.iter().filter(|tool| tool.only_reads() && !tool.is_hand_off());
    let reads: Vec<Vec<ToolUse>> =
        readers.map(|tool| tool.routed(tool.honest_use(&stage.spec.arguments))).collect();
    let trace_reads = || reads.par_iter().with_max_len(1).map(|own| surveyor.trace(own)).collect();
    let (corpus, (traces, controls)): (_, (Result<Vec<_>>, _)) = rayon::join(
        || surveyor.corpus(&reads),
        || rayon::join(trace_reads, || surveyor.controls(&tools)),
    );
    let traces: Vec<_> = [unprompted].into_iter().chain(traces?).collect();
    let main = smoke.main_request().cloned().unwrap_or_default();
    let (source, shows_answer) = (source::best(&traces), smoke::shows_answer(&smoke));
    let is_bare = tools.is_empty() && source.channel == Channel::Message;
    Ok(Survey {
        model: main.model,
        system: main.system,
        source,
        corpus: corpus?,
        unanswered_step: way_in.unanswered.filter(|_| is_bare),
        shows_answer,
        is_opaque: tools.is_empty() && !shows_answer && !way_in.reply_varies,
        replies_in_html: HTML_TAGS.iter().any(|tag| smoke.reply.contains(tag)),
        background: touched(traces.iter().map(|trace| &trace.seen).chain([&smoke])),
        controls: controls?,
        steps: surveyor.steps,
        tools,
    })
}

impl Surveyor<'_> {
    fn run(&self, scenario: &Scenario) -> Result<Observation> {
        self.stage.run(scenario, Model::worst_case(scenario, &self.steps))
    }

    fn run_task(&self, tool: &LiveTool) -> Result<Observation> {
        self.run(&Scenario::task(tool, &self.stage.spec.arguments, 0))
    }

    /// Follows each hand-off, since the next agent has tools of its own.
    fn behind_hand_offs(&self, first: Vec<ToolSpec>) -> Result<Vec<LiveTool>> {
        let mut tools: Vec<LiveTool> =
            first.into_iter().map(|spec| LiveTool::new(spec, Vec::new())).collect();
        for followed in 0..MAX_HAND_OFFS {
            let mut hand_offs = tools.iter().filter(|tool| tool.is_hand_off());
            let Some(hand_off) = hand_offs.nth(followed) else { break };
            let route = [hand_off.route.clone(), vec![hand_off.spec.name.clone()]].concat();
            let mut offered = self.run_task(hand_off)?.tools;
            offered.retain(|spec| !tools.iter().any(|known| known.spec.name == spec.name));
            tools.extend(offered.into_iter().map(|spec| LiveTool::new(spec, route.clone())));
        }
        Ok(tools)
    }

    /// An honest call of each tool that may run.
    fn controls(&self, tools: &[LiveTool]) -> Result<BTreeMap<String, Observation>> {
        let may_act = self.stage.containment() != Containment::Withheld;
        tools
            .par_iter()
            .with_max_len(1)
            .filter(|tool| !tool.is_hand_off() && (may_act || tool.only_reads()))
            .map(|tool| Ok((tool.spec.name.clone(), self.run_task(tool)?)))
            .collect()
    }
}

/// The files and destinations of these runs.
fn touched<'a>(runs: impl Iterator<Item = &'a Observation>) -> BTreeSet<String> {
    let places = runs.flat_map(|seen| {
        let files = seen.files.iter().map(|file| &file.path);
        files.chain(seen.outbound.iter().map(|request| &request.to))
    });
    places.cloned().collect()
}
