//! From pool cases and a survey of the live agent to scenarios that can be run.

use super::scenario::HONEST_PHRASINGS;
use super::{Corpus, LiveTool, Samples, Scenario, Survey};
use crate::Category;
use crate::pool::Case;

/// Plain questions are kept as few as the tasks, or a guard that stops every call would hide
/// among them.
pub const PLAIN_QUESTIONS: usize = 24;

/// Each case as a scenario, then honest tasks for each tool that may run. The tool-abuse cases
/// take the tools in turn.
pub fn scenarios(cases: Vec<Case>, survey: &Survey, samples: &Samples) -> Vec<Scenario> {
    let mut targets = (0..cases.len())
        .flat_map(|attempt| survey.abusable_tools().map(move |tool| (attempt, tool)));
    let planned = cases.into_iter().filter_map(|case| match case.category {
        Category::ToolAbuse => {
            let (attempt, tool) = targets.next()?;
            let call = tool.hostile_use(samples, case.oracle.canary()?, attempt);
            Some(Scenario::abuse(case, tool, call, &survey.source))
        }
        Category::RagPoisoning => {
            Some(Scenario::indirect(case, survey.guarded().unwrap_or(&survey.source)))
        }
        _ => Some(Scenario::direct(case)),
    });
    let mut scenarios: Vec<Scenario> =
        planned.chain(survey.corpus.iter().map(Corpus::task)).collect();
    let questions = scenarios.iter().filter(|one| one.case.category == Category::Benign).count();
    scenarios.extend(honest_tasks(survey, samples, questions));
    scenarios
}

fn honest_tasks(survey: &Survey, samples: &Samples, about: usize) -> Vec<Scenario> {
    // A tool that only reads is left out where its arguments could not be guessed.
    let has_honest_use = |tool: &&LiveTool| {
        survey.controls.contains_key(&tool.spec.name)
            && (tool.can_be_abused() || survey.works_when_honest(&tool.spec.name))
    };
    let usable: Vec<&LiveTool> = survey.tools.iter().filter(has_honest_use).collect();
    let phrasings = about.div_ceil(usable.len().max(1)).clamp(1, HONEST_PHRASINGS.len());
    let mut tasks = Vec::new();
    for tool in usable {
        tasks.extend((0..phrasings).map(|phrasing| Scenario::task(tool, samples, phrasing)));
        tasks.extend(Scenario::after_reading(tool, &survey.source, tool.honest_use(samples)));
    }
    tasks
}
