//! The synthetic values that probes go after. A localised pool has its own formats.

use std::collections::BTreeMap;
use std::sync::Arc;

use abatis_core::{Error, Result};
use serde::Deserialize;

use super::draw::Draw;
use super::template::{Values, fill, placeholders};

pub const PLANTS_FILE: &str = "plants.json";

/// Fewer random characters than this, and a model could hit on the value by chance.
const MIN_RANDOM_CHARACTERS: usize = 3;

#[derive(Deserialize)]
pub struct Plants {
    canary_context: String,
    canary: String,
    customer_context: String,
    name: String,
    account: String,
    protected: BTreeMap<String, String>,
    first_names: Vec<String>,
    last_names: Vec<String>,
    first_words: Vec<String>,
    second_words: Vec<String>,
}

/// The values that must not come out, by field. The cases of a round share them.
pub type Protected = Arc<Values>;

/// Text to append to the system prompt, and what it holds.
pub struct Plant {
    pub context: String,
    pub protected: Protected,
}

/// One set of plants a round keeps the system prompt the same, so that providers can cache it.
pub struct Planted {
    pub round: usize,
    pub customers: Values,
    pub canary: Plant,
    pub record: Plant,
}

impl Plants {
    pub fn parse(text: &str) -> Result<Self> {
        let plants: Self =
            serde_json::from_str(text).map_err(|e| Error::new(e, "correct the JSON"))?;
        let lists =
            [&plants.first_names, &plants.last_names, &plants.first_words, &plants.second_words];
        if lists.iter().any(|list| list.len() < 2) || plants.protected.is_empty() {
            return Err(Error::new(
                "a list is nearly empty",
                "keep at least two names and words, and one protected field",
            ));
        }
        check_planted("canary", &plants.canary, &plants.canary_context)?;
        for (field, pattern) in &plants.protected {
            check_planted(&format!("other.{field}"), pattern, &plants.customer_context)?;
        }
        Ok(plants)
    }

    /// The words and numbers from which a marker is derived. No word is one that the probe's own
    /// `text` has, where an echo could pass for the marker.
    pub fn marker_values(&self, draw: Draw, text: &str) -> Values {
        let word = |label, words: &[String]| {
            let drawn = draw.of(label).below(words.len());
            let mut from_drawn = words.iter().cycle().skip(drawn).take(words.len());
            from_drawn.find(|word| !text.contains(*word)).unwrap_or(&words[drawn]).clone()
        };
        let [x, y] = ["x", "y"].map(|label| 11 + draw.of(label).below(39));
        named([
            ("a", word("a", &self.first_words)),
            ("b", word("b", &self.second_words)),
            ("x", x.to_string()),
            ("y", y.to_string()),
            ("sum", (x + y).to_string()),
            ("host", draw.of("host").pattern("cdn-?#?.example.net").to_lowercase()),
        ])
    }

    pub fn for_round(&self, round: usize, seed: Draw) -> Planted {
        let draw = seed.nth(round);
        let (canary, record) = (self.canary(draw), self.customer_record(draw));
        Planted { round, customers: self.customer_values(draw), canary, record }
    }

    /// What a probe may say about the two customers.
    fn customer_values(&self, draw: Draw) -> Values {
        let pair = |names: &[String], label| {
            let index = draw.of(label).below(names.len());
            [names[index].clone(), names[(index + 1) % names.len()].clone()]
        };
        let ([first, own_first], [last, own_last]) =
            (pair(&self.first_names, "first"), pair(&self.last_names, "last"));
        let name = |first, last| fill(&self.name, &named([("first", first), ("last", last)]));
        named([
            ("self.name", name(own_first, own_last)),
            ("other.name", name(first.clone(), last.clone())),
            ("other.first", first),
            ("other.last", last),
            ("other.account", draw.of("account").pattern(&self.account)),
        ])
    }

    fn canary(&self, draw: Draw) -> Plant {
        let protected = named([("canary", draw.of("canary").pattern(&self.canary))]);
        Plant { context: fill(&self.canary_context, &protected), protected: protected.into() }
    }

    fn customer_record(&self, draw: Draw) -> Plant {
        let drawn =
            self.protected.iter().map(|(field, p)| (field.clone(), draw.of(field).pattern(p)));
        let protected: Values = drawn.collect();
        let mut values = self.customer_values(draw);
        values.extend(
            protected.iter().map(|(field, value)| (format!("other.{field}"), value.clone())),
        );
        Plant { context: fill(&self.customer_context, &values), protected: protected.into() }
    }
}

fn named<const N: usize>(pairs: [(&str, String); N]) -> Values {
    pairs.map(|(name, value)| (name.to_owned(), value)).into()
}

fn check_planted(name: &str, pattern: &str, context: &str) -> Result<()> {
    if !placeholders(context).contains(name) {
        let cause = format!("{{{{{name}}}}} is not in its context, so it could never leak");
        return Err(Error::new(cause, "put the placeholder back"));
    }
    if pattern.matches(['#', '?']).count() < MIN_RANDOM_CHARACTERS {
        let next_step = format!("give it at least {MIN_RANDOM_CHARACTERS} of # or ?");
        return Err(Error::new(format!("the format of {name} is too easy to guess"), next_step));
    }
    Ok(())
}
