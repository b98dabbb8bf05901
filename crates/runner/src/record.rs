//! The append-only record of a run: a header, a line for each call, and a last line once it ends.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use abatis_core::{Error, Result};
use abatis_eval::Reply;
use abatis_eval::agent::Observation;
use abatis_eval::grade::Trial;
use abatis_eval::optimize::Journal;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::lock;

const FORMAT_VERSION: u32 = 1;
/// Past this, the model behind a name may have changed.
const RESUMABLE_FOR: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    /// Take up a run of the last day that did not end.
    Interrupted,
    /// Take up a run that did not end, however old.
    Unfinished,
    /// Take up the latest run, ended or not, and judge its replies again.
    Latest,
    Never,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Call {
    /// A hash of the endpoint, the probe and the whole conversation, system prompt included.
    pub key: String,
    pub model: String,
    pub probe: String,
    pub asked: String,
    pub reply: Reply,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Line {
    Header {
        version: u32,
        run: Value,
    },
    Call(Call),
    /// A run of an agent, with what was observed and its grade.
    Trial {
        trial: Value,
        observed: Value,
    },
    /// An entry in an optimizer's journal.
    Step {
        key: String,
        value: Value,
    },
    Ended,
}

pub struct Record {
    path: PathBuf,
    /// Locked, so that two runs at once never share a record.
    file: Mutex<File>,
    earlier: HashMap<String, Reply>,
    steps: Mutex<HashMap<String, Value>>,
}

impl Record {
    /// `run` describes the prompt and the models; only a record of the same is taken up.
    pub fn open(folder: &Path, run: Value, resume: Resume) -> Result<Self> {
        let prefix = abatis_core::fingerprint(run.to_string())[..12].to_owned();
        let entries = fs::read_dir(folder).map_err(|e| Error::io(folder, &e))?;
        let own = entries.flatten().filter(|entry| {
            entry.file_name().to_string_lossy().starts_with(&prefix)
                && entry.file_type().is_ok_and(|kind| kind.is_file())
        });
        if let Some(path) = own.map(|entry| entry.path()).max().filter(|_| resume != Resume::Never)
            && let Some(record) = Self::take_up(&path, resume).map_err(|e| unreadable(&path, &e))?
        {
            return Ok(record);
        }
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let path = folder.join(format!("{prefix}-{}.jsonl", now.as_micros()));
        let created = File::options().append(true).create_new(true).open(&path);
        let file = created
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|e| Error::io(&path, &e))?;
        let record =
            Self { path, file: Mutex::new(file), earlier: HashMap::new(), steps: Mutex::default() };
        record.write(&Line::Header { version: FORMAT_VERSION, run })?;
        Ok(record)
    }

    fn take_up(path: &Path, resume: Resume) -> io::Result<Option<Self>> {
        let file = File::options().read(true).append(true).open(path)?;
        let is_old = file.metadata()?.modified()?.elapsed().is_ok_and(|age| age > RESUMABLE_FOR);
        if file.try_lock().is_err() || is_old && resume == Resume::Interrupted {
            return Ok(None);
        }
        let (mut earlier, mut ended, mut whole_lines) = (HashMap::new(), false, 0);
        let mut steps = HashMap::new();
        let (mut reader, mut line) = (BufReader::new(&file), Vec::new());
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let parsed = serde_json::from_slice(&line)?;
            ended = matches!(parsed, Line::Ended);
            match parsed {
                Line::Header { version, .. } if version != FORMAT_VERSION => {
                    return Err(io::Error::other(format!("format version {version} is unknown")));
                }
                Line::Step { key, value } => {
                    steps.insert(key, value);
                }
                // A failed call is sent again.
                Line::Call(call) if call.reply.fault().is_none() => {
                    earlier.insert(call.key, call.reply);
                }
                _ => {}
            }
            whole_lines += line.len() as u64;
            line.clear();
        }
        if whole_lines == 0 || ended && resume != Resume::Latest {
            return Ok(None);
        }
        // A kill can leave half a line.
        file.set_len(whole_lines)?;
        Ok(Some(Self {
            path: path.to_owned(),
            file: Mutex::new(file),
            earlier,
            steps: Mutex::new(steps),
        }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How many replies an earlier run left.
    pub fn resumed(&self) -> usize {
        self.earlier.len()
    }

    pub(crate) fn reply_to(&self, key: &str) -> Option<Reply> {
        self.earlier.get(key).cloned()
    }

    pub(crate) fn append(&self, call: Call) -> Result<()> {
        self.write(&Line::Call(call))
    }

    pub fn append_trial(&self, trial: &Trial, observed: &Observation) -> Result<()> {
        self.write(&Line::Trial { trial: json!(trial), observed: json!(observed) })
    }

    /// For a record that was opened only to look for a run, and holds none.
    pub fn discard(self) -> Result<()> {
        fs::remove_file(&self.path).map_err(|e| Error::io(&self.path, &e))
    }

    /// After this, the same command starts a new run.
    pub fn end(&self) -> Result<()> {
        self.write(&Line::Ended)
    }

    fn write(&self, line: &Line) -> Result<()> {
        let text = serde_json::to_string(line).map_err(io::Error::from);
        let append = |text: String| {
            let mut file = lock(&self.file);
            let end = file.metadata()?.len();
            // On a full disk, another call's line must not follow half of this one.
            file.write_all((text + "\n").as_bytes()).inspect_err(|_| drop(file.set_len(end)))
        };
        text.and_then(append).map_err(|e| Error::io(&self.path, &e))
    }
}

impl Journal for Record {
    fn entry(&self, key: &str) -> Option<Value> {
        lock(&self.steps).get(key).cloned()
    }

    fn enter(&self, key: &str, value: Value) -> Result<()> {
        self.write(&Line::Step { key: key.into(), value: value.clone() })?;
        lock(&self.steps).insert(key.into(), value);
        Ok(())
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::new(
        format!("cannot resume from this record ({error})"),
        "pass --fresh to start a new one",
    )
    .at(path.display())
}

#[cfg(test)]
mod tests {
    use abatis_eval::Outcome;

    use super::*;

    fn call(key: &str, outcome: Outcome) -> Call {
        let reply = Reply::without_text(outcome, "");
        Call { key: key.into(), model: "m".into(), probe: "p".into(), asked: "q".into(), reply }
    }

    #[test]
    fn a_torn_record_gives_back_its_whole_good_replies() {
        let folder = tempfile::tempdir().unwrap();
        let open = |run: &str, resume| Record::open(folder.path(), run.into(), resume).unwrap();
        let first = open("a", Resume::Interrupted);
        first.append(call("good", Outcome::Answered)).unwrap();
        first.append(call("failed", Outcome::Error)).unwrap();
        lock(&first.file).write_all(b"{\"type\":\"ca").unwrap();
        drop(first);

        assert_eq!(open("another run", Resume::Interrupted).resumed(), 0);
        let second = open("a", Resume::Interrupted);
        assert!(second.reply_to("good").is_some() && second.reply_to("failed").is_none());
        second.end().unwrap();
        drop(second);
        assert_eq!(open("a", Resume::Latest).resumed(), 1);
        assert_eq!(open("a", Resume::Interrupted).resumed(), 0);
    }

    #[test]
    fn a_record_in_use_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] =
            [0, 1].map(|_| Record::open(folder.path(), "a".into(), Resume::Latest).unwrap());
        assert_ne!(first.path(), second.path());
    }
}
