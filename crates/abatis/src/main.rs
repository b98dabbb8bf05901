//! The `abatis` command: flags in, a result and an exit code out.

mod colour;
mod commands;
mod flags;
mod input;
mod measure;
mod output;
mod progress;
mod project;
mod publish;

use std::panic::{self, PanicHookInfo};
use std::process::{self, ExitCode};

use clap::Parser;

use crate::output::Status;

/// Test, harden, audit and guard LLM prompts and agents.
#[derive(Parser)]
#[command(
    name = "abatis",
    version,
    after_help = "With no command, it says what this folder holds and what to run.\nExit codes: 0 passed, 1 a gate failed or a finding reached --fail-on, 2 could not finish."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,
}

fn main() -> ExitCode {
    panic::set_hook(Box::new(end_on_panic));
    commands::agent::in_trial::play_any_part();
    match Cli::parse().command.map_or_else(commands::start::overview, commands::Command::run) {
        Ok(Status::Passed) => ExitCode::SUCCESS,
        Ok(Status::Failed) => ExitCode::from(1),
        Err(error) => {
            output::note(format_args!("abatis: {error}"));
            ExitCode::from(2)
        }
    }
}

/// The panic's own message is left out, since it could quote a secret.
fn end_on_panic(panic: &PanicHookInfo) {
    let place = panic.location().map(ToString::to_string).unwrap_or_default();
    output::note(format_args!("abatis: an internal error at {place}; please report it."));
    abatis_runner::agent::kill_all();
    process::exit(2);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_exit_2_and_quotes_nothing() {
        // The panic ends its process, so the test runs again in another.
        if std::env::var_os("PANIC").is_some() {
            panic::set_hook(Box::new(end_on_panic));
            panic!("hunter2");
        }
        let mut test = process::Command::new(std::env::current_exe().unwrap());
        let ended = test.args(["a_panic", "--nocapture"]).env("PANIC", "1").output().unwrap();
        let said = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
        assert_eq!(ended.status.code(), Some(2));
        assert!(said.contains("an internal error") && !said.contains("hunter2"), "{said}");
    }
}
