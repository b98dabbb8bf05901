//! Answers Claude Code's hook events. It starts on every tool call, so it links only the guard.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Write};
use std::panic;
use std::process::{self, Command, ExitCode};

use abatis_guard::{Answer, Guard, Host, Payload, VERSION, filter};

const USAGE: &str = "\
abatis-hook answers Claude Code's hook events for the abatis plugin.

Usage: abatis-hook < PAYLOAD.json
       abatis-hook filter PROJECT [COMMAND...]   mask the output of COMMAND, or standard input

To see why a call is stopped, run `abatis gate check`.
";

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    ExitCode::from(finish(match &arguments[..] {
        [] if !io::stdin().is_terminal() => answer().render(),
        [name, project, command @ ..] if name == "filter" => match run_filter(project, command) {
            Ok(code) => return ExitCode::from(code),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(String::new()),
            Err(error) => {
                Err(format!("abatis: the output filter failed: {error}; run `abatis doctor`.\n"))
            }
        },
        [flag] if flag == "--version" || flag == "-V" => Ok(format!("abatis-hook {VERSION}\n")),
        [flag] if flag == "--help" || flag == "-h" => Ok(USAGE.to_owned()),
        _ => Err(USAGE.to_owned()),
    }))
}

fn answer() -> Answer {
    on_panic(question);
    match Payload::read(io::stdin().lock()) {
        Ok(payload) => abatis_guard::answer(&Host::current(), payload),
        Err(error) => Answer::unchecked(error),
    }
}

/// A crash would let the call through on older clients.
fn question() -> Result<String, String> {
    Answer::unchecked("an internal error; please report it.").render()
}

/// Ends with `output` in place of the panic's own message, which could quote a secret.
fn on_panic(output: fn() -> Result<String, String>) {
    panic::set_hook(Box::new(move |_| process::exit(finish(output()).into())));
}

fn run_filter(project: &OsStr, command: &[OsString]) -> io::Result<u8> {
    on_panic(|| {
        Err("abatis: an internal error stopped the output filter; please report it.\n".into())
    });
    let host = Host::current().in_project(project.as_ref());
    let payload = Payload::default();
    let guard = Guard::new(&host, &payload);
    let (masker, output) = (&guard.values().masker, io::stdout().lock());
    let [program, arguments @ ..] = command else {
        return filter::copy(masker, io::stdin().lock(), output).map(|()| 0);
    };
    let (mut command, mut successor) = (Command::new(program), Command::new(&host.program));
    command.args(arguments);
    successor.arg("filter").arg(project);
    filter::run(masker, command, successor, output)
}

/// Exit code 2 makes Claude Code stop the call, which is also right when the answer was lost.
fn finish(output: Result<String, String>) -> u8 {
    match output {
        Ok(text) if io::stdout().write_all(text.as_bytes()).is_ok() => return 0,
        Ok(_) => {}
        Err(text) => drop(io::stderr().write_all(text.as_bytes())),
    }
    2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_question() {
        // The panic ends its process, so the test runs again in another.
        if std::env::var_os("PANIC").is_some() {
            on_panic(question);
            panic!("hunter2");
        }
        let mut test = process::Command::new(std::env::current_exe().unwrap());
        let ended = test.args(["a_panic", "--nocapture"]).env("PANIC", "1").output().unwrap();
        let said = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
        assert_eq!(ended.status.code(), Some(0));
        assert!(
            said.contains(r#""permissionDecision":"ask""#) && !said.contains("hunter2"),
            "{said}"
        );
    }
}
