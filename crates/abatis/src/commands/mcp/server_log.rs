//! What a server under review writes to standard error, which must not reach a terminal as it is.

use std::fs::File;
use std::io::{self, Read, Seek};

use abatis_core::{Error, Result, text};
use abatis_report::escape;

use crate::output::note;

const LINES_SHOWN: usize = 20;
const LINE_CHARS: usize = 300;

pub struct ServerLog(File);

impl ServerLog {
    pub fn new() -> Result<Self> {
        tempfile::tempfile().map(Self).map_err(no_room)
    }

    pub fn stream(&self) -> Result<File> {
        self.0.try_clone().map_err(no_room)
    }

    /// The last lines, which tend to say why the server failed.
    pub fn show_end(&self) {
        let (mut file, mut bytes) = (&self.0, Vec::new());
        let _ = file.rewind().and_then(|()| file.take(text::MEGABYTE).read_to_end(&mut bytes));
        // Masked whole, since a private key spans lines.
        let said = escape::text(&String::from_utf8_lossy(&bytes));
        for line in said.lines().skip(said.lines().count().saturating_sub(LINES_SHOWN)) {
            note(format_args!("server: {}", text::shorten(line, LINE_CHARS)));
        }
    }
}

fn no_room(error: io::Error) -> Error {
    Error::io(&std::env::temp_dir(), &error)
}
