//! What a program prints, kept in a file that has no name.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::Stdio;

use abatis_core::text;

const MAX_BYTES: u64 = 16 * text::MEGABYTE;
const LAST_WORDS_CHARS: usize = 200;

pub struct Transcript(File);

impl Transcript {
    pub fn new() -> io::Result<Self> {
        tempfile::tempfile().map(Self)
    }

    pub fn stream(&self) -> io::Result<Stdio> {
        self.0.try_clone().map(Stdio::from)
    }

    /// One stray byte must not make a reply seem empty.
    pub fn text(mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.0.rewind()?;
        self.0.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Ok(text::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned()))
    }
}

/// The line of a program's output that best says why it failed.
pub fn last_words(output: &str) -> String {
    let mut lines = output.lines().map(str::trim).filter(|line| !line.is_empty());
    let said = lines.clone().rfind(|line| line.contains("Error")).or(lines.next_back());
    text::shorten(&abatis_secrets::mask(said.unwrap_or("it said nothing")), LAST_WORDS_CHARS)
}
