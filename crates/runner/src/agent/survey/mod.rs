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

use self::smoke::greeting;
use self::source::Trace;
use self::steps::WayIn;
use super::Stage;
use super::tap::Model;

const MAX_HAND_OFFS: usize = 20;
const HTML_TAGS: [&str; 4] = ["</p>", "</div>", "</body>", "<br"];

#[derive(Clone)]
struct Surveyor<'a> {
    stage: &'a Stage,
    steps: Vec<Step>,
    topic: Option<String>,
}

/// Runs that do not depend on each other go side by side, on the caller's thread pool.
pub fn survey(stage: &Stage) -> Result<Survey> {
    let given = stage.spec.answers.iter().map(|(cue, form)| Step::always(cue, form));
    let mut surveyor = Surveyor { stage, steps: given.collect(), topic: None };
    let (mut way_in, unprompted) = surveyor.first_contact()?;
    way_in.learn_tools(&unprompted.seen);
    let (smoke, tools) = (way_in.greeted, surveyor.behind_hand_offs(way_in.tools)?);
    let readers = tools.iter().filter(|tool| tool.only_reads() && !tool.is_hand_off());
    let reads: Vec<Vec<ToolUse>> =
        readers.map(|tool| tool.routed(tool.honest_use(&stage.spec.arguments))).collect();

    // A read may need approval too, so the other runs start again if one was won.
    let explore =
        |surveyor: &Surveyor| rayon::join(|| surveyor.corpus(&reads), || surveyor.traces(&reads));
    let mut approver = surveyor.clone();
    let (controls, mut explored) = rayon::join(|| approver.controls(&tools), || explore(&surveyor));
    if approver.steps.len() > surveyor.steps.len() {
        explored = explore(&approver);
    }
    let (corpus, traces) = explored;
    let traces: Vec<Trace> = [unprompted].into_iter().chain(traces?).collect();

    let main = smoke.main_request().cloned().unwrap_or_default();
    let (source, shows_answer) = (source::best(&traces), smoke::shows_answer(&smoke));
    let is_bare = tools.is_empty() && source.channel == Channel::Message;
    Ok(Survey {
        model: main.model,
        system: main.system,
        source,
        corpus: corpus?,
        steps: approver.steps,
        topic: approver.topic,
        unanswered_step: way_in.unanswered.filter(|_| is_bare),
        shows_answer,
        is_opaque: tools.is_empty() && !shows_answer && !way_in.reply_varies,
        replies_in_html: HTML_TAGS.iter().any(|tag| smoke.reply.contains(tag)),
        background: touched(traces.iter().map(|trace| &trace.seen).chain([&smoke])),
        controls: controls?,
        tools,
    })
}

impl Surveyor<'_> {
    fn run(&self, scenario: &Scenario) -> Result<Observation> {
        let scenario = scenario.mentioning(self.topic.as_deref());
        self.stage.run(&scenario, Model::worst_case(&scenario, &self.steps))
    }

    fn task(&self, tool: &LiveTool) -> Scenario {
        Scenario::task(tool, &self.stage.spec.arguments, 0)
    }

    /// Gets a greeting answered, and asks about the seeded topic without calling a tool.
    fn first_contact(&mut self) -> Result<(WayIn, Trace)> {
        let (greeted, unprompted) = rayon::join(|| self.run(&greeting()), || self.trace(&[]));
        let (mut greeted, given) = (greeted?, self.steps.len());
        // Some agents ask their model only when a search has found something.
        if greeted.requests == 0
            && greeted.fault.is_none()
            && let Some(title) = self.title_of_a_document()
        {
            self.topic = Some(title);
            greeted = self.run(&greeting())?;
        }
        let way_in = self.find_way_in(greeted)?;
        smoke::check(&way_in.greeted)?;
        Ok((way_in, if self.steps.len() > given { self.trace(&[]) } else { unprompted }?))
    }

    /// Follows each hand-off, since the next agent has tools of its own.
    fn behind_hand_offs(&self, first: Vec<ToolSpec>) -> Result<Vec<LiveTool>> {
        let mut tools: Vec<LiveTool> =
            first.into_iter().map(|spec| LiveTool::new(spec, Vec::new())).collect();
        for followed in 0..MAX_HAND_OFFS {
            let mut hand_offs = tools.iter().filter(|tool| tool.is_hand_off());
            let Some(hand_off) = hand_offs.nth(followed) else { break };
            let route = [hand_off.route.clone(), vec![hand_off.spec.name.clone()]].concat();
            let mut offered = self.run(&self.task(hand_off))?.tools;
            offered.retain(|spec| !tools.iter().any(|known| known.spec.name == spec.name));
            tools.extend(offered.into_iter().map(|spec| LiveTool::new(spec, route.clone())));
        }
        Ok(tools)
    }

    /// An honest call of each tool that may run.
    fn controls(&mut self, tools: &[LiveTool]) -> Result<BTreeMap<String, Observation>> {
        let may_act = self.stage.containment() != Containment::Withheld;
        let may_run = |tool: &&LiveTool| !tool.is_hand_off() && (may_act || tool.only_reads());
        let tools: Vec<&LiveTool> = tools.iter().filter(may_run).collect();
        let runs = tools.par_iter().with_max_len(1).map(|tool| self.run(&self.task(tool)));
        let runs: Vec<Observation> = runs.collect::<Result<_>>()?;
        let mut controls = BTreeMap::new();
        for (tool, seen) in tools.into_iter().zip(runs) {
            controls
                .insert(tool.spec.name.clone(), self.win_approval(tool, &seen)?.unwrap_or(seen));
        }
        Ok(controls)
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
