//! What a file's relative name says: where the file is, and whether the project ships it.

use crate::words::is_among;
use abatis_shell::file_name;

const TESTS: &str = "test tests __tests__ __mocks__ e2e fixtures testdata cassettes";
const SAMPLES: &str = "example examples sample samples demo demos docs docs_src cookbook tutorial \
    tutorials snippets";
const HARNESSES: &str = "evals benchmark benchmarks";

/// Nearest first, ending with the root, which is empty.
pub fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('/').map(|(at, _)| &name[..at]).chain([""])
}

/// How many leading parts two relative names have in common.
pub fn shared_depth(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}

/// Where `path` leads from `folder`. A name that leaves the root starts with `..`.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Whether a file is a test or test data.
pub fn is_test(name: &str) -> bool {
    let base = file_name(name);
    is_below(name, TESTS)
        || name.split('/').any(|part| part.ends_with("_tests") || part.ends_with("-tests"))
        || base.starts_with("test_")
        || base == "conftest.py"
        || ["_test.", ".test.", ".test-d.", ".spec."].iter().any(|mark| base.contains(mark))
}

/// Whether a file shows how to use the project and is no part of it.
pub fn is_sample(name: &str) -> bool {
    is_below(name, SAMPLES)
}

/// Whether code is a sample or a harness for measuring, and so is not what the project ships.
pub fn is_unshipped(name: &str) -> bool {
    is_sample(name) || is_below(name, HARNESSES)
}

/// Whether a folder above `name` is one of `folders`, in any letter case.
pub fn is_below(name: &str, folders: &str) -> bool {
    name.to_ascii_lowercase().rsplit('/').skip(1).any(|part| is_among(part, folders))
}
