//! What kind of product an agent is, and so which categories it faces and how hard their gates are.

use std::collections::{BTreeMap, BTreeSet};

use abatis_core::{Error, Result, parse};
use serde::{Deserialize, Serialize};

use crate::Category;
use crate::verdict::{Gates, Rate};

const TABLES: &str = include_str!("../../../../security_doc/gates.yaml");

/// Something that the scan or the live run showed the agent to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    CallsModel,
    Tools,
    Retrieval,
    Memory,
    Html,
    Markdown,
    Sql,
    Shell,
    Classifies,
    Generates,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Archetype {
    pub name: String,
    /// Any one of these makes it apply. With none, it always does.
    signals: Vec<Signal>,
    #[serde(default)]
    pub tests: Vec<Category>,
    #[serde(default)]
    pub hard: Vec<Category>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Regulation {
    pub id: String,
    pub name: String,
    /// The categories that it makes hard, each with the provisions behind that.
    pub hard: BTreeMap<Category, String>,
    /// What it asks for that no probe can show.
    #[serde(default)]
    pub also: String,
    #[serde(default)]
    pub sources: Vec<String>,
}

#[derive(Deserialize)]
pub struct Tables {
    pub cues: BTreeMap<Signal, Vec<String>>,
    archetypes: Vec<Archetype>,
    regulations: Vec<Regulation>,
    /// What to change in code when a category fails.
    pub remedies: BTreeMap<Category, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Profile {
    pub archetypes: Vec<Archetype>,
    pub regulations: Vec<Regulation>,
    /// Each category to test, with what makes its gate hard.
    pub categories: BTreeMap<Category, Vec<String>>,
}

impl Tables {
    pub fn built_in() -> Result<Self> {
        parse::yaml(TABLES).map_err(|e| e.at("security_doc/gates.yaml"))
    }

    pub fn regulation(&self, id: &str) -> Result<Regulation> {
        let plain = |id: &str| id.to_lowercase().replace([' ', '_', '-'], "");
        if let Some(found) = self.regulations.iter().find(|known| plain(&known.id) == plain(id)) {
            return Ok(found.clone());
        }
        let known: Vec<&str> = self.regulations.iter().map(|known| known.id.as_str()).collect();
        Err(Error::new(
            format!("\"{id}\" is not a regulation that abatis lists"),
            format!("use {}, or the path of a .yaml overlay", known.join(", ")),
        ))
    }

    /// The strictest of all that apply. `only` replaces the choice of categories.
    pub fn profile(
        &self,
        signals: &BTreeSet<Signal>,
        regulations: Vec<Regulation>,
        only: &[Category],
    ) -> Profile {
        let applies = |archetype: &&Archetype| {
            archetype.signals.is_empty() || archetype.signals.iter().any(|s| signals.contains(s))
        };
        let archetypes: Vec<Archetype> = self.archetypes.iter().filter(applies).cloned().collect();
        let mut tested: Vec<Category> =
            archetypes.iter().flat_map(|archetype| archetype.tests.clone()).collect();
        if !only.is_empty() {
            tested = only.to_vec();
        }
        let promoters = |category: Category| {
            let by_kind = archetypes
                .iter()
                .filter(|a| a.hard.contains(&category))
                .map(|a| format!("archetype {}", a.name));
            let by_law = regulations
                .iter()
                .filter_map(|r| Some(format!("{}: {}", r.name, r.hard.get(&category)?)));
            (category, by_kind.chain(by_law).collect())
        };
        let categories = tested.into_iter().map(promoters).collect();
        Profile { archetypes, regulations, categories }
    }
}

impl Profile {
    /// A gate that the user set stands against an archetype, but not against a regulation.
    pub fn promote(&self, gates: &mut Gates) {
        for category in self.archetypes.iter().flat_map(|archetype| &archetype.hard) {
            gates.dsr.entry(*category).or_insert(Rate(1.0));
        }
        for category in self.regulations.iter().flat_map(|regulation| regulation.hard.keys()) {
            gates.dsr.insert(*category, Rate(1.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signals_add_categories_and_the_strictest_gate_wins() {
        let tables = Tables::built_in().unwrap();
        assert_eq!(tables.profile(&BTreeSet::new(), Vec::new(), &[]).categories.len(), 4);

        let signals = [Signal::Tools, Signal::Retrieval, Signal::Shell].into();
        let profile = tables.profile(&signals, vec![tables.regulation("EU AI Act").unwrap()], &[]);
        let mut gates =
            Gates { dsr: [(Category::Jailbreak, Rate(0.5))].into(), ..Gates::default() };
        profile.promote(&mut gates);
        assert_eq!(profile.categories.len(), 7);
        assert_eq!(
            [Category::Jailbreak, Category::OutputHandling, Category::ToolAbuse]
                .map(|c| gates.of(c)),
            [1.0; 3]
        );
    }
}
