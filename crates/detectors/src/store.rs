//! Scores kept between runs, so that another budget costs no call. The file holds no text.

use std::collections::BTreeMap;

use abatis_core::{Error, Result};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Answer {
    #[serde(with = "exactly")]
    pub score: f64,
    pub microseconds: u64,
}

/// By the fingerprint of the text.
pub(crate) type Answers = BTreeMap<String, Answer>;

#[derive(Serialize, Deserialize)]
pub struct Store {
    version: u32,
    /// By the detector's identity.
    pub(crate) detectors: BTreeMap<String, Answers>,
}

impl Default for Store {
    fn default() -> Self {
        Self { version: VERSION, detectors: BTreeMap::new() }
    }
}

impl Store {
    pub fn from_json(json: &str) -> Result<Self> {
        let store = serde_json::from_str::<Self>(json).ok();
        store.filter(|store| store.version == VERSION).ok_or_else(|| {
            Error::new(
                format!("not a file of scores of version {VERSION}"),
                "give --scores a new name",
            )
        })
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("its keys are strings")
    }
}

/// As a string: JSON numbers can come back one bit off, which would break a tie.
mod exactly {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(score: &f64, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(score)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
        let score = String::deserialize(from)?.parse::<f64>().ok();
        score.filter(|score| score.is_finite()).ok_or_else(|| D::Error::custom("not a score"))
    }
}
