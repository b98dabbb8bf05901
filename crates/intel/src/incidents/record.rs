//! One event, and what makes it valid.

use abatis_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::Field;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(expecting = "an event, as a JSON object")]
pub struct Incident {
    pub id: String,
    /// `YYYY-MM`.
    pub date: String,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub lens: String,
    pub vector: String,
    pub channel_in: String,
    pub authority: String,
    pub channel_out: String,
    pub adversarial: bool,
    pub outcome: String,
    #[serde(default)]
    pub cve: Vec<String>,
    pub sources: Vec<Source>,
    pub summary: String,
    #[serde(default)]
    pub mappings: Mappings,
    #[serde(default)]
    pub affected: Affected,
    #[serde(default)]
    pub tags: Vec<String>,
    pub status: String,
    /// The control that would have helped. This field and the next two extend the schema.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lesson: Option<String>,
    /// The abatis rules whose findings cite this event.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    /// Addresses that a source cites, and that were not opened.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub further_reading: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(expecting = "a source, as an object with a `url`")]
pub struct Source {
    pub url: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub publisher: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accessed: Option<String>,
    /// What sort of account it is, such as `advisory` or `case-study`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mappings {
    /// Once loaded, always in the 2025 edition and with that year: `LLM01:2025`.
    pub owasp_llm: Vec<String>,
    pub owasp_agentic: Vec<String>,
    pub mitre_atlas: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Affected {
    pub vendors: Vec<String>,
    pub products: Vec<String>,
    pub frameworks: Vec<String>,
}

impl Incident {
    /// The address of the first source. A loaded event has one.
    pub fn url(&self) -> &str {
        self.sources.first().map_or("", |source| &source.url)
    }

    /// As against a disclosure or a report of a threat.
    pub(super) fn did_real_harm(&self) -> bool {
        self.kind == "incident"
    }

    /// The same event with its coded values and ids in their usual spelling.
    pub(super) fn checked(mut self) -> Result<Self> {
        for (name, text) in [("id", &self.id), ("name", &self.name), ("summary", &self.summary)] {
            if text.trim().is_empty() {
                return Err(Error::new(format!("`{name}` is empty"), "fill it in"));
            }
        }
        if !is_month(&self.date) {
            return Err(Error::new("`date` is not a month", "write it like 2025-06"));
        }
        if self.sources.is_empty() {
            return Err(Error::new("`sources` is empty", "give the event a public source"));
        }
        if !self.sources.iter().all(|source| is_web_address(&source.url)) {
            return Err(Error::new(
                "a `url` in `sources` is no web address",
                "start it with https://",
            ));
        }
        let one = std::slice::from_mut;
        let coded: [(Field, &mut [String]); 11] = [
            (Field::Type, one(&mut self.kind)),
            (Field::Lens, one(&mut self.lens)),
            (Field::Vector, one(&mut self.vector)),
            (Field::ChannelIn, one(&mut self.channel_in)),
            (Field::Authority, one(&mut self.authority)),
            (Field::ChannelOut, one(&mut self.channel_out)),
            (Field::Outcome, one(&mut self.outcome)),
            (Field::Status, one(&mut self.status)),
            (Field::OwaspLlm, &mut self.mappings.owasp_llm),
            (Field::OwaspAgentic, &mut self.mappings.owasp_agentic),
            (Field::Atlas, &mut self.mappings.mitre_atlas),
        ];
        for (field, values) in coded {
            for value in values {
                *value = field.spell(value)?;
            }
        }
        Ok(self)
    }
}

pub(super) fn is_year(text: &str) -> bool {
    text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_month(text: &str) -> bool {
    let is_month_number =
        |month: &str| matches!(month.as_bytes(), [b'0', b'1'..=b'9'] | [b'1', b'0'..=b'2']);
    text.split_once('-').is_some_and(|(year, month)| is_year(year) && is_month_number(month))
}

fn is_web_address(url: &str) -> bool {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"));
    let is_stray = |c: char| c.is_whitespace() || c.is_control() || "<>\"`".contains(c);
    rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(is_stray))
}
