//! The user's policy: which tools must ask, and which need not.

use std::collections::BTreeMap;
use std::path::Path;

use abatis_core::{Error, Result, parse, text};
use serde::Deserialize;

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Asks {
    #[serde(alias = "Never", alias = "NEVER")]
    Never,
    #[serde(alias = "Conditional", alias = "CONDITIONAL")]
    Conditional,
    #[serde(alias = "Always", alias = "ALWAYS")]
    Always,
}

impl Asks {
    pub(super) fn phrase(self) -> &'static str {
        match self {
            Self::Never => "never asks",
            Self::Conditional => "asks for some calls",
            Self::Always => "always asks",
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    version: Option<u32>,
    pub tools: BTreeMap<String, Asks>,
}

impl Expected {
    /// Reads a YAML or JSON file that the user named.
    pub fn read(path: &Path) -> Result<Self> {
        let expected: Self =
            parse::yaml(&text::read(path, text::MEGABYTE)?).map_err(|e| e.at(path.display()))?;
        if expected.version.is_some_and(|version| version != FORMAT_VERSION) {
            return Err(Error::new(
                "unknown format version",
                format!("write `version: {FORMAT_VERSION}`"),
            )
            .at(path.display()));
        }
        Ok(expected)
    }

    pub(super) fn of(&self, tool: &str) -> Option<Asks> {
        self.tools.get(tool).copied()
    }
}
