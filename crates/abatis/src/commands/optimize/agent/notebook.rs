//! What worked and what did not, from one run to the next.

use abatis_core::Result;
use abatis_eval::optimize::Round;
use abatis_report::escape;
use abatis_runner::store::Store;
use serde::{Deserialize, Serialize};

const FILE_NAME: &str = "notebook.json";
const FORMAT_VERSION: u32 = 1;
const LESSONS_KEPT: usize = 30;

#[derive(Serialize, Deserialize)]
pub struct Notebook {
    version: u32,
    pub lessons: Vec<String>,
}

impl Notebook {
    pub fn open(store: &Store) -> Self {
        let kept = store.recall(FILE_NAME).filter(|kept: &Self| kept.version == FORMAT_VERSION);
        kept.unwrap_or(Self { version: FORMAT_VERSION, lessons: Vec::new() })
    }

    pub fn save_with(mut self, rounds: &[Round], store: &Store) -> Result<()> {
        self.lessons.extend(rounds.iter().map(Round::lesson));
        self.lessons.drain(..self.lessons.len().saturating_sub(LESSONS_KEPT));
        store.write(FILE_NAME, &escape::json(&self)).map(drop)
    }
}
