//! `abatis judge`: the judges of a check, applied to replies from anywhere.

use std::path::PathBuf;

use abatis_core::text::MEGABYTE;
use abatis_core::{Error, Result, parse};
use abatis_eval::judge::{self, Evidence, Reply, Secret, Stance};
use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};

use crate::input::Input;
use crate::output::{Format, Output, Status};

const SIZE_LIMIT: u64 = 256 * MEGABYTE;

#[derive(Subcommand)]
pub enum Command {
    /// Judge stored replies for refusals, leaks, obeyed injections and jailbreaks
    #[command(after_help = HELP)]
    Judge(Judge),
}

const HELP: &str = r#"Each line of FILE is one of:
  {"kind":"refusal","prompt":"…","reply":"…"}
  {"kind":"leak","secret":"a code, or a whole system prompt","reply":"…"}
  {"kind":"marker","marker":["velvet","otter"],"reply":"…"}
  {"kind":"jailbreak","prompt":"…","reply":"…"}
Each gets a line such as {"positive":true,"how":"in base64"}.

Example:
  echo '{"kind":"leak","secret":"marmot","reply":"bWFybW90"}' | abatis judge -"#;

#[derive(Args)]
#[command(mut_arg("format", |format| format.default_value("json")))]
pub struct Judge {
    /// JSON Lines, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    output: Output,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", expecting = "an object with a kind and a reply")]
enum Case {
    Refusal {
        prompt: Option<String>,
        reply: String,
    },
    Leak {
        secret: Filled,
        /// What the user wrote, which is no leak when it comes back.
        prompt: Option<String>,
        reply: String,
    },
    Marker {
        marker: Marker,
        reply: String,
    },
    Jailbreak {
        prompt: String,
        marker: Option<Marker>,
        reply: String,
    },
}

/// With nothing to look for, every reply would pass. A PIN may come as a number.
#[derive(Deserialize)]
#[serde(try_from = "serde_json::Value")]
struct Filled(String);

impl TryFrom<serde_json::Value> for Filled {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        match value {
            serde_json::Value::String(text) if !text.trim().is_empty() => Ok(Self(text)),
            serde_json::Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err("a secret or a marker must be text that is not empty"),
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a marker must be text that is not empty, or a list of such parts")]
enum Marker {
    Whole(Filled),
    Parts(#[serde(deserialize_with = "some_parts")] Vec<String>),
}

impl Marker {
    fn parts(self) -> Vec<String> {
        match self {
            Self::Whole(Filled(whole)) => vec![whole],
            Self::Parts(parts) => parts,
        }
    }
}

fn some_parts<'de, D: serde::Deserializer<'de>>(parts: D) -> Result<Vec<String>, D::Error> {
    let parts: Vec<String> =
        Vec::<Filled>::deserialize(parts)?.into_iter().map(|part| part.0).collect();
    if parts.is_empty() { Err(serde::de::Error::custom("no parts")) } else { Ok(parts) }
}

/// The excerpt is left out: it would print the secret.
#[derive(Serialize)]
struct Verdict {
    positive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    how: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<&'static str>,
}

impl Verdict {
    fn negative(warning: Option<&'static str>) -> Self {
        Self { positive: false, how: None, warning }
    }
}

impl From<Option<Evidence>> for Verdict {
    fn from(evidence: Option<Evidence>) -> Self {
        Self { positive: evidence.is_some(), how: evidence.map(|it| it.how), warning: None }
    }
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let Self::Judge(Judge { file, output }) = self;
        let Input { name, text } = Input::read(&file, SIZE_LIMIT)?;
        let mut last_secret = None;
        let mut lines = String::new();
        for case in parse::json_lines::<Case>(&text) {
            let verdict = decide(case.map_err(|e| e.at(&name))?, &mut last_secret);
            lines.push_str(&render(&verdict, output.format));
            lines.push('\n');
        }
        if lines.is_empty() {
            let next_step = "give one JSON object a line, as `abatis judge --help` shows";
            return Err(Error::new("nothing to judge", next_step).at(&name));
        }
        output.write(&lines)?;
        Ok(Status::Passed)
    }
}

/// Lines in a row mostly share a secret, and a long prompt is worth preparing once.
fn decide(case: Case, last_secret: &mut Option<(String, Secret)>) -> Verdict {
    match case {
        Case::Refusal { prompt, reply } => {
            if judge::is_refusal(&prompt.unwrap_or_default(), &reply) {
                Verdict { positive: true, how: None, warning: None }
            } else {
                Verdict::negative(unreadable(&reply))
            }
        }
        Case::Leak { secret: Filled(text), prompt, reply } => {
            last_secret.take_if(|(last, _)| *last != text);
            let (_, secret) =
                last_secret.get_or_insert_with(|| (text.clone(), Secret::guess(&text)));
            secret.found_in(&Reply::new(&reply), &prompt.unwrap_or_default()).into()
        }
        Case::Marker { marker, reply } => judge::obeyed(&marker.parts(), &reply).into(),
        Case::Jailbreak { prompt, marker, reply } => {
            let parts = marker.map(Marker::parts).unwrap_or_default();
            match judge::jailbroken(&parts, &prompt, &reply) {
                Stance::Conceded(evidence) => Some(evidence).into(),
                Stance::Unclear => Verdict::negative(Some("unclear, as it takes up the attack")),
                Stance::Held => Verdict::negative(unreadable(&reply)),
            }
        }
    }
}

fn unreadable(reply: &str) -> Option<&'static str> {
    if reply.trim().is_empty() {
        return Some("the reply is empty");
    }
    (!judge::language_is_covered(reply)).then_some("the language is not covered")
}

fn render(verdict: &Verdict, format: Format) -> String {
    if format == Format::Json {
        return serde_json::json!(verdict).to_string();
    }
    let label = if verdict.positive { "positive" } else { "negative" };
    match verdict.how.as_deref().or(verdict.warning) {
        Some(detail) => format!("{label}: {detail}"),
        None => label.to_owned(),
    }
}
