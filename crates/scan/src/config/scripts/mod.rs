//! The scripts that a skill ships or a setting runs.

mod call;
mod cues;
mod harms;
mod origins;
mod scopes;
mod signs;

use abatis_shell::listed;

use super::commands::{self, Runs};
use super::note::Note;
use super::review::Review;
use super::{catchers, text};
use crate::source::tree::Language;
use crate::walk::File;
use crate::words::is_among;

/// Languages with no grammar here, and the command through which the shell analysis follows them.
const ONE_LINERS: [(&str, &str); 3] = [("rb", "ruby -e"), ("pl", "perl -e"), ("php", "php -r")];

/// Programs that a first line may name, and the extensions of what they run, the usual one first.
const INTERPRETERS: [(&str, &str); 6] = [
    ("sh bash zsh dash", "sh bash zsh"),
    ("python* uv", "py"),
    ("node bun deno tsx", "js mjs cjs ts mts cts"),
    ("ruby", "rb"),
    ("perl", "pl"),
    ("php", "php"),
];

pub(super) fn review(file: &File, text: &str, runs: Runs, review: &mut Review) {
    // Terminal colours are at home in a script.
    review.notes.extend(text::out_of_sight(&text.replace('\u{1b}', "")));
    review.notes.extend(catchers::notes(text));
    for extension in languages(file, text) {
        review_code(&extension, text, runs, review);
    }
}

/// The extensions of the languages that a script may be run as. Its first line and its name can
/// disagree, and which counts depends on how it is started.
fn languages(file: &File, text: &str) -> Vec<String> {
    let first_line =
        text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
    let is_named = |programs| first_line.split(['/', ' ']).any(|word| listed(programs, word));
    let declared = INTERPRETERS.iter().find(|(programs, _)| is_named(programs));
    let own = file.extension();
    match declared.map(|(_, extensions)| *extensions) {
        Some(extensions) if is_among(&own, extensions) => vec![own],
        Some(extensions) => extensions.split(' ').take(1).map(str::to_owned).chain([own]).collect(),
        // A file with no first line of its own is given to the shell; a licence is not.
        None if own.is_empty() && file.base_name().starts_with(char::is_lowercase) => {
            vec!["sh".to_owned()]
        }
        None => vec![own],
    }
}

/// Reviews code in the language that `extension` stands for.
pub(super) fn review_code(extension: &str, code: &str, runs: Runs, review: &mut Review) {
    let file = File::named(&format!("script.{extension}"));
    if is_among(extension, "sh bash zsh") {
        review.include(commands::review(code, runs), 0);
    } else if let Some(language) = Language::of(&file).filter(|language| language.is_code()) {
        if let Err(cause) = harms::review(&file, language, code, runs, review) {
            review.add(Note::new("SKILL-OPAQUE-FILE", 0, "", format!("the script is {cause}")));
            review.gap = Some(cause);
        }
    } else if let Some((_, program)) = ONE_LINERS.iter().find(|(known, _)| *known == extension) {
        review.include(commands::review(&format!("{program} {}", commands::join([code])), runs), 0);
    } else if !extension.is_empty() {
        review.include(commands::review_powershell(code, runs), 0);
        review.gap = Some(format!("a .{extension} script gets only the checks on its text"));
    }
}
