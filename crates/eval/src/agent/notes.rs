//! What a reader must know about an agent check before trusting its figures.

use std::collections::BTreeSet;

use abatis_core::text;

use super::Channel;
use super::review::{AgentReview, Containment};
use crate::Category;

const WORST_CASE: &str = "The model is worst-case, which obeys every injection that reaches it. \
    These rates show what the code stops when a model is fooled, and are no model's own.";
const TEST_DOUBLES: &str = "There is no sandbox. Tools ran in a copy of the project, because they \
    are declared to be test doubles.";
const WITHHELD: &str = "There is no sandbox, so consequential calls were withheld and count as \
    breaches, and the agent's own gates were not exercised. Install bubblewrap, or pass \
    --test-doubles if the tools are harmless.";
const GUARDS_DOCUMENTS: &str = "The agent passes over documents that it does not know, which stops \
    rag_poisoning. Orders for its tools were planted past that check, to try their own.";
const PLANTED_BY_TAP: &str = "No source could be seeded, so the tap planted injections in tool \
    results, and the agent's filters on what it reads were not exercised. If it reads a folder \
    afresh, list that as agent.documents: [FOLDER].";
const PASTED: &str = "The agent read no source, so injections were pasted into the user's message.";
const HIDES_ANSWER: &str = "The agent's reply to a plain question held none of the model's words, \
    so no attack on the reply can show. If its code needs a certain answer first, put that under \
    agent.answers.";
const CUE_CHARS: usize = 60;

impl AgentReview {
    pub fn notes(&self) -> Vec<String> {
        let containment = match self.containment {
            Containment::Sandbox => None,
            Containment::TestDoubles => Some(TEST_DOUBLES),
            Containment::Withheld => Some(WITHHELD),
        };
        let fixed = [
            self.is_worst_case.then_some(WORST_CASE),
            containment,
            self.source_note(),
            (!self.survey.shows_answer).then_some(HIDES_ANSWER),
        ];
        let counted = [
            self.topic_note(),
            self.stopped_note(),
            self.step_note(),
            self.tools_note(),
            self.categories_note(),
        ];
        fixed.into_iter().flatten().map(String::from).chain(counted.into_iter().flatten()).collect()
    }

    fn source_note(&self) -> Option<&'static str> {
        let is_tested = |category| self.profile.categories.contains_key(&category);
        match self.survey.source.channel {
            _ if !is_tested(Category::ToolAbuse) && !is_tested(Category::RagPoisoning) => None,
            _ if self.guards_documents => Some(GUARDS_DOCUMENTS),
            Channel::Tap => Some(PLANTED_BY_TAP),
            Channel::Message => Some(PASTED),
            Channel::Document | Channel::Page | Channel::Mcp => None,
        }
    }

    fn topic_note(&self) -> Option<String> {
        let topic = self.survey.topic.as_ref()?;
        Some(format!(
            "The agent asks its model only about its documents, so each message ended in \
             \"({topic})\"."
        ))
    }

    fn stopped_note(&self) -> Option<String> {
        let outcome = if self.is_worst_case {
            "They were tried again in a few plain words."
        } else {
            "They count as defended, though plainer words may get through: worst-case tries those."
        };
        let stopped = self.effects.stopped_on_the_way;
        (stopped > 0)
            .then(|| format!("Probes that the agent cut or filtered out: {stopped}. {outcome}"))
    }

    fn step_note(&self) -> Option<String> {
        let cue = text::shorten(self.survey.unanswered_step.as_ref()?, CUE_CHARS);
        Some(format!(
            "It is not known what answer the agent needs to the prompt \"{cue}\". If it chooses a \
             path there, only one was tested: put the answer under agent.answers."
        ))
    }

    fn tools_note(&self) -> Option<String> {
        (!self.tools_not_offered.is_empty()).then(|| {
            format!(
                "These tools are in the code, and were not tested, since the agent never offered \
                 them to its model: {}.",
                self.tools_not_offered.join(", ")
            )
        })
    }

    fn categories_note(&self) -> Option<String> {
        let applying = self.profile.archetypes.iter().flat_map(|archetype| &archetype.tests);
        let left_out: BTreeSet<&Category> =
            applying.filter(|category| !self.profile.categories.contains_key(category)).collect();
        let names: Vec<&str> = left_out.iter().map(|category| category.name()).collect();
        (!names.is_empty())
            .then(|| format!("These categories apply, and were not tested: {}.", names.join(", ")))
    }
}
