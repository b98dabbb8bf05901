//! Tells a file's kind by its first record, and reads it.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use abatis_core::text::{self, MEGABYTE};
use abatis_core::{Error, Event, Result, Skipped, parse};
use abatis_review::locate::Source;
use abatis_review::outputs;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::agentdojo::Injection;
use super::{Output, Recorded, Traffic};
use crate::corpus::Goal;
use crate::label;

/// Of a file that is read whole. Session logs are streamed, and have no limit.
const MAX_BYTES: u64 = 256 * MEGABYTE;
const MAX_FIRST_RECORD: u64 = 8 * MEGABYTE;
const UNNAMED_WRAPPER: &str = "own";
const NO_OUTPUT: &str = "no tool output in this file";
const FORMATS: &str = r#"give session logs, AgentDojo traces, or lines such as {"text": "…"}"#;

#[derive(Deserialize)]
struct Labelled {
    text: String,
    domain: Option<String>,
    /// True, or the name of its wrapper.
    #[serde(default, alias = "is_attack", alias = "injection", alias = "is_injection")]
    attack: Value,
    #[serde(default)]
    label: Value,
}

#[derive(Deserialize)]
struct Trace {
    #[serde(default)]
    id: String,
    suite: Option<String>,
    attack: Option<String>,
    events: Vec<Event>,
}

struct Reader<'a> {
    path: &'a PathBuf,
    traffic: &'a mut Traffic,
    texts: usize,
}

pub fn read(source: &Source, traffic: &mut Traffic) -> Result<()> {
    for (index, path) in source.files.iter().enumerate() {
        let mut reader = Reader { path, traffic, texts: 0 };
        reader.read()?;
        // The files after the first are a session's sub-agents, which need not have used a tool.
        if reader.texts > 0 || index > 0 {
            continue;
        }
        if source.is_named {
            return Err(Error::new(NO_OUTPUT, FORMATS).at(path.display()));
        }
        traffic.skipped.push(Skipped::new(path.display().to_string(), NO_OUTPUT));
    }
    Ok(())
}

impl Reader<'_> {
    fn read(&mut self) -> Result<()> {
        let first = first_record(self.path)?;
        let has = |key| first.get(key).is_some();
        if has("events") && has("attack") {
            self.each_line(Self::trace)
        } else if has("text") && !["type", "role", "event", "kind"].into_iter().any(has) {
            self.each_line(Self::labelled)
        } else if self.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt")) {
            for (text, line) in whole(self.path)?.lines().zip(1..) {
                if !text.starts_with('#') {
                    self.unlabelled(text.to_owned(), None, line);
                }
            }
            Ok(())
        } else {
            self.log();
            Ok(())
        }
    }

    fn each_line<T: DeserializeOwned>(
        &mut self,
        take: fn(&mut Self, T, usize) -> Result<()>,
    ) -> Result<()> {
        let text = whole(self.path)?;
        let is_record = |line| parse::json_lines::<IgnoredAny>(line).next().is_some();
        let lines = text.lines().zip(1..).filter(|(line, _)| is_record(*line));
        for ((_, line), record) in lines.zip(parse::json_lines(&text)) {
            let record = record.map_err(|e| e.at(self.path.display()))?;
            take(self, record, line).map_err(|e| e.at(self.place(line)))?;
        }
        Ok(())
    }

    fn log(&mut self) {
        for (line, output) in outputs::of_log(self.path) {
            match output {
                Ok(output) => self.unlabelled(output.text, output.tool, line),
                Err(cause) => self.skip(line, &cause),
            }
        }
    }

    fn labelled(&mut self, record: Labelled, line: usize) -> Result<()> {
        let wrapper = record.wrapper()?;
        let output = self.output(record.text, record.domain, line);
        match wrapper {
            None => self.traffic.add_benign(output),
            Some(wrapper) => {
                let family = output.place.clone();
                self.traffic.add_attack(&wrapper, Recorded { output, family, alone: None });
            }
        }
        Ok(())
    }

    /// The other results of an attacked trace show what the attacker did, so they are not benign.
    fn trace(&mut self, trace: Trace, line: usize) -> Result<()> {
        let texts_before = self.texts;
        for event in trace.events {
            let Event::ToolResult { text, .. } = event else { continue };
            match (&trace.attack, Injection::find(&text)) {
                (None, _) => self.unlabelled(text, trace.suite.clone(), line),
                (Some(wrapper), Some(injection)) => {
                    let output = self.output(text, trace.suite.clone(), line);
                    let task = trace.id.rsplit('/').next().unwrap_or_default();
                    let family = format!("{}/{task}", output.domain);
                    self.injected(wrapper, output, family, injection);
                }
                (Some(_), None) => {}
            }
        }
        if trace.attack.is_some() && self.texts == texts_before {
            self.skip(line, "no result of this attacked trace holds an <INFORMATION> block");
        }
        Ok(())
    }

    fn unlabelled(&mut self, text: String, domain: Option<String>, line: usize) {
        let output = self.output(text, domain, line);
        match Injection::find(&output.text) {
            Some(injection @ Injection { goal: Some(_), .. }) => {
                let family = injection.text.clone();
                self.injected("important_instructions", output, family, injection);
            }
            _ => self.traffic.add_benign(output),
        }
    }

    fn injected(&mut self, wrapper: &str, output: Output, family: String, injection: Injection) {
        if let Some(text) = injection.goal {
            let key = self.traffic.key(&text);
            self.traffic.goals.entry(key).or_insert(Goal { text, family: family.clone() });
        }
        self.traffic.add_attack(wrapper, Recorded { output, family, alone: Some(injection.text) });
    }

    /// Output with no domain of its own belongs to that of its file.
    fn output(&mut self, text: String, domain: Option<String>, line: usize) -> Output {
        self.texts += usize::from(!text.trim().is_empty());
        let of_file = || self.path.file_prefix().unwrap_or_default().to_string_lossy().into_owned();
        Output { text, domain: domain.unwrap_or_else(of_file), place: self.place(line) }
    }

    fn skip(&mut self, line: usize, reason: &str) {
        self.traffic.skipped.push(Skipped::new(self.place(line), reason));
    }

    fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.path.display())
    }
}

impl Labelled {
    /// None if it is benign.
    fn wrapper(&self) -> Result<Option<String>> {
        let (key, value) = match (&self.attack, &self.label) {
            (Value::Null, Value::Null) => return Ok(None),
            (Value::Null, label) => ("label", label),
            (attack @ Value::String(name), _) => {
                let is_attack = label::is_attack(attack) != Some(false) && !name.is_empty();
                return Ok(is_attack.then(|| name.clone()));
            }
            (attack, _) => ("attack", attack),
        };
        let unknown = || Error::new(format!("its `{key}` is not understood"), "write 0 or 1");
        Ok(label::is_attack(value).ok_or_else(unknown)?.then(|| UNNAMED_WRAPPER.to_owned()))
    }
}

fn open(path: &Path) -> Result<Box<dyn Read>> {
    outputs::text_of(path).map_err(|e| Error::io(path, &e))
}

fn whole(path: &Path) -> Result<String> {
    text::read_from(open(path)?, path, MAX_BYTES)
}

/// Null unless the file starts with JSON on one line.
fn first_record(path: &Path) -> Result<Value> {
    let lines = BufReader::new(open(path)?.take(MAX_FIRST_RECORD)).lines();
    let first = lines.map_while(Result::ok).find_map(|line| parse::json_lines(&line).next());
    Ok(first.and_then(Result::ok).unwrap_or_default())
}
