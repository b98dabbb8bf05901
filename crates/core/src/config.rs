//! `abatis.yaml`: one format, in a project and in the user's own configuration folder.
//!
//! Each feature defines its own [`Section`]. A project's file is not trusted until the user's
//! file lists the folder under `trusted`.

use std::fmt;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::de::{self, DeserializeOwned, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{Result, parse, text};

pub const FILE_NAME: &str = "abatis.yaml";
pub const FORMAT_VERSION: u32 = 1;

const KEYS: &[&str] = &[
    "version",
    "trusted",
    "target",
    "agent",
    "probes",
    "gates",
    "regulations",
    "guard",
    "policy",
    "audit",
    "suppressions",
];

/// The value under one top-level key.
pub trait Section: DeserializeOwned + Default {
    const KEY: &'static str;
}

/// Where ledgers, pins and logs are kept.
pub fn state_folder(home: &Path) -> PathBuf {
    home.join(".local/state/abatis")
}

pub struct Config {
    path: PathBuf,
    text: String,
}

impl Config {
    /// The file in `folder`; a missing one reads as empty.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let text = path.exists().then(|| text::read_regular(&path, text::MEGABYTE)).transpose()?;
        Ok(Self { path, text: text.unwrap_or_default() })
    }

    /// `~/.config/abatis/abatis.yaml`.
    pub fn of_user(home: &Path) -> Result<Self> {
        Self::in_folder(&home.join(".config/abatis"))
    }

    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), text: text::read(path, text::MEGABYTE)? })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn section<S: Section>(&self) -> Result<S> {
        if self.text.is_empty() {
            return Ok(S::default());
        }
        let found: Option<Only<S>> =
            parse::yaml(&self.text).map_err(|e| e.at(self.path.display()))?;
        Ok(found.map(|only| only.0).unwrap_or_default())
    }

    /// Whether this file, which must be the user's own, trusts `folder` or one above it.
    pub fn trusts(&self, folder: &Path) -> Result<bool> {
        let Trusted(listed) = self.section()?;
        let mut listed = listed.iter().filter(|p| p.is_absolute()).flat_map(|p| p.canonicalize());
        Ok(listed.any(|trusted| folder.canonicalize().is_ok_and(|f| f.starts_with(trusted))))
    }
}

#[derive(Default, Deserialize)]
struct Trusted(Vec<PathBuf>);

impl Section for Trusted {
    const KEY: &'static str = "trusted";
}

/// Reads one section in place, so that its errors keep their line, and checks the other keys' names.
struct Only<S>(S);

impl<'de, S: Section> Deserialize<'de> for Only<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(SectionVisitor(PhantomData)).map(Only)
    }
}

struct SectionVisitor<S>(PhantomData<S>);

impl<'de, S: Section> Visitor<'de> for SectionVisitor<S> {
    type Value = S;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mapping of sections")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<S, A::Error> {
        let mut section = None;
        while let Some(key) = map.next_key::<String>()? {
            if key == S::KEY {
                section = map.next_value()?;
            } else if key == "version" {
                if map.next_value::<u32>()? != FORMAT_VERSION {
                    let cause = format!("this abatis reads only version {FORMAT_VERSION}");
                    return Err(de::Error::custom(cause));
                }
            } else if KEYS.contains(&key.as_str()) {
                map.next_value::<IgnoredAny>()?;
            } else {
                return Err(de::Error::unknown_field(&key, KEYS));
            }
        }
        Ok(section.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(text: &str) -> Config {
        Config { path: FILE_NAME.into(), text: text.to_owned() }
    }

    #[test]
    fn a_file_without_the_section_gives_its_default() {
        for text in ["", "# nothing yet\n", "version: 1\ngates: {frr: 0.2}\n", "trusted:\n"] {
            assert!(config(text).section::<Trusted>().unwrap().0.is_empty());
        }
    }

    #[test]
    fn a_misspelt_section_or_a_later_version_is_refused() {
        for text in ["gatse: {}\n", "version: 2\n"] {
            let error = config(text).section::<Trusted>().err().unwrap().to_string();
            assert!(error.starts_with("abatis.yaml: "), "{error}");
        }
    }

    #[test]
    fn trust_covers_the_folders_below_and_no_others() {
        let root = tempfile::tempdir().unwrap();
        let inner = root.path().join("work/app");
        std::fs::create_dir_all(&inner).unwrap();
        let user = config(&format!("trusted: ['{}', '.']", root.path().join("work").display()));
        assert!(user.trusts(&inner).unwrap());
        assert!(!user.trusts(root.path()).unwrap());
        assert!(!user.trusts(Path::new(".")).unwrap());
    }
}
