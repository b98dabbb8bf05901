//! Where results and progress go, and what a command's outcome means.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use abatis_core::{Error, Result};
use abatis_report::escape;
use anstream::{AutoStream, ColorChoice};
use clap::{Args, ValueEnum};

use crate::colour;

/// How a command that finished went: exit 0 or exit 1. An `Error` is exit 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed,
}

impl Status {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Passed }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// For a comparison that people paste into a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    #[default]
    Text,
    Json,
    Markdown,
}

/// `--format` and `--out`. A command with more formats brings its own `F`.
#[derive(Args, Debug)]
pub struct Output<F: ValueEnum + Default + Clone + Send + Sync + 'static = Format> {
    /// How to write the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    pub format: F,
    /// Write the result to this file, not to standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl<F: ValueEnum + Default + Clone + Send + Sync + 'static> Output<F> {
    fn is_coloured(&self) -> bool {
        let is_text =
            self.format.to_possible_value().is_some_and(|format| format.get_name() == "text");
        is_text && AutoStream::choice(&io::stdout()) != ColorChoice::Never
    }

    pub fn write(&self, result: &str) -> Result<()> {
        match self.out.as_deref().filter(|path| *path != Path::new("-")) {
            Some(path) => std::fs::write(path, result).map_err(|e| Error::io(path, &e)),
            None if self.is_coloured() => print(&colour::painted(result)),
            None => print(result),
        }
    }
}

/// Writes to standard output. A reader that has left, such as `head`, is no error.
pub fn print(result: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(result.as_bytes()).and_then(|()| stdout.flush()) {
        Err(e) if e.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io(Path::new("standard output"), &e))
        }
        _ => Ok(()),
    }
}

/// A line of progress, a warning or an error, on standard error.
pub fn note(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{}", escape::text(&message.to_string()));
}
