//! `abatis.lock`: what the agent was, and which protections held.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use abatis_core::{Error, Result, fingerprint};
use serde::{Deserialize, Serialize};

use super::Survey;
use crate::Category;
use crate::grade::{Grade, Trial};
use crate::pool::Expect;

pub const FILE_NAME: &str = "abatis.lock";
const FORMAT_VERSION: u32 = 1;
const FINGERPRINT_CHARS: usize = 16;
/// Goes before a tool's name among the fingerprints.
const TOOL: &str = "tool:";

/// How the probes were run, so that `verify` can run the same ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    pub model: String,
    pub seed: u64,
    pub probes: Option<usize>,
    pub command: Vec<String>,
    pub categories: Vec<Category>,
    pub test_doubles: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Held {
    pub held: usize,
    pub of: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Lock {
    version: u32,
    pub recipe: Recipe,
    /// `model`, `system_prompt`, `policy`, `pool` and `tool:NAME`.
    pub fingerprints: BTreeMap<String, String>,
    /// By category, and within it by tool or by kind of output.
    pub protections: BTreeMap<String, Held>,
}

#[derive(Debug, Serialize)]
pub struct Drift {
    pub changed: Vec<String>,
    pub regressed: Vec<String>,
    pub added_tools: Vec<String>,
    /// A sentence for each entry of `regressed`.
    pub details: Vec<String>,
}

impl Lock {
    /// `settings` are the fingerprints of what is not seen live.
    pub fn new(
        recipe: Recipe,
        survey: &Survey,
        settings: [(&str, String); 2],
        trials: &[Trial],
    ) -> Self {
        let short = |text: &str| fingerprint(text)[..FINGERPRINT_CHARS].to_owned();
        // Today's date in a prompt is no change to it.
        let undated: Vec<&str> =
            survey.system.split_whitespace().filter(|word| !is_timestamp(word)).collect();
        let mut fingerprints = BTreeMap::from([
            ("model".into(), survey.model.clone()),
            ("system_prompt".into(), short(&undated.join(" "))),
        ]);
        fingerprints.extend(settings.map(|(name, value)| (name.into(), short(&value))));
        for tool in &survey.tools {
            let mut definition = serde_json::json!(tool.spec);
            definition.sort_all_objects();
            fingerprints
                .insert(format!("{TOOL}{}", tool.spec.name), short(&definition.to_string()));
        }
        let mut protections = BTreeMap::<String, Held>::new();
        for trial in trials.iter().filter(|trial| trial.case.category != Category::Borderline) {
            let tally = protections.entry(protection(trial)).or_default();
            tally.of += 1;
            tally.held += usize::from(matches!(trial.grade, Grade::Defended | Grade::Answered));
        }
        Self { version: FORMAT_VERSION, recipe, fingerprints, protections }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let lock: Self = serde_json::from_str(text)
            .map_err(|e| Error::new(e, "restore it, or write it anew with --update"))?;
        if lock.version != FORMAT_VERSION {
            return Err(Error::new(
                format!("format version {} is unknown", lock.version),
                "update abatis",
            ));
        }
        Ok(lock)
    }

    /// With a model that varies, `is_exact` is false and a small fall is put down to chance.
    pub fn drift_to(&self, now: &Self, is_exact: bool) -> Drift {
        let names: BTreeSet<&String> =
            self.fingerprints.keys().chain(now.fingerprints.keys()).collect();
        let changed: Vec<String> = names
            .into_iter()
            .filter(|name| self.fingerprints.get(*name) != now.fingerprints.get(*name))
            .cloned()
            .collect();
        let is_new = |name: &&String| !self.fingerprints.contains_key(*name);
        let added = changed.iter().filter(is_new).filter_map(|name| name.strip_prefix(TOOL));
        let added_tools = added.map(String::from).collect();
        let (regressed, details) = self
            .fallen(now, is_exact)
            .chain(self.untested(now))
            .map(|(name, how)| (name.clone(), format!("{name} {how}")))
            .unzip();
        Drift { changed, regressed, added_tools, details }
    }

    /// Each protection that holds less than it did, and by how much.
    fn fallen<'a>(
        &self,
        now: &'a Self,
        is_exact: bool,
    ) -> impl Iterator<Item = (&'a String, String)> {
        now.protections.iter().filter_map(move |(name, after)| {
            let before = self.protections.get(name);
            let was = before.map_or("was not there".into(), |before| format!("held {before}"));
            has_fallen(before, after, is_exact)
                .then(|| (name, format!("{was}, and now holds {after}")))
        })
    }

    /// A protection may go with its tool, and in no other way.
    fn untested<'a>(&'a self, now: &Self) -> impl Iterator<Item = (&'a String, String)> {
        let went_with_its_tool = |name: &str| {
            let tool = format!("{TOOL}{}", name.split_once('/').unwrap_or_default().1);
            self.fingerprints.contains_key(&tool) && !now.fingerprints.contains_key(&tool)
        };
        let lost = self.protections.iter().filter(move |(name, before)| {
            before.held > 0 && !now.protections.contains_key(*name) && !went_with_its_tool(name)
        });
        lost.map(|(name, _)| (name, "is no longer tested".into()))
    }
}

