//! The repository's Markdown files, and the code in them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::repository;

const FENCE: &str = "```";

pub struct Page {
    /// From the repository's root.
    pub name: String,
    pub text: String,
}

pub struct Block<'a> {
    /// What follows the opening fence: a language, and perhaps a file's name.
    pub info: &'a str,
    pub body: &'a str,
}

/// The pages in `places`, each a folder or a file.
pub fn pages(places: &[&str]) -> Vec<Page> {
    let pages_in = |place: &&str| {
        let entries = walkdir::WalkDir::new(repository().join(place)).sort_by_file_name();
        let pages: Vec<Page> = entries
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".abatis")
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
            .map(|path| Page::read(path.strip_prefix(repository()).unwrap().to_str().unwrap()))
            .collect();
        assert!(!pages.is_empty(), "{place} holds no Markdown");
        pages
    };
    places.iter().flat_map(pages_in).collect()
}

impl Page {
    pub fn read(name: &str) -> Self {
        let text = fs::read_to_string(repository().join(name));
        Self { name: name.to_owned(), text: text.unwrap_or_else(|e| panic!("{name}: {e}")) }
    }

    pub fn folder(&self) -> PathBuf {
        repository().join(Path::new(&self.name).parent().unwrap())
    }

    pub fn front_matter(&self) -> Value {
        let header = self.text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
        let (header, _) = header.unwrap_or_else(|| panic!("{} has no front matter", self.name));
        abatis_core::parse::yaml(header).unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        self.text.split(FENCE).skip(1).step_by(2).filter_map(Block::new)
    }

    /// The text between the blocks.
    pub fn prose(&self) -> impl Iterator<Item = &str> {
        self.text.split(FENCE).step_by(2)
    }

    pub fn code_spans(&self) -> impl Iterator<Item = &str> {
        self.prose().flat_map(|prose| prose.split('`').skip(1).step_by(2))
    }

    /// The page with the body that `rewrite` gives for each block.
    pub fn with_blocks(&self, mut rewrite: impl FnMut(&Block) -> String) -> String {
        let part = |(place, part): (usize, &str)| match Block::new(part) {
            Some(block) if place % 2 == 1 => format!("{}\n{}", block.info, rewrite(&block)),
            _ => part.to_owned(),
        };
        self.text.split(FENCE).enumerate().map(part).collect::<Vec<_>>().join(FENCE)
    }

    /// For a page that is partly generated. With `UPDATE_DOCS` set, it is rewritten.
    pub fn assert_is(&self, text: &str) {
        if std::env::var_os("UPDATE_DOCS").is_some() {
            return fs::write(repository().join(&self.name), text).unwrap();
        }
        assert!(
            self.text == text,
            "{} is old; run this test with UPDATE_DOCS=1\n{text}",
            self.name
        );
    }
}

impl<'a> Block<'a> {
    fn new(fenced: &'a str) -> Option<Self> {
        fenced.split_once('\n').map(|(info, body)| Self { info, body })
    }
}
