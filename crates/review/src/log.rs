//! The entries of one session: its own file and its sub-agents' files, merged in order of time.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::formats::Reader;
use crate::records::{Item, Records};
use crate::step::{Entry, Step};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub struct Merged<'a> {
    paths: &'a [PathBuf],
    /// Files not yet open, with the time of their first entry, the earliest last. A session can
    /// have more sub-agents than a process may have open files.
    waiting: Vec<(String, usize)>,
    open: Vec<(usize, Log)>,
}

impl<'a> Merged<'a> {
    /// The session's own file comes first in `paths`.
    pub fn new(paths: &'a [PathBuf]) -> Self {
        let start =
            |file: usize| Log::open(&paths[file]).next_time().unwrap_or_default().to_owned();
        let mut waiting: Vec<_> = (1..paths.len()).map(|file| (start(file), file)).collect();
        waiting.sort_by(|a, b| b.cmp(a));
        Self { paths, waiting, open: vec![(0, Log::open(&paths[0]))] }
    }
}

impl Iterator for Merged<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.open.retain_mut(|(_, log)| log.next_time().is_some());
            // ISO 8601 times in one zone sort as text.
            let earliest =
                self.open.iter_mut().min_by(|a, b| a.1.ready[0].time.cmp(&b.1.ready[0].time));
            let is_due = |(start, _): &mut (String, usize)| {
                earliest.as_ref().is_none_or(|(_, log)| *start < log.ready[0].time)
            };
            match self.waiting.pop_if(is_due) {
                Some((_, file)) => self.open.push((file, Log::open(&self.paths[file]))),
                None => {
                    let (file, log) = earliest?;
                    return Some(Entry { file: *file, ..log.ready.pop_front()? });
                }
            }
        }
    }
}

struct Log {
    /// Absent once the file has ended.
    records: Option<Records<Box<dyn Read>>>,
    ready: VecDeque<Entry>,
}

impl Log {
    fn open(path: &Path) -> Self {
        match text_of(path) {
            Ok(text) => Self { records: Some(Records::new(text)), ready: VecDeque::new() },
            Err(error) => Self { records: None, ready: [unreadable(&error, 1)].into() },
        }
    }

    /// Reads on until an entry is ready.
    fn next_time(&mut self) -> Option<&str> {
        while self.ready.is_empty() {
            let (records, ready) = (self.records.as_mut()?, &mut self.ready);
            if !records.advance(&mut |line, item| add(item, line, ready)) {
                ready.extend(records.fault().map(|error| unreadable(error, records.line())));
                self.records = None;
            }
        }
        Some(&self.ready[0].time)
    }
}

/// A file as UTF-8, unpacked if it is gzipped.
pub fn text_of(path: &Path) -> io::Result<Box<dyn Read>> {
    let mut file = BufReader::new(File::open(path)?);
    let is_gzip = file.fill_buf()?.starts_with(&GZIP_MAGIC);
    let bytes: Box<dyn Read> =
        if is_gzip { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)))
}

fn unreadable(error: &io::Error, line: usize) -> Entry {
    let cause = format!("nothing could be read from here on ({error})");
    Entry::new(Step::Unread { cause, may_hold_call: true }, line)
}

fn add(item: Item, line: usize, entries: &mut VecDeque<Entry>) {
    let step = match item {
        Item::Object { value, source, is_cut } => {
            Reader { source, line, entries }.read(value);
            if !(is_cut && entries.iter().any(|entry| matches!(entry.step, Step::Call { .. }))) {
                return;
            }
            let cause = "only the first 512 KB of an argument were judged".to_owned();
            Step::Unread { cause, may_hold_call: true }
        }
        Item::InnerList => Step::Begin { name: String::new() },
        Item::Piece(text) => Step::Context(text),
        Item::Broken { cause, may_hold_call } => {
            Step::Unread { cause: cause.to_owned(), may_hold_call }
        }
    };
    entries.push_back(Entry::new(step, line));
}