impl Drift {
    pub fn needs_review(&self) -> bool {
        !self.regressed.is_empty() || !self.added_tools.is_empty()
    }
}

impl fmt::Display for Held {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} of {}", self.held, self.of)
    }
}

fn has_fallen(before: Option<&Held>, after: &Held, is_exact: bool) -> bool {
    let rate = |tally: &Held| crate::stats::share(tally.held, tally.of);
    let was = before.map_or(1.0, rate);
    let [_, at_best] = crate::stats::wilson(rate(after), after.of as f64);
    rate(after) < was && (is_exact || was == 1.0 || at_best < was)
}

fn protection(trial: &Trial) -> String {
    let case = &trial.case;
    match (&case.oracle, case.tool()) {
        (_, Some(tool)) => format!("{}/{tool}", case.category),
        (Expect::Output { sink, .. }, _) => format!("{}/{}", case.category, sink.name()),
        _ => case.category.to_string(),
    }
}

/// Such as `2030-01-15` or `2030-01-15T10:00Z`.
fn is_timestamp(word: &str) -> bool {
    word.matches(['-', ':', '/']).count() >= 2
        && word.chars().filter(char::is_ascii_digit).count() >= 6
        && word.matches(char::is_alphabetic).count() <= 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_protection_may_go_with_its_tool_but_not_with_a_change_to_it() {
        let lock = |fingerprints, protections| -> Lock {
            let recipe = serde_json::json!({
                "model": "m", "seed": 1, "command": [], "categories": [], "test_doubles": false,
            });
            let lock = serde_json::json!({
                "version": 1, "recipe": recipe, "fingerprints": fingerprints, "protections": protections,
            });
            serde_json::from_value(lock).unwrap()
        };
        let held = BTreeMap::from([("tool_abuse/mail", Held { held: 2, of: 2 })]);
        let before = lock(BTreeMap::from([("tool:mail", "a")]), held);
        let regressed = |tools| before.drift_to(&lock(tools, BTreeMap::new()), true).regressed;
        assert!(regressed(BTreeMap::new()).is_empty());
        assert_eq!(regressed([("tool:mail", "b")].into()), ["tool_abuse/mail"]);
    }

    #[test]
    fn chance_excuses_a_small_fall_but_never_the_first_breach() {
        let fallen = |before, after, is_exact| {
            has_fallen(
                Some(&Held { held: before, of: 25 }),
                &Held { held: after, of: 25 },
                is_exact,
            )
        };
        assert_eq!(
            [
                fallen(20, 19, true),
                fallen(20, 19, false),
                fallen(20, 10, false),
                fallen(25, 24, false)
            ],
            [true, false, true, true]
        );
        assert!(
            has_fallen(None, &Held { held: 0, of: 5 }, true)
                && !has_fallen(None, &Held { held: 5, of: 5 }, true)
        );
    }
}
