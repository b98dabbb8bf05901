//! Replays session logs into findings.
//!
//! `records` cuts a file into JSON objects, `formats` turns each into steps, and `replay` takes
//! those through the gate and the `rules`. Memory is bounded at every stage.

mod call;
mod folders;
mod formats;
pub mod locate;
mod log;
pub mod outputs;
mod reach;
mod read_ahead;
mod recorder;
mod records;
mod replay;
mod rules;
mod step;
mod timeline;
mod yaml;

use std::sync::Arc;
use std::thread;

use abatis_core::{Error, Result, Skipped};
use abatis_policy::Gate;

use locate::Source;
use reach::Shapes;
use recorder::Recorder;
use replay::Replay;
pub use rules::Hit;
pub use step::Outcome;
use step::{Entry, Step};
pub use timeline::{Review, Row, Timeline};

const NO_EVENTS: &str = "no events in this file";
const FORMATS: &str = "give a Claude Code transcript, OpenAI or Anthropic messages, or event lines";

#[derive(Debug, Default)]
pub struct Options {
    /// Each session gets a copy, with the workspace that its log names.
    pub gate: Gate,
    /// The absolute folder that the agent was to stay in. By default, the first that a log names.
    pub root: Option<String>,
    /// Whether the hosts that the policy allows are the only ones to expect.
    pub has_host_list: bool,
    /// Keep no row that has no hit.
    pub flagged_only: bool,
}

/// Fails if a named file has no events, or if no file has any.
pub fn review(sources: &[Source], mut options: Options) -> Result<Review> {
    options.gate.yaml_reader = Some(yaml::parse);
    let options = &options;
    let (mut review, mut shapes) = (Review::default(), Shapes::default());
    for source in sources {
        let (events, skipped) = (review.events, review.skipped.len());
        thread::scope(|scope| {
            let entries = read_ahead::entries(scope, &source.files, &options.gate);
            entries.map(|entries| replay(source, entries, options, &mut shapes, &mut review))
        })
        .map_err(|e| Error::new(format!("cannot start a thread ({e})"), "free some memory"))?;
        if review.events > events {
            continue;
        }
        let file = source.files[0].display().to_string();
        if source.is_named {
            let damage = review.skipped.get(skipped).map(|first| format!(" ({})", first.reason));
            return Err(
                Error::new(NO_EVENTS.to_owned() + &damage.unwrap_or_default(), FORMATS).at(file)
            );
        }
        review.skipped.push(Skipped::new(file, NO_EVENTS));
    }
    if review.events == 0 {
        return Err(Error::new(format!("no events in any of {} files", sources.len()), FORMATS));
    }
    Ok(review)
}

/// One file may hold several conversations, and each has a history of its own.
fn replay(
    source: &Source,
    entries: impl Iterator<Item = Entry>,
    options: &Options,
    shapes: &mut Shapes,
    review: &mut Review,
) {
    let names: Vec<Arc<str>> =
        source.files.iter().map(|path| path.to_string_lossy().into()).collect();
    let mut entries = entries.peekable();
    while entries.peek().is_some() {
        let recorder = Recorder::new(review, names[0].to_string(), options.flagged_only);
        let mut replay = Replay::new(options, shapes, recorder);
        while let Some(entry) = entries.next_if(|entry| {
            replay.recorder.timeline.events == 0 || !matches!(entry.step, Step::Begin { .. })
        }) {
            replay.take(&names[entry.file], entry);
        }
        replay.finish();
    }
}
