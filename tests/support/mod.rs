//! What every end-to-end test needs: the binary, a scratch home and the repository's files.

pub mod markdown;

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// Without what a run may have left there.
pub fn copy_from_repository(folder: &str, copy: &Path) {
    let source = repository().join(folder);
    let entries = walkdir::WalkDir::new(&source).into_iter();
    let kept =
        entries.filter_entry(|e| e.file_name() != ".abatis" && e.file_name() != "__pycache__");
    for entry in kept.map(Result::unwrap) {
        let path = copy.join(entry.path().strip_prefix(&source).unwrap());
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(path).unwrap();
        } else {
            std::fs::copy(entry.path(), path).unwrap();
        }
    }
}

/// An empty project inside an empty home folder.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(scratch.project()).unwrap();
        scratch
    }

    pub fn home(&self) -> &Path {
        self.0.path()
    }

    pub fn project(&self) -> PathBuf {
        self.home().join("project")
    }

    /// Writes a file, named from the project folder.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// A project that is a copy of one of the repository's folders.
    pub fn with(folder: &str) -> Self {
        let scratch = Self::new();
        copy_from_repository(folder, &scratch.project());
        scratch
    }

    pub fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} lacks {old}");
        self.write(name, self.read(name).replace(old, new));
    }

    /// `abatis` with the words of `line`.
    pub fn run(&self, line: &str) -> Command {
        let mut command = self.abatis();
        command.args(line.split_whitespace());
        command
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.project().join(name)).unwrap()
    }

    /// `program` in the project folder, with nothing of the caller's environment but `PATH`.
    pub fn command(&self, program: &str) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command.current_dir(self.project()).env_clear().env("HOME", self.home());
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    pub fn abatis(&self) -> Command {
        Command::from_std(self.command(env!("CARGO_BIN_EXE_abatis")))
    }
}

/// What `command` prints, whatever its exit code.
pub fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

/// Runs `command`, checks its exit code and parses its standard output.
pub fn json(command: &mut Command, code: i32) -> Value {
    serde_json::from_slice(&command.assert().code(code).get_output().stdout).unwrap()
}

/// Runs `command`, checks that it exits 2 with no result, and returns what it said.
pub fn error(command: &mut Command) -> String {
    String::from_utf8_lossy(&command.assert().code(2).stdout("").get_output().stderr).into_owned()
}
