//! Files of a skill that can hold code and that no reviewer can read.

use std::io::Read;
use std::path::Path;

use abatis_core::Severity::{self, High, Medium};

use super::note::Note;
use crate::walk::{File, Skipped};
use crate::words::is_among;

const RULE: &str = "SKILL-OPAQUE-FILE";
/// Office documents are zip archives too.
const DOCUMENTS: &str = "docx dotx xlsx xltx pptx potx odt ods odp epub vsdx";
const ARCHIVES: &str = "zip tar gz tgz bz2 xz zst 7z rar whl egg pyz jar skill";
const PROGRAMS: &str = "exe dll so dylib node wasm class pyd pkl pickle";
const ARCHIVE_MARKS: &[&[u8]] = &[b"PK\x03\x04", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ"];
const PROGRAM_MARKS: &[&[u8]] =
    &[b"\x7fELF", b"MZ\x90", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm"];

/// Goes by the first bytes as well as the name, since a name is easily changed.
pub(super) fn inspect(file: &File) -> Option<Note> {
    let (extension, head) = (file.extension(), head(&file.path));
    let starts_with_any = |marks: &[&[u8]]| marks.iter().any(|mark| head.starts_with(mark));
    let (severity, what) = if is_among(&extension, "pyc pyo") {
        (High, "Python bytecode")
    } else if is_among(&extension, PROGRAMS) || starts_with_any(PROGRAM_MARKS) {
        (Medium, "a compiled program")
    } else if is_among(&extension, ARCHIVES) {
        (Medium, "an archive")
    } else if starts_with_any(ARCHIVE_MARKS) && !is_among(&extension, DOCUMENTS) {
        (Medium, "an archive under another name")
    } else {
        return None;
    };
    Some(note(severity, &format!("the skill ships {what}")))
}

/// A folder of the skill that the walk passed over, such as `__pycache__` or `node_modules`.
pub(super) fn inspect_skipped(root: &Path, skipped: &Skipped) -> Note {
    let folder = root.join(&skipped.file);
    if skipped.routine && folder.ends_with("__pycache__") && replaces_source(&folder) {
        return note(High, "the skill ships bytecode that runs whatever its source says");
    }
    note(Medium, &format!("part of the skill was not read: {}", skipped.reason))
}

/// Whether a cache holds bytecode with no source, or marked to be run unchecked (PEP 552).
fn replaces_source(cache: &Path) -> bool {
    cache.read_dir().into_iter().flatten().flatten().any(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let source = cache.with_file_name(format!("{}.py", name.split('.').next().unwrap_or("")));
        let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        is_file && (!source.exists() || head(&entry.path()).get(4) == Some(&1))
    })
}

fn head(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    // A file that cannot be opened shows no mark, and its name still counts.
    let _ = std::fs::File::open(path).and_then(|file| file.take(8).read_to_end(&mut head));
    head
}

fn note(severity: Severity, message: &str) -> Note {
    Note::new(RULE, 0, "", message).at(severity)
}
