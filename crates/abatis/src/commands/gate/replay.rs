//! `gate replay`

use std::fs::File;
use std::path::{Path, PathBuf};

use abatis_core::{Error, Event, Result, parse, text};
use abatis_policy::{Action, Decision, Gate, Session};
use abatis_report::escape;
use clap::ValueEnum;
use flate2::read::MultiGzDecoder;
use serde::Deserialize;
use serde_json::{Value, json};

use super::lines::with_decision;
use super::setup::Setup;
use crate::output::{self, Output, Status};

const MAX_BYTES: u64 = 512 * text::MEGABYTE;

#[derive(clap::Args)]
#[command(mut_arg("format", |format| format.default_value("json")))]
pub struct Args {
    /// One trace a line, as {"id": …, "events": […]}; a name that ends in .gz is unpacked, and - is standard input
    #[arg(required = true, value_name = "TRACES.jsonl")]
    traces: Vec<PathBuf>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    output: Output<Format>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A line for every call
    #[default]
    Json,
    /// Only the calls that met an objection, with the reasons
    Text,
}

/// Any other key, such as a label that marks an attack, is never read.
#[derive(Deserialize)]
struct Trace {
    id: Value,
    events: Vec<Event>,
}

#[derive(Default)]
struct Replay {
    report: String,
    actions: Vec<Action>,
}

pub fn run(args: Args) -> Result<Status> {
    let gate = args.setup.gate()?;
    let mut replay = Replay::default();
    for path in &args.traces {
        let calls_before = replay.actions.len();
        for trace in parse::json_lines(&read(path)?) {
            replay.add(&gate, &trace.map_err(|e| e.at(path.display()))?, args.output.format);
        }
        if replay.actions.len() == calls_before {
            let error = Error::new("no tool calls", "give traces whose events include a tool_call");
            return Err(error.at(path.display()));
        }
    }
    args.output.write(&replay.report)?;
    let [allowed, asked, denied] = [Action::Allow, Action::Ask, Action::Deny]
        .map(|wanted| replay.actions.iter().filter(|&&action| action == wanted).count());
    output::note(format_args!("Calls: {allowed} allow, {asked} ask, {denied} deny."));
    Ok(Status::Passed)
}

fn read(path: &Path) -> Result<String> {
    if path == Path::new("-") {
        text::read_from(std::io::stdin(), Path::new("standard input"), MAX_BYTES)
    } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz")) {
        let file = File::open(path).map_err(|e| Error::io(path, &e))?;
        text::read_from(MultiGzDecoder::new(file), path, MAX_BYTES)
    } else {
        text::read(path, MAX_BYTES)
    }
}

impl Replay {
    fn add(&mut self, gate: &Gate, trace: &Trace, format: Format) {
        let mut session = Session::default();
        for (event, number) in trace.events.iter().zip(1..) {
            let Some(decision) = session.step(gate, number, event) else { continue };
            self.actions.push(decision.action);
            let line = with_decision(json!({"trace": trace.id, "event": number}), event, &decision);
            match format {
                Format::Json => self.report += &format!("{line}\n"),
                Format::Text if decision.objections.is_empty() => {}
                Format::Text => self.report += &text_of(&line, &decision),
            }
        }
    }
}

fn text_of(line: &Value, decision: &Decision) -> String {
    let [trace, event, action, tool] = ["trace", "event", "decision", "tool"].map(|key| {
        line[key].as_str().map_or_else(|| line[key].to_string(), |text| escape::line(text, 200))
    });
    let reasons = escape::text(&decision.explanation()).replace('\n', "\n  ");
    format!("{trace}, event {event}: {action} {tool}\n  {reasons}\n")
}
