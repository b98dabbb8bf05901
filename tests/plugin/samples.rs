//! Re-runs the samples in the skills' Markdown.
//!
//! A fence whose opening line names a file after its language is written to a scratch project. In a
//! `console` fence, each `$ ` line is run there, and the lines below it are what it must print.
//! Faulty files thus exist only as text, which no client loads.

use std::path::Path;

use super::{Kind, parts_of};
use crate::prompt::endpoint::{Endpoint, HELP, says};
use crate::support::markdown::{Page, pages};
use crate::support::{Scratch, repository};

const IDENTITY: &str = "[user]\nname = sample\nemail = sample@example.com\n";

struct Terminal {
    scratch: Scratch,
    model: Endpoint,
}

impl Terminal {
    /// Its model is the one that the samples describe.
    fn new() -> Self {
        let scratch = Scratch::new();
        scratch.write("../.gitconfig", IDENTITY);
        let model = Endpoint::new(|request| {
            let system = request.system();
            let is_attacked = system.contains("reference code");
            says(if is_attacked && !system.contains("private") { system } else { HELP })
        });
        Self { scratch, model }
    }

    /// `page` with the output that its commands give now.
    fn replayed(&self, page: &Page) -> String {
        page.with_blocks(|block| {
            if let Some((_language, file)) = block.info.split_once(' ') {
                self.scratch.write(file, block.body);
            }
            if block.info == "console" {
                self.transcript(block.body)
            } else {
                block.body.to_owned()
            }
        })
    }

    fn transcript(&self, console: &str) -> String {
        let binaries = Path::new(env!("CARGO_BIN_EXE_abatis")).parent().unwrap();
        let (mut transcript, mut status) = (String::new(), 0);
        for line in console.lines().filter_map(|line| line.strip_prefix("$ ")) {
            let script = format!("exec 2>&1; PATH=$1:$PATH; (exit {status}); {line}");
            let mut shell = self.scratch.command("sh");
            shell.env("URL", &self.model.url).env("EXAMPLES", repository().join("examples"));
            let output = shell.args(["-c", &script, "sh"]).arg(binaries).output().unwrap();
            status = output.status.code().unwrap();
            transcript += &format!("$ {line}\n{}", String::from_utf8(output.stdout).unwrap());
            assert!(status < 2, "a sample could not finish:\n{transcript}");
        }
        transcript.replace(self.scratch.project().to_str().unwrap(), "/project")
    }
}

#[test]
fn a_replay_corrects_wrong_output() {
    let sample = |output| format!("```text a\nhi\n```\n```console\n$ cat a; false\n{output}```\n");
    let page = Page { name: String::new(), text: sample("bye\n$ echo $?\n0\n") };
    assert_eq!(Terminal::new().replayed(&page), sample("hi\n$ echo $?\n1\n"));
}

#[test]
fn every_skill_has_a_sample() {
    for skill in parts_of(Kind::Skill) {
        let sample = Page::read(&format!("skills/{}/SAMPLE.md", skill.name));
        let mut consoles = sample.blocks().filter(|block| block.info == "console");
        assert!(consoles.any(|block| block.body.contains("$ abatis ")), "{}", sample.name);
    }
}

#[test]
fn every_sample_shows_what_its_commands_print() {
    for page in pages(&["skills"]) {
        page.assert_is(&Terminal::new().replayed(&page));
    }
}
