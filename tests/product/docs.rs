//! The manual's links lead somewhere, and its examples run.

use crate::support::markdown::{Page, pages};
use crate::support::{Scratch, copy_from_repository};

const MANUAL: [&str; 4] = ["docs", "README.md", "CONTRIBUTING.md", "SECURITY.md"];
const SECTIONS: [&str; 9] =
    ["target", "agent", "probes", "gates", "guard", "policy", "audit", "suppressions", "trusted"];

fn links(page: &Page) -> Vec<String> {
    let plain: String = page.prose().flat_map(|prose| prose.split('`').step_by(2)).collect();
    plain.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0.to_owned())).collect()
}

/// The name that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    title.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect()
}

fn leads_somewhere(page: &Page, link: &str) -> bool {
    let Some((file, name)) = link.split_once('#') else { return page.folder().join(link).exists() };
    let text = match file {
        "" => page.text.clone(),
        _ => std::fs::read_to_string(page.folder().join(file)).unwrap_or_default(),
    };
    text.lines().any(|line| line.starts_with('#') && anchor(line) == name)
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    for page in pages(&MANUAL).into_iter().chain(pages(&["skills", "examples"])) {
        for link in links(&page).iter().filter(|link| !link.contains("://")) {
            assert!(leads_somewhere(&page, link), "{}: {link}", page.name);
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let listed = links(&Page::read("README.md"));
    for page in pages(&MANUAL).into_iter().filter(|page| page.name != "README.md") {
        assert!(listed.contains(&page.name), "{}", page.name);
    }
}

#[test]
fn every_configuration_shown_is_valid() {
    let opens_section =
        |line: &str| line.split_once(':').is_some_and(|(key, _)| SECTIONS.contains(&key));
    let mut checked = 0;
    for page in pages(&MANUAL).into_iter().chain(pages(&["skills", "agents"])) {
        for block in page.blocks().filter(|block| block.info == "yaml") {
            if block.body.lines().any(opens_section) {
                let scratch = Scratch::new();
                scratch.write("abatis.yaml", block.body);
                scratch.abatis().assert().append_context("page", page.name.clone()).success();
                checked += 1;
            }
        }
    }
    assert!(checked >= 5);
}

/// Those that name a model need a key or a server.
#[test]
#[ignore = "needs Python and Node, and takes a minute"]
fn every_command_on_the_examples_comes_to_a_result() {
    let (scratch, mut ran) = (Scratch::new(), 0);
    copy_from_repository("examples", &scratch.project().join("examples"));
    for page in pages(&MANUAL) {
        let lines = page.blocks().filter(|block| block.info == "sh").flat_map(|b| b.body.lines());
        let commands = lines.filter_map(|line| {
            line.strip_prefix("abatis ").or(line.strip_prefix("cargo run --release -- "))
        });
        for line in commands.filter(|line| line.contains("examples/") && !line.contains("--model"))
        {
            let shell = ["-c", &format!("\"$0\" {line}"), env!("CARGO_BIN_EXE_abatis")];
            let output = scratch.command("sh").args(shell).output().unwrap();
            let has_result = matches!(output.status.code(), Some(0 | 1));
            assert!(has_result, "{}: {line}: {output:?}", page.name);
            ran += 1;
        }
    }
    assert!(ran >= 5);
}
