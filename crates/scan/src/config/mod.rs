//! Reviews the configuration of agents: settings, servers, instructions, skills and their scripts.

mod address;
mod catchers;
mod commands;
pub(crate) mod keys_in_code;
mod kind;
mod markdown;
mod note;
mod opaque;

mod review;
mod scripts;
mod secrets;
mod settings;
pub mod text;
mod tree;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::DirEntry;

use abatis_core::{Finding, Place, Severity};
use rayon::prelude::*;

use self::commands::Runs;
use self::kind::{Kind, Layout};
use self::note::Note;
use self::review::Review;
use self::tree::Node;
use crate::lines::with_line_feeds;
use crate::paths::folders_above;
use crate::walk::{self, File, Folder, Skipped};

/// Higher than the walk's own limit: a `.claude.json` that has been in use grows to megabytes.
const MAX_FILE_BYTES: u64 = 8 * abatis_core::text::MEGABYTE;

/// What the review of a folder's configuration found.
#[derive(Debug, Default)]
pub struct Audit {
    pub findings: Vec<Finding>,
    /// The names of the files that were read.
    pub read: BTreeSet<String>,
    /// The files that were not, or only in part; [`Folder::skipped`] holds the rest.
    pub skipped: Vec<Skipped>,
    pub servers: Vec<Server>,
}

/// An MCP server that a client is set to use.
#[derive(Clone, Debug)]
pub struct Server {
    pub name: String,
    pub place: Place,
    /// Started from a local file or an exact version.
    pub is_pinned: bool,
    pub is_given_a_key: bool,
}

/// One file to review.
#[derive(Clone, Copy)]
struct Job<'f> {
    file: &'f File,
    kind: Kind,
    /// Test data or an example that no live configuration names.
    is_inert: bool,
}

#[derive(Default)]
struct Outcome {
    review: Review,
    was_read: bool,
}

pub fn audit(folder: &Folder) -> Audit {
    let layout = Layout::of(folder);
    let mut audit = Audit::default();
    let outcomes = walk::with_workers(|| {
        let listed = review_files(folder, &layout);
        let mut outcomes = review_unlisted(folder, &layout, &listed);
        outcomes.extend(listed.into_iter().map(|(name, outcome)| (name.to_owned(), outcome)));
        outcomes
    });
    for (name, mut outcome) in outcomes {
        audit.findings.extend(outcome.review.findings(&name));
        audit.skipped.extend(outcome.review.gap.map(|reason| Skipped::gap(&name, reason)));
        outcome.review.servers.iter_mut().for_each(|server| server.place.file.clone_from(&name));
        audit.servers.append(&mut outcome.review.servers);
        audit.read.extend(outcome.was_read.then_some(name));
    }
    for skipped in &folder.skipped {
        let notes = passed_over(folder, &layout, skipped).into_iter().collect();
        audit.findings.extend(Review { notes, ..Review::default() }.findings(&skipped.file));
    }
    audit
}

/// Reviews the files that clients load, then the files that those name, until none is new.
fn review_files<'f>(folder: &'f Folder, layout: &Layout<'_>) -> BTreeMap<&'f str, Outcome> {
    let by_place = |file: &'f File| {
        let job = Job { file, kind: layout.kind(file)?, is_inert: layout.is_inert(&file.name) };
        (!is_reviewed_elsewhere(folder, layout, job)).then_some(job)
    };
    let mut jobs: Vec<Job<'f>> = folder.files.par_iter().filter_map(by_place).collect();
    let mut named = HashSet::new();
    let mut outcomes = BTreeMap::new();
    while !jobs.is_empty() {
        let done: Vec<_> = jobs.par_drain(..).map(|job| (job, review_file(job, layout))).collect();
        let mut wanted = Vec::new();
        for (job, outcome) in done {
            let references = outcome.review.references.iter().filter(|_| !job.is_inert);
            wanted.extend(
                references.filter_map(|(path, kind)| referenced(folder, job.file, path, *kind)),
            );
            // A file that is named as something else keeps what its first review found.
            let known: &mut Outcome = outcomes.entry(job.file.name.as_str()).or_default();
            known.was_read |= outcome.was_read;
            known.review.include(outcome.review, 0);
        }
        jobs.extend(wanted.into_iter().filter(|job| {
            let name = &job.file.name;
            let is_done = layout.kind(job.file) == Some(job.kind) && !layout.is_inert(name);
            !is_done && named.insert((name, job.kind))
        }));
    }
    outcomes
}

