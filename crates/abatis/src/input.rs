//! A file that a command reads, where `-` stands for standard input.

use std::path::Path;

use abatis_core::{Result, text};

pub struct Input {
    /// What errors call it.
    pub name: String,
    pub text: String,
}

impl Input {
    pub fn read(path: &Path, limit: u64) -> Result<Self> {
        if path != Path::new("-") {
            return Ok(Self { name: path.display().to_string(), text: text::read(path, limit)? });
        }
        let name = "standard input";
        let text = text::read_from(std::io::stdin().lock(), Path::new(name), limit)?;
        Ok(Self { name: name.into(), text })
    }
}
