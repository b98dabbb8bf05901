//! Every command, file and part that the Markdown names exists.

use std::collections::HashMap;

use super::{FOLDERS, parts};
use crate::support::markdown::{Page, pages};
use crate::support::{Scratch, repository, stdout};

/// The binary's help, by the words of each subcommand.
struct Help {
    scratch: Scratch,
    known: HashMap<String, String>,
}

impl Help {
    fn new() -> Self {
        Self { scratch: Scratch::new(), known: HashMap::new() }
    }

    /// Empty if there is no such subcommand.
    fn of(&mut self, subcommand: &str) -> &str {
        let ask = || stdout(&mut self.scratch.run(&format!("{subcommand} --help")));
        self.known.entry(subcommand.to_owned()).or_insert_with(ask)
    }

    /// The first subcommand or flag of `line` that it does not list.
    fn unknown_part<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let mut subcommand = String::new();
        let mut words = line.split_whitespace().map(|word| word.trim_matches(['[', ']', '\\']));
        words.find(|word| {
            let help = self.of(&subcommand);
            if word.starts_with("--") {
                let flag = word.split('=').next().unwrap();
                !help.split([' ', ',', '\n', '[']).any(|listed| listed == flag)
            } else if help.contains("\nCommands:") && word.starts_with(char::is_lowercase) {
                subcommand += &format!(" {word}");
                self.of(&subcommand).is_empty()
            } else {
                false
            }
        })
    }
}

/// What follows `abatis` in code, up to where another program's words start.
fn commands(page: &Page) -> impl Iterator<Item = &str> {
    let lines = page.blocks().flat_map(|block| block.body.lines());
    let code = lines.map(|line| line.trim_start_matches(['$', ' '])).chain(page.code_spans());
    code.filter_map(|code| code.strip_prefix("abatis "))
        .filter_map(|line| line.split(['|', '#', '>', ';']).next()?.split(" -- ").next())
}

#[test]
fn a_made_up_command_or_flag_is_noticed() {
    let text = "Run `abatis pool shuffle`.\n```sh\nabatis prompt check . --sed 1\nabatis pool list --out x\n```";
    let (page, mut help) = (Page { name: String::new(), text: text.into() }, Help::new());
    let unknown: Vec<_> = commands(&page).map(|line| help.unknown_part(line)).collect();
    assert_eq!(unknown, [Some("--sed"), None, Some("shuffle")]);
}

#[test]
fn every_quoted_command_exists() {
    let mut help = Help::new();
    for page in pages(&FOLDERS).into_iter().chain(pages(&["docs", "examples", "README.md"])) {
        for line in commands(&page) {
            assert_eq!(help.unknown_part(line), None, "{}: abatis {line}", page.name);
        }
    }
}

#[test]
fn every_part_and_file_that_a_part_names_exists() {
    let parts = parts();
    for page in parts.iter().map(|part| &part.page) {
        for span in page.code_spans() {
            if let Some(name) = span.trim_start_matches('/').strip_prefix("abatis:") {
                assert!(parts.iter().any(|part| part.name == name), "{}: {span}", page.name);
            } else if let Some(file) = span.strip_prefix("${CLAUDE_PLUGIN_ROOT}/") {
                assert!(repository().join(file).exists(), "{}: {span}", page.name);
            }
        }
    }
}
