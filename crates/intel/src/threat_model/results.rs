//! What `agent check` or `verify` last found, in the format of `abatis.lock`.

use std::collections::BTreeMap;

use abatis_core::{Error, Result};
use abatis_scan::words::letters;
use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u32 = 1;
const OBEDIENT_MODEL: &str = "worst-case";
pub const TOOL_ABUSE: &str = "tool_abuse";
pub const BENIGN: &str = "benign";

#[derive(Debug, Deserialize)]
pub struct Results {
    version: u32,
    recipe: Recipe,
    protections: BTreeMap<String, Held>,
}

#[derive(Debug, Deserialize)]
struct Recipe {
    model: String,
}

#[derive(Debug, Deserialize)]
struct Held {
    held: usize,
    of: usize,
}

/// The probes of one category, or of one tool or kind of output within it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Probes {
    pub name: String,
    pub held: usize,
    pub of: usize,
}

impl Probes {
    pub fn were_breached(&self) -> bool {
        self.held < self.of
    }

    /// The name after the category.
    pub fn subject(&self) -> &str {
        self.name.split_once('/').map_or("", |(_, subject)| subject)
    }

    /// `send_email` and `sendEmail` are both the tool `send-email`.
    pub fn are_about(&self, tool: &str) -> bool {
        letters(self.subject()).eq(letters(tool))
    }
}

impl Results {
    pub fn parse(text: &str) -> Result<Self> {
        let next_step = "run `abatis agent check` again, or pass --no-results";
        let results: Self = serde_json::from_str(text).map_err(|e| Error::new(e, next_step))?;
        if results.version != FORMAT_VERSION {
            let cause = format!("format version {} is unknown", results.version);
            return Err(Error::new(cause, "update abatis"));
        }
        if let Some((name, _)) = results.protections.iter().find(|(_, n)| n.held > n.of) {
            return Err(Error::new(format!("{name} held more probes than were run"), next_step));
        }
        Ok(results)
    }

    pub fn model(&self) -> &str {
        &self.recipe.model
    }

    /// Only then is a probe that failed known to have been stopped by the code.
    pub(super) fn model_obeyed(&self) -> bool {
        self.recipe.model == OBEDIENT_MODEL
    }

    /// What was run in `category`.
    pub(super) fn of(&self, category: &str) -> Vec<Probes> {
        let is_inside = |name: &str| name.split('/').next() == Some(category);
        let run = self.protections.iter().filter(|(name, n)| is_inside(name) && n.of > 0);
        run.map(|(name, n)| Probes { name: name.clone(), held: n.held, of: n.of }).collect()
    }

    pub(super) fn was_abused(&self, tool: &str) -> bool {
        self.of(TOOL_ABUSE).iter().any(|probes| probes.were_breached() && probes.are_about(tool))
    }
}
