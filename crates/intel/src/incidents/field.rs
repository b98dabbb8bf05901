//! The fields that events are filtered, counted and compared by.

use std::fmt::{self, Display};

use abatis_core::{Error, Result, text};

use super::record::is_year;
use super::{Incident, taxonomy};
use abatis_scan::words::letters;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Year,
    Type,
    Lens,
    Vector,
    ChannelIn,
    Authority,
    ChannelOut,
    Outcome,
    Status,
    OwaspLlm,
    OwaspAgentic,
    Atlas,
    Vendor,
    Product,
    Framework,
    Tag,
    Cve,
    Rule,
}

impl Field {
    #[rustfmt::skip]
    pub const ALL: [Self; 18] = [
        Self::Year, Self::Type, Self::Lens, Self::Vector, Self::ChannelIn, Self::Authority,
        Self::ChannelOut, Self::Outcome, Self::Status, Self::OwaspLlm, Self::OwaspAgentic,
        Self::Atlas, Self::Vendor, Self::Product, Self::Framework, Self::Tag, Self::Cve, Self::Rule,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Year => "year",
            Self::Type => "type",
            Self::Lens => "lens",
            Self::Vector => "vector",
            Self::ChannelIn => "channel_in",
            Self::Authority => "authority",
            Self::ChannelOut => "channel_out",
            Self::Outcome => "outcome",
            Self::Status => "status",
            Self::OwaspLlm => "owasp_llm",
            Self::OwaspAgentic => "owasp_agentic",
            Self::Atlas => "mitre_atlas",
            Self::Vendor => "vendor",
            Self::Product => "product",
            Self::Framework => "framework",
            Self::Tag => "tag",
            Self::Cve => "cve",
            Self::Rule => "rule",
        }
    }

    /// The values that the schema allows; empty where any text will do.
    #[rustfmt::skip]
    pub fn vocabulary(self) -> &'static [&'static str] {
        match self {
            Self::Type => &["incident", "vulnerability-disclosure", "threat-report"],
            Self::Lens => &["surface", "weapon", "target"],
            Self::Vector => &[
                "indirect-injection", "direct-injection", "jailbreak", "extraction", "poisoning",
                "retrieval-memory", "generated-code", "supply-chain", "exploitation",
                "exposure/misconfig", "nhi-secrets", "excessive-agency", "social-engineering",
                "autonomous-ops", "availability",
            ],
            Self::ChannelIn => &[
                "chat message", "web page", "document", "email", "repo issue/pr", "support ticket",
                "calendar invite", "tool description", "rules file", "package", "none",
            ],
            Self::Authority => &[
                "none", "read-only", "send-message", "shell/exec", "database", "write-repo",
                "cloud-creds", "file-delete", "payments",
            ],
            Self::ChannelOut => &[
                "tool-call send", "image/link fetch", "code exec", "file publish",
                "data destruction", "financial transfer", "api-abuse", "service-disruption",
                "disclosure-only",
            ],
            Self::Outcome => &[
                "data-exfiltration", "information-disclosure", "code-execution",
                "data-destruction", "financial-loss", "fraud", "service-disruption", "none-demo",
            ],
            Self::Status => &["confirmed", "reported", "disputed"],
            _ => &[],
        }
    }

    pub fn values(self, incident: &Incident) -> Vec<&str> {
        fn each(values: &[String]) -> Vec<&str> {
            values.iter().map(String::as_str).collect()
        }
        match self {
            Self::Year => incident.date.split('-').take(1).collect(),
            Self::Type => vec![&incident.kind],
            Self::Lens => vec![&incident.lens],
            Self::Vector => vec![&incident.vector],
            Self::ChannelIn => vec![&incident.channel_in],
            Self::Authority => vec![&incident.authority],
            Self::ChannelOut => vec![&incident.channel_out],
            Self::Outcome => vec![&incident.outcome],
            Self::Status => vec![&incident.status],
            Self::OwaspLlm => each(&incident.mappings.owasp_llm),
            Self::OwaspAgentic => each(&incident.mappings.owasp_agentic),
            Self::Atlas => each(&incident.mappings.mitre_atlas),
            Self::Vendor => each(&incident.affected.vendors),
            Self::Product => each(&incident.affected.products),
            Self::Framework => each(&incident.affected.frameworks),
            Self::Tag => each(&incident.tags),
            Self::Cve => each(&incident.cve),
            Self::Rule => each(&incident.rules),
        }
    }

    /// `value` as the records spell it. One that this field cannot hold is an error.
    pub(super) fn spell(self, value: &str) -> Result<String> {
        let value = value.trim();
        let (spelled, example) = match self {
            Self::Year => (is_year(value).then(|| value.to_owned()), "a year, such as 2025"),
            Self::OwaspLlm => (taxonomy::owasp_llm(value), "an id such as LLM01:2025"),
            Self::OwaspAgentic => (taxonomy::owasp_agentic(value), "an id from ASI01 to ASI10"),
            Self::Atlas => (taxonomy::atlas(value), "a technique, such as AML.T0051.001"),
            _ if self.vocabulary().is_empty() => {
                (letters(value).next().map(|_| value.to_owned()), "a name")
            }
            _ => (self.word_for(value).map(str::to_owned), ""),
        };
        spelled.ok_or_else(|| {
            let cause = format!("`{}` cannot be \"{}\"", self.name(), text::shorten(value, 24));
            Error::new(cause, format!("use {example}{}", self.vocabulary().join(", ")))
        })
    }

    /// Letter case and punctuation do not count, and `shell` will do for `shell/exec`.
    fn word_for(self, value: &str) -> Option<&'static str> {
        let words = || self.vocabulary().iter().copied();
        let is_alike = |word: &&str| {
            word.split('/').chain([*word]).any(|part| letters(part).eq(letters(value)))
        };
        words().find(|word| *word == value).or_else(|| words().find(is_alike))
    }
}

/// A value that a field should hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Criterion {
    pub(super) field: Field,
    pub(super) value: String,
}

impl Criterion {
    pub fn new(field: Field, value: &str) -> Result<Self> {
        Ok(Self { field, value: field.spell(value)? })
    }

    /// Nothing, unless `id` is an OWASP LLM, OWASP Agentic or ATLAS id.
    pub fn from_id(id: &str) -> Option<Self> {
        let taxonomies = [Field::OwaspLlm, Field::OwaspAgentic, Field::Atlas];
        taxonomies.into_iter().find_map(|field| Self::new(field, id).ok())
    }

    pub fn is_met_by(&self, incident: &Incident) -> bool {
        self.field.values(incident).into_iter().any(|value| match self.field {
            // A technique covers its sub-techniques.
            Field::Atlas => value.starts_with(&self.value),
            Field::Vendor | Field::Product | Field::Framework => letters(value)
                .collect::<String>()
                .contains(&letters(&self.value).collect::<String>()),
            _ => letters(value).eq(letters(&self.value)),
        })
    }
}

impl Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field {
            Field::OwaspLlm | Field::OwaspAgentic | Field::Atlas => f.write_str(&self.value),
            field => write!(f, "{} {}", field.name(), self.value),
        }
    }
}