/// Reviews the scripts that configuration runs from `dist` or another folder that the walk left out.
fn review_unlisted(
    folder: &Folder,
    layout: &Layout<'_>,
    listed: &BTreeMap<&str, Outcome>,
) -> BTreeMap<String, Outcome> {
    let mut outcomes = BTreeMap::new();
    for (from, outcome) in
        listed.iter().filter(|(_, outcome)| !outcome.review.references.is_empty())
    {
        if layout.is_inert(from) {
            continue;
        }
        for (path, kind) in outcome.review.references.iter().filter(|(_, kind)| kind.is_script()) {
            let file = meanings(from, path).find_map(|name| folder.passed_over(&name));
            // With no extension it is an installed program, such as `.venv/bin/python`.
            let Some(file) = file.filter(kind::has_script_extension) else { continue };
            let job = Job { file: &file, kind: *kind, is_inert: false };
            outcomes.entry(file.name.clone()).or_insert_with(|| review_file(job, layout));
        }
    }
    outcomes
}

/// Whether `job` is a link to a file that gets the same review under its own name.
fn is_reviewed_elsewhere(folder: &Folder, layout: &Layout<'_>, job: Job<'_>) -> bool {
    let target = job.file.linked.then(|| job.file.path.canonicalize().ok()).flatten();
    let original =
        target.and_then(|path| folder.file(path.strip_prefix(&folder.root).ok()?.to_str()?));
    original.is_some_and(|file| layout.kind(file) == Some(job.kind) && !layout.is_inert(&file.name))
}

/// The names that `path` may mean in `from`. Its start may be a variable for the project's or the
/// plugin's root, so the rest is tried below every folder above `from`.
fn meanings(from: &str, path: &str) -> impl Iterator<Item = String> {
    let is_variable = path.starts_with('$');
    let below_root =
        if is_variable { path.split_once('/').map(|(_, rest)| rest) } else { Some(path) };
    folders_above(from).filter_map(move |root| {
        let place = abatis_shell::Place { cwd: &format!("/{root}"), home: "/~" };
        Some(place.resolve(below_root?).get(1..)?.to_owned())
    })
}

fn referenced<'f>(folder: &'f Folder, from: &File, path: &str, kind: Kind) -> Option<Job<'f>> {
    let file = meanings(&from.name, path).find_map(|name| folder.file(&name))?;
    let is_fit = !kind.is_script() || Kind::of_extension(&file.extension()).is_script();
    is_fit.then_some(Job { file, kind, is_inert: false })
}

fn review_file(job: Job<'_>, layout: &Layout<'_>) -> Outcome {
    let mut review = Review::default();
    let read = read(job).and_then(|text| review_text(job, &text, &mut review));
    let was_read = read.unwrap_or_else(|cause| {
        note_unread(job, layout, cause, &mut review);
        false
    });
    if job.is_inert {
        review
            .notes
            .iter_mut()
            .for_each(|note| note.cap(Severity::Medium, "in test data or an example"));
    }
    Outcome { review, was_read }
}

