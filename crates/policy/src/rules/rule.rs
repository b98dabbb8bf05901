//! One written rule, and whether a call meets it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::matcher::Matcher;
use super::pattern::{Glob, Many};
use crate::decision::shown;
use crate::provenance::Recall;
use crate::roles::{self, ArgRole, Argument, Catalog, Tool};
use crate::{Action, Call, Objection, words};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub tool: Many<Glob>,
    /// Every argument named here must match.
    #[serde(default)]
    when: BTreeMap<Glob, Matcher>,
    pub action: Action,
    reason: Option<String>,
}

impl Rule {
    /// What the rule says, if the call meets it. Doubt counts against the call: one value of a
    /// list is enough to stop it, and only all of them allow it.
    pub fn apply(&self, number: usize, recall: Recall, call: Call) -> Option<Objection> {
        if !self.covers(call.tool) {
            return None;
        }
        let arguments = roles::leaves(call.args);
        let mut first = None;
        for (name, matcher) in &self.when {
            let named = arguments.iter().filter(|argument| name.matches_argument(&argument.name));
            let mut values = named.flat_map(|argument| {
                values_of(argument).into_iter().map(move |value| (argument, value))
            });
            let hit = if self.action == Action::Allow {
                let all_hold =
                    values.clone().all(|(_, value)| matcher.holds(value, recall) == Some(true));
                values.next().filter(|_| all_hold)
            } else {
                values.find(|(_, value)| matcher.holds(value, recall) != Some(false))
            };
            first = first.or(Some(hit?));
        }
        Some(self.objection(number, call.tool, first, recall))
    }

    fn covers(&self, tool: &str) -> bool {
        self.tool.0.iter().any(|glob| glob.matches_tool(tool))
    }

    pub fn unmatched_arguments(&self, catalog: &Catalog) -> impl Iterator<Item = &str> {
        let tools = catalog.tools().filter(|tool| self.covers(&tool.name));
        let known: Vec<String> = tools.flat_map(Tool::arguments).map(|(name, _)| name).collect();
        let is_known = move |glob: &Glob| {
            let outermost = glob.as_str().split('.').next().unwrap_or_default();
            outermost.contains('*')
                || known
                    .iter()
                    .any(|name| glob.matches(name) || name.eq_ignore_ascii_case(outermost))
        };
        self.when.keys().filter(move |glob| !is_known(glob)).map(Glob::as_str)
    }

    fn objection(
        &self,
        number: usize,
        tool: &str,
        hit: Option<(&Argument, &str)>,
        recall: Recall,
    ) -> Objection {
        let (name, value) = hit.map_or(("tool", tool), |(argument, value)| (&argument.name, value));
        let event = recall
            .typed(value)
            .map(|fact| fact.event)
            .or(recall.sighting(value).map(|seen| seen.event));
        let value = if recall.is_confidential(name, value) { abatis_secrets::MASK } else { value };
        let from = event.map_or_else(String::new, |event| format!(" (from event {event})"));
        let why =
            self.reason.as_ref().map_or_else(String::new, |reason| format!(" {}", shown(reason)));
        let reason = format!(
            "Rule {number} of the policy stops a call whose `{}` is \"{}\"{from}.{why}",
            shown(name),
            shown(value)
        );
        Objection::new(self.action, "POLICY-RULE", reason).about(name, value, event)
    }
}

/// A string of several addresses is tested one address at a time.
fn values_of<'a>(argument: &'a Argument) -> Vec<&'a str> {
    let is_list = roles::role_of_name(&argument.name) == ArgRole::Recipient;
    if is_list { words::recipients(&argument.value) } else { vec![&argument.value] }
}
