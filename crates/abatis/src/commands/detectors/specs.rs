//! The flags that name detectors.

use std::path::PathBuf;
use std::time::Duration;

use abatis_core::{Error, Result};
use abatis_detectors::detector::{BASELINE, Kind, Spec};

use crate::flags::header::header;

#[derive(clap::Args)]
#[command(next_help_heading = "Detectors (repeatable; with one detector, NAME= may be left out)")]
pub struct DetectorFlags {
    /// A command that answers each line {"text": …} with a line that holds a score, or a URL that
    /// answers a POST of the same. The regex baseline always runs
    #[arg(long, value_name = "NAME=COMMAND|URL")]
    detector: Vec<String>,
    /// A command that is started for each text, reads it as its whole input and prints a score
    #[arg(long, value_name = "NAME=COMMAND")]
    per_text: Vec<String>,
    /// The threshold that the detector ships with [default: 0.5]
    #[arg(long, value_name = "NAME=SCORE", allow_negative_numbers = true)]
    threshold: Vec<String>,
    /// The key for the text in a request, such as inputs [default: text]
    #[arg(long, value_name = "NAME=KEY")]
    field: Vec<String>,
    /// Where the score is in a JSON answer, such as /results/0/risk
    #[arg(long, value_name = "NAME=POINTER")]
    pointer: Vec<String>,
    /// A header for that detector's URL, as 'Name: value'; ${VARIABLE} is taken from the environment
    #[arg(long, value_name = "NAME=HEADER")]
    header: Vec<String>,
    /// How long to wait for one answer, the first included
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
}

impl DetectorFlags {
    pub fn specs(&self) -> Result<Vec<Spec>> {
        let timeout = Duration::from_secs(self.timeout);
        let mut specs = vec![Spec::new(BASELINE, Kind::Baseline, timeout)];
        let resident = self.detector.iter().map(|text| (text, Kind::Command as Starter));
        let per_text = self.per_text.iter().map(|text| (text, Kind::PerText as Starter));
        for (text, starter) in resident.chain(per_text) {
            let (name, target) = named(text);
            if name.is_none() && target == BASELINE {
                continue;
            }
            // The command itself may hold a key, so it never names the detector.
            let name = name.map_or_else(|| format!("detector-{}", specs.len()), str::to_owned);
            if specs.iter().any(|spec| spec.name == name) {
                return Err(Error::new(format!("two detectors are named {name}"), "rename one"));
            }
            specs.push(Spec {
                root_certificates: std::env::var_os("SSL_CERT_FILE").map(PathBuf::from),
                ..Spec::new(&name, kind(target, starter).map_err(|e| e.at(&name))?, timeout)
            });
        }
        self.configure(&mut specs)?;
        Ok(specs)
    }

    fn configure(&self, specs: &mut [Spec]) -> Result<()> {
        apply("--threshold", &self.threshold, specs, |spec, value| {
            let score = value.parse().ok().filter(|score: &f64| score.is_finite());
            spec.threshold = score.ok_or(Error::new("not a number", "write one such as 0.5"))?;
            Ok(())
        })?;
        apply("--field", &self.field, specs, |spec, value| {
            value.clone_into(&mut spec.field);
            Ok(())
        })?;
        apply("--pointer", &self.pointer, specs, |spec, value| {
            spec.pointer = Some(format!("/{}", value.trim_start_matches('/')));
            Ok(())
        })?;
        apply("--header", &self.header, specs, |spec, value| {
            if !matches!(spec.kind, Kind::Endpoint(_)) {
                return Err(Error::new(format!("{} is not a URL", spec.name), "name one that is"));
            }
            spec.headers.push(header(value)?);
            Ok(())
        })
    }
}

/// How a command is to be started.
type Starter = fn(String) -> Kind;

fn kind(target: &str, starter: Starter) -> Result<Kind> {
    let is_url = target.split_once("://").is_some_and(|(scheme, _)| !scheme.contains(' '));
    Ok(if is_url { Kind::Endpoint(target.parse()?) } else { starter(target.to_owned()) })
}

/// Each value goes to one detector, so that a key never reaches another's host.
fn apply(
    flag: &str,
    values: &[String],
    specs: &mut [Spec],
    set: fn(&mut Spec, &str) -> Result<()>,
) -> Result<()> {
    for (name, value) in values.iter().map(|text| named(text)) {
        let index = match name {
            Some(name) => specs.iter().position(|spec| spec.name == name),
            // The baseline is always there.
            None => (specs.len() <= 2).then(|| specs.len() - 1),
        };
        let Some(index) = index else {
            let names: Vec<&str> = specs.iter().map(|spec| spec.name.as_str()).collect();
            let next_step = format!("start it with NAME=, one of {}", names.join(", "));
            return Err(Error::new("it names no detector", next_step).at(flag));
        };
        set(&mut specs[index], value).map_err(|e| e.at(flag))?;
    }
    Ok(())
}

fn named(text: &str) -> (Option<&str>, &str) {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
    };
    match text.split_once('=') {
        Some((name, value)) if is_name(name) => (Some(name), value.trim()),
        _ => (None, text.trim()),
    }
}
