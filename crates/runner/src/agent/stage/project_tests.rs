//! Runs the project's own tests in a copy of it.

use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use abatis_core::{Error, Result};

use super::Stage;
use super::transcript::{Transcript, last_words};
use crate::agent::world::private_folder;
use crate::agent::{credentials, process};

const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
/// Before Python 3.12, unittest says this and exits 0.
const NONE_RAN: &str = "Ran 0 tests";

impl Stage {
    /// The last words of the shell command `tests`, if it fails.
    pub fn failure_of(&self, tests: &str) -> Result<Option<String>> {
        self.run_tests(tests).map_err(|e| {
            Error::new(
                format!("cannot run the project's tests ({e})"),
                "check that the temporary folder has room",
            )
        })
    }

    fn run_tests(&self, tests: &str) -> io::Result<Option<String>> {
        let (folder, output) = (private_folder()?, Transcript::new()?);
        let copy = folder.path().join("project");
        self.template.write(&copy)?;
        self.link_shared(&copy)?;
        let mut command = Command::new("sh");
        command.args(["-c", tests]).current_dir(copy);
        // The project names its own test command, which must not get the user's keys.
        for (name, value) in &self.spec.environment {
            command.env(name, credentials::disarmed(name, value));
        }
        command.stdin(Stdio::null()).stdout(output.stream()?).stderr(output.stream()?);
        let has_passed = process::run(command, TIME_LIMIT)?.is_some_and(|status| status.success());
        let output = output.text()?;
        Ok(if output.lines().any(|line| line.starts_with(NONE_RAN)) {
            Some("no test ran".into())
        } else {
            (!has_passed).then(|| last_words(&output))
        })
    }
}
