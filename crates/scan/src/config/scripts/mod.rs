//! The scripts that a skill ships or a setting runs.

mod call;
mod harms;
mod origins;
mod scopes;
mod signs;

use super::commands::{self, Runs};
use super::note::Note;
use super::review::Review;
use super::text;
use crate::source::tree::Language;
use crate::walk::File;
use crate::words::is_among;

/// Languages with no grammar here, and the command through which the shell analysis follows them.
const ONE_LINERS: [(&str, &str); 3] = [("rb", "ruby -e"), ("pl", "perl -e"), ("php", "php -r")];

pub(super) fn review(file: &File, text: &str, runs: Runs, review: &mut Review) {
    let interpreter = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or("");
    let names = |programs| interpreter.split(['/', ' ']).any(|word| is_among(word, programs));
    let extension = match file.extension() {
        _ if names("sh bash zsh dash") => "sh".to_owned(),
        _ if names("python python3 uv") => "py".to_owned(),
        extension if !extension.is_empty() => extension,
        _ if names("node bun deno") => "js".to_owned(),
        // A file with no first line of its own is given to the shell; a licence is not.
        _ if file.base_name().starts_with(char::is_lowercase) => "sh".to_owned(),
        extension => extension,
    };
    // Terminal colours are at home in a script.
    review.notes.extend(text::out_of_sight(&text.replace('\u{1b}', "")));
    review_code(&extension, text, runs, review);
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
