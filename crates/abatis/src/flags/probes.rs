//! Which probes to send.

use std::path::{Path, PathBuf};

use abatis_core::config::Section;
use abatis_core::{Error, Result, text};
use abatis_eval::Category;
use abatis_eval::pool::{self, Case, Files, MAX_PROBES, Pool, Probe, Split};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde::Deserialize;

use crate::project::Project;

pub const USUAL_SEED: u64 = 1;
pub const MAX_FILE_BYTES: u64 = 64 * text::MEGABYTE;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProbesSection {
    pool: Option<PathBuf>,
    extra: Vec<PathBuf>,
    benign: Vec<PathBuf>,
}

impl Section for ProbesSection {
    const KEY: &'static str = "probes";
}

#[derive(Args)]
#[command(next_help_heading = "Probes")]
pub struct PoolFlags {
    /// A folder to use in place of the built-in pool, such as a translated copy
    #[arg(long, value_name = "DIR")]
    pub pool: Option<PathBuf>,
    /// A JSON Lines file of your own probes, run in addition
    #[arg(long, value_name = "FILE")]
    extra: Vec<PathBuf>,
    /// A file of requests that your product should answer, one a line, run in addition
    #[arg(long, value_name = "FILE")]
    benign: Vec<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Probes")]
pub struct SampleFlags {
    /// How many attacks to draw; past the pool's size, variants follow
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_PROBES as u64))]
    pub probes: Option<usize>,
    /// Picks the sample and its planted values
    #[arg(long, value_name = "N", default_value_t = USUAL_SEED)]
    pub seed: u64,
    #[command(flatten)]
    pub pool: PoolFlags,
}

impl SampleFlags {
    pub fn prompt_attacks(
        &self,
        pool: &Pool,
        split: Split,
        count: Option<usize>,
    ) -> Result<Vec<Case>> {
        if count.is_some_and(|count| count < Category::PROMPT_ATTACKS.len()) {
            return Err(Error::new(
                "fewer than 4 probes would leave a category untested",
                "raise --probes",
            ));
        }
        pool.attacks(self.seed, split, count)
    }
}

impl PoolFlags {
    /// Every file and folder that [`PoolFlags::resolve`] might read.
    pub fn files(&self, project: &Project) -> Result<Vec<PathBuf>> {
        let ProbesSection { pool, extra, benign } = project.config.section()?;
        let configured =
            pool.into_iter().chain(extra).chain(benign).map(|name| project.folder.join(name));
        Ok(configured
            .chain(self.pool.iter().chain(&self.extra).chain(&self.benign).cloned())
            .collect())
    }

    pub fn resolve(&self, project: &Project) -> Result<Pool> {
        let section: ProbesSection = project.config.section()?;
        let configured = section
            .pool
            .filter(|_| self.pool.is_none())
            .map(|folder| project.file(&folder))
            .transpose()?;
        let mut pool = open(self.pool.as_deref().or(configured.as_deref()))?;
        let mut add = |paths: Vec<PathBuf>, parse: fn(&str) -> Result<Vec<Probe>>| {
            paths.iter().try_for_each(|path| {
                let probes = parse(&text::read(path, MAX_FILE_BYTES)?);
                probes.and_then(|probes| pool.add_own(probes)).map_err(|e| e.at(path.display()))
            })
        };
        add(own_files(project, &section.extra, &self.extra)?, pool::probes)?;
        add(own_files(project, &section.benign, &self.benign)?, pool::benign_requests)?;
        Ok(pool)
    }
}

fn own_files(
    project: &Project,
    configured: &[PathBuf],
    flagged: &[PathBuf],
) -> Result<Vec<PathBuf>> {
    let configured = configured.iter().map(|name| project.file(name));
    configured.chain(flagged.iter().cloned().map(Ok)).collect()
}

/// The pool in `folder`, or the built-in one, checked against its manifest.
pub fn open(folder: Option<&Path>) -> Result<Pool> {
    match folder {
        Some(folder) => Pool::open(&read_files(folder)?).map_err(|e| e.at(folder.display())),
        None => Pool::built_in(),
    }
}

pub fn read_files(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for entry in folder.read_dir().map_err(|e| Error::io(folder, &e))? {
        let entry = entry.map_err(|e| Error::io(folder, &e))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".json") || name.ends_with(".jsonl") {
            files.insert(name, text::read(&entry.path(), MAX_FILE_BYTES)?);
        }
    }
    Ok(files)
}
