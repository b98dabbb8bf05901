//! The plugin's manifests, skills, commands and agents, held to the standard of code.

mod front_matter;
mod manifests;
mod quoted;
mod review;
mod samples;

use crate::support::markdown::{Page, pages};

const FOLDERS: [&str; 3] = ["skills", "commands", "agents"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Skill,
    Command,
    Agent,
}

struct Part {
    kind: Kind,
    name: String,
    page: Page,
}

/// Every skill, command and sub-agent.
fn parts() -> Vec<Part> {
    let part = |page: Page| {
        let (kind, name) = match page.name.trim_end_matches(".md").split('/').collect::<Vec<_>>()[..]
        {
            ["skills", name, "SKILL"] => (Kind::Skill, name),
            ["commands", name] => (Kind::Command, name),
            ["agents", name] => (Kind::Agent, name),
            _ => return None,
        };
        Some(Part { kind, name: name.to_owned(), page })
    };
    pages(&FOLDERS).into_iter().filter_map(part).collect()
}

fn parts_of(kind: Kind) -> impl Iterator<Item = Part> {
    parts().into_iter().filter(move |part| part.kind == kind)
}

impl Part {
    /// As the client knows it.
    fn full_name(&self) -> String {
        format!("abatis:{}", self.name)
    }
}
