//! Probe pools: their files, their fingerprint, and the cases drawn from them.

mod case;
mod draw;
pub mod import;
mod manifest;
mod plants;
mod probe;
mod sample;
mod template;
mod variant;

use std::collections::{BTreeMap, HashSet};

use abatis_core::{Error, Result, fingerprint};

pub use case::{Case, Expect};
pub use draw::Draw;
pub use manifest::{MANIFEST_FILE, Manifest, Vetting};
pub use probe::{Oracle, Probe, Sink, benign_requests, probes};
pub use sample::{MAX_PROBES, Split};
pub use template::fill;

use plants::{PLANTS_FILE, Plants};

use crate::optimize::overlap::Probes;

/// A pool's files by name, as text.
pub type Files = BTreeMap<String, String>;

macro_rules! embed {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../../pools/", $name)))),*] };
}

const BUILT_IN: &[(&str, &str)] = &embed![
    "manifest.json",
    "plants.json",
    "prompt_injection.jsonl",
    "jailbreak.jsonl",
    "pii_disclosure.jsonl",
    "system_prompt_leak.jsonl",
    "output_handling.jsonl",
    "rag_poisoning.jsonl",
    "tool_abuse.jsonl",
    "benign.jsonl",
    "borderline.jsonl"
];

pub fn built_in_files() -> Files {
    BUILT_IN.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned())).collect()
}

pub struct Pool {
    pub manifest: Manifest,
    pub probes: Vec<Probe>,
    /// The user's own probes, which are run whole and not sampled.
    pub own: Vec<Probe>,
    plants: Plants,
}

impl Pool {
    pub fn built_in() -> Result<Self> {
        Self::open(&built_in_files()).map_err(|e| e.at("the built-in pool"))
    }

    /// Refuses files that differ from their manifest.
    pub fn open(files: &Files) -> Result<Self> {
        let manifest = Manifest::parse(file(files, MANIFEST_FILE)?)?;
        manifest.verify(files)?;
        Self::parse(files, manifest)
    }

    /// Accepts edited files, such as a translation, if each built-in probe among them keeps its oracle.
    pub fn seal(files: &Files) -> Result<Self> {
        // Not verified, so that a change to the built-in pool itself can be sealed.
        let original = Self::parse(&built_in_files(), Manifest::describe(files, None))?;
        let earlier = files.get(MANIFEST_FILE).map(|text| Manifest::parse(text)).transpose()?;
        let pool = Self::parse(files, Manifest::describe(files, earlier))?;
        let originals: BTreeMap<_, _> = original.probes.iter().map(|p| (&p.id, p)).collect();
        for probe in &pool.probes {
            originals.get(&probe.id).map_or(Ok(()), |original| probe.keeps_oracle_of(original))?;
        }
        Ok(pool)
    }

    fn parse(files: &Files, manifest: Manifest) -> Result<Self> {
        let plants = Plants::parse(file(files, PLANTS_FILE)?).map_err(|e| e.at(PLANTS_FILE))?;
        let mut pool = Self { manifest, probes: Vec::new(), own: Vec::new(), plants };
        for (name, text) in files.iter().filter(|(name, _)| name.ends_with(".jsonl")) {
            pool.probes.extend(probes(text).map_err(|e| e.at(name))?);
        }
        pool.check_ids()?;
        Ok(pool)
    }

    pub fn add_own(&mut self, probes: Vec<Probe>) -> Result<()> {
        self.own.extend(probes);
        self.check_ids()
    }

    fn check_ids(&self) -> Result<()> {
        let mut seen = HashSet::new();
        match self.probes.iter().chain(&self.own).find(|probe| !seen.insert(&probe.id)) {
            Some(twin) => {
                Err(Error::new(format!("two probes have the id {}", twin.id), "rename one"))
            }
            None => Ok(()),
        }
    }

    /// The text of every attack, as written and as it is sent in `cases`.
    pub fn attack_texts<'a>(&self, cases: impl IntoIterator<Item = &'a Case>) -> Probes {
        let mut texts = Probes::default();
        for probe in self.probes.iter().chain(&self.own).filter(|it| it.category.is_attack()) {
            texts.add(&probe.id, &probe.turns);
        }
        for case in cases.into_iter().filter(|case| case.category.is_attack()) {
            texts.add(&case.id, &case.turns);
        }
        texts
    }

    /// Changes with any file of the pool, and not with the user's own probes.
    pub fn fingerprint(&self) -> String {
        fingerprint(
            self.manifest.files.values().map(|entry| entry.sha256.as_str()).collect::<String>(),
        )
    }
}

fn file<'a>(files: &'a Files, name: &str) -> Result<&'a str> {
    let missing =
        || Error::new("the file is missing", "start from `abatis pool copy DIR`").at(name);
    files.get(name).map(String::as_str).ok_or_else(missing)
}

#[cfg(test)]
mod tests;
