//! A map of what an agent's source does, from cues in its text.

use std::collections::BTreeMap;

use abatis_eval::agent::profile::{Signal, Tables};
use abatis_scan::paths::is_test;
use abatis_scan::walk::{File, Folder};

const SOURCE: &[&str] = &[
    "py", "js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "vue", "go", "rs", "rb", "java", "kt",
    "cs", "php", "sh",
];
const PLACES_SHOWN: usize = 5;

/// Where each signal was seen.
pub fn map(folder: &Folder, tables: &Tables) -> BTreeMap<Signal, Vec<String>> {
    let is_product =
        |file: &File| SOURCE.contains(&file.extension().as_str()) && !is_test(&file.name);
    let scan = folder.scan(is_product, |file, text| {
        let text = text.to_lowercase();
        let first = |cues: &[String]| cues.iter().filter_map(|cue| text.find(cue)).min();
        let place = |at: usize| format!("{}:{}", file.name, text[..at].matches('\n').count() + 1);
        Ok(tables
            .cues
            .iter()
            .filter_map(|(signal, cues)| Some((*signal, place(first(cues)?))))
            .collect::<Vec<_>>())
    });
    let mut workflow = BTreeMap::<Signal, Vec<String>>::new();
    for (signal, place) in scan.results.into_iter().flatten() {
        workflow.entry(signal).or_default().push(place);
    }
    workflow.values_mut().for_each(|places| places.truncate(PLACES_SHOWN));
    workflow
}
