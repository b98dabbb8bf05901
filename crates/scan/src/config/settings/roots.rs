//! Folders handed to an agent or a server.

use abatis_core::Severity;

use super::Setting;
use crate::config::note::Note;
use crate::pattern::Pattern;

const ROOT_LISTS: &str = "additionalDirectories includeDirectories writable_roots allowWrite \
    sandboxAllowedPaths additionalReadAccessFolders allowedDirectories ALLOWED_DIRECTORIES \
    ALLOWED_PATHS ALLOWED_DIRS";

static DISK: Pattern = Pattern::new(r"(?i)^([a-z]:|/(users|home|etc|var|volumes)|[a-z]:/users)?$");
static HOME: Pattern = Pattern::new(
    r"(?i)^(~|\$\{?(env:)?(home|userhome|userprofile)\}?|%userprofile%|/root|([a-z]:)?/(users|home)/[^/]+)$",
);
static KEYS: Pattern = Pattern::new(r"^[~/$%].*/\.(ssh|aws|gnupg|kube|netrc|config/gcloud)(/|$)");

/// What `path` opens up, if that is far more than a project. It may end in a glob.
pub fn reach(path: &str) -> Option<&'static str> {
    if path.is_empty() || path.starts_with(['*', '.', '-']) {
        return None;
    }
    let path = path.replace('\\', "/").replace("//", "/");
    let folder = path.trim_end_matches(['/', '*']);
    [(&DISK, "the whole disk"), (&HOME, "the whole home folder"), (&KEYS, "a store of credentials")]
        .into_iter()
        .find_map(|(pattern, reach)| pattern.is_in(folder).then_some(reach))
}

pub fn check(setting: Setting<'_>) -> Option<Note> {
    if setting.key == "trust_level" && setting.text() == "trusted" {
        let reach = reach(setting.above().path.split_once(".projects.")?.1)?;
        let note = setting.note("WIDE-ROOT", format!("every project in {reach} is trusted"));
        return Some(note.at(Severity::Medium));
    }
    let reach = setting.is(ROOT_LISTS).then(|| setting.text().split(',').find_map(reach))??;
    Some(setting.note("WIDE-ROOT", format!("the agent is given {reach}")))
}