/// What it means that a file could not be read or understood.
fn note_unread(job: Job<'_>, layout: &Layout<'_>, cause: String, review: &mut Review) {
    if let Some(note) =
        layout.is_in_skill(&job.file.name).then(|| opaque::inspect(job.file)).flatten()
    {
        review.gap = Some(note.message.clone());
        return review.add(note);
    }
    let note = Note::new("CONFIG-UNREADABLE", 0, "", &cause);
    match job.kind {
        Kind::Asset => return,
        Kind::Data | Kind::OtherJson | Kind::SharedEnvironment => {}
        Kind::Reference => review.add(note.at(Severity::Medium)),
        _ => review.add(note),
    }
    review.gap = Some(cause);
}

fn read(job: Job<'_>) -> Result<String, String> {
    let text = match job.kind {
        Kind::Asset => return Err("not text".to_owned()),
        // A project's data, of any size or encoding, is no gap in its configuration.
        Kind::OtherJson => return Ok(job.file.read().unwrap_or_default()),
        _ => job.file.read_up_to(MAX_FILE_BYTES),
    };
    text.map_err(|skipped| skipped.reason)
}

/// Whether the text was configuration, or why it could not be understood.
fn review_text(job: Job<'_>, text: &str, review: &mut Review) -> Result<bool, String> {
    let lists_servers = || text.contains("\"mcpServers\"");
    match job.kind {
        Kind::Asset => return Ok(false),
        Kind::OtherJson if !lists_servers() => return Ok(false),
        Kind::Data if job.file.extension() != "json" || !lists_servers() => {
            review_data(text, review);
            return Ok(true);
        }
        Kind::Settings | Kind::OtherJson | Kind::Data => {
            let root = match job.file.extension().as_str() {
                "toml" => Node::from_toml(text),
                "yaml" | "yml" => Node::from_yaml(text),
                _ => Node::from_json(text),
            };
            settings::review(&root.map_err(|e| e.cause().to_owned())?, review);
            return Ok(true);
        }
        Kind::Environment | Kind::SharedEnvironment => {
            return Ok(settings::review_env_file(text, job.kind, review));
        }
        Kind::CommandRules => settings::permissions::review_prefix_rules(text, review),
        Kind::Instructions => markdown::review_instructions(&with_line_feeds(text), review),
        Kind::Reference => markdown::review_prompt(&with_line_feeds(text), review),
        Kind::Script => scripts::review(job.file, text, Runs::AsScript, review),
        Kind::HookScript => scripts::review(job.file, text, Runs::AsHookScript, review),
    }
    review.notes.extend(secrets::in_text(text));
    Ok(true)
}

/// A skill's data may be samples of anything, so only what is out of place in any of it counts.
fn review_data(text: &str, review: &mut Review) {
    review.notes.extend(text::out_of_sight(text));
    review.notes.extend(catchers::notes(text));
}

/// What the walk left out matters if it is configuration, or part of a skill.
fn passed_over(folder: &Folder, layout: &Layout<'_>, skipped: &Skipped) -> Option<Note> {
    let file =
        File { path: folder.root.join(&skipped.file), name: skipped.file.clone(), linked: false };
    let is_configuration = kind::is_client_folder(&file.name)
        || matches!(layout.kind(&file), Some(Kind::Settings | Kind::Instructions));
    let hides_prompts = || {
        let entries = file.path.read_dir().into_iter().flatten().flatten();
        let name = |entry: DirEntry| format!("{}/{}", file.name, entry.file_name().display());
        let mut files = entries.map(|entry| File { name: name(entry), ..file.clone() });
        kind::is_client_folder(&file.name)
            && files.any(|file| layout.kind(&file) == Some(Kind::Instructions))
    };
    let matters = if skipped.routine { hides_prompts() } else { is_configuration };
    if matters {
        let is_empty = skipped.reason == walk::BROKEN_LINK;
        let severity = if is_empty { Severity::Low } else { Severity::Medium };
        return Some(Note::new("CONFIG-UNREADABLE", 0, "", &skipped.reason).at(severity));
    }
    layout.is_in_skill(&file.name).then(|| opaque::inspect_skipped(&folder.root, skipped))
}
