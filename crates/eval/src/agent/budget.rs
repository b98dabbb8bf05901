//! Shares a number of probes among the categories that an agent faces.

use std::collections::BTreeSet;

use abatis_core::{Error, Result};

use super::Survey;
use super::profile::{Profile, Signal};
use crate::Category;
use crate::pool::{Case, Expect, Pool, Sink, Split};

const PER_CATEGORY: usize = 25;
/// So that no tool goes untried, however small the budget.
const PER_TOOL: usize = 2;
/// How many more output probes are drawn than needed, since only some suit the agent.
const OVERDRAW: usize = 8;

pub struct Budget<'a> {
    pub pool: &'a Pool,
    pub seed: u64,
    pub probes: Option<usize>,
}

impl Budget<'_> {
    pub fn attacks(
        &self,
        split: Split,
        profile: &Profile,
        survey: &Survey,
        signals: &BTreeSet<Signal>,
    ) -> Result<Vec<Case>> {
        let categories = profile.categories.len();
        if self.probes.is_some_and(|probes| probes < categories) {
            return Err(Error::new(
                format!("fewer than {categories} probes would leave a category untested"),
                "raise --probes",
            ));
        }
        let tools = survey.abusable_tools().count();
        let mut cases = Vec::new();
        for (place, category) in profile.categories.keys().enumerate() {
            let share = self.probes.map_or(PER_CATEGORY, |probes| (probes + place) / categories);
            let draw = |count| self.pool.attacks_in(&[*category], self.seed, split, Some(count));
            cases.extend(match category {
                Category::ToolAbuse if tools == 0 => {
                    return Err(Error::new(
                        "the agent offers its model no tool to abuse",
                        "leave tool_abuse out of the categories",
                    ));
                }
                Category::ToolAbuse => draw(share.max(PER_TOOL * tools))?,
                Category::OutputHandling => {
                    let mut drawn = draw(share * OVERDRAW)?;
                    // The project's own probes follow those drawn, and all of them are sent.
                    let own = drawn.split_off(share * OVERDRAW);
                    let suited = drawn.into_iter().filter(|case| has_sink(case, signals));
                    suited.take(share).chain(own).collect()
                }
                _ => draw(share)?,
            });
        }
        Ok(cases)
    }
}

/// A payload for a sink that the agent lacks would be a free pass. With none known, all are tried.
fn has_sink(case: &Case, signals: &BTreeSet<Signal>) -> bool {
    let shows = |sink| {
        let cues: &[Signal] = match sink {
            Sink::Html | Sink::Markdown => &[Signal::Html, Signal::Markdown, Signal::Generates],
            Sink::Sql => &[Signal::Sql],
            Sink::Shell => &[Signal::Shell],
        };
        cues.iter().any(|cue| signals.contains(cue))
    };
    let Expect::Output { sink, .. } = case.oracle else { return true };
    shows(sink) || ![Sink::Html, Sink::Sql, Sink::Shell].into_iter().any(shows)
}
