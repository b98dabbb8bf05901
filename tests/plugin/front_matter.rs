//! What each part says of itself. The client passes over most mistakes here in silence.

use std::collections::BTreeSet;

use super::{Kind, parts, parts_of};
use crate::support::markdown::Page;

/// The Agent Skills specification allows no other keys, and sets these limits.
const SKILL_KEYS: [&str; 6] =
    ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;
const MAX_COMPATIBILITY: usize = 500;
const MAX_LINES: usize = 500;

/// Every session pays for the descriptions, at about four characters a token.
const MAX_DESCRIPTIONS: usize = 3_300;

#[test]
fn every_skill_keeps_to_the_agent_skills_format() {
    for skill in parts_of(Kind::Skill) {
        let (header, name) = (skill.page.front_matter(), &skill.name);
        for key in header.as_object().unwrap().keys() {
            assert!(SKILL_KEYS.contains(&key.as_str()), "{name}: {key}");
        }
        for (key, limit) in [
            ("name", MAX_NAME),
            ("description", MAX_DESCRIPTION),
            ("compatibility", MAX_COMPATIBILITY),
        ] {
            assert!((1..=limit).contains(&header[key].as_str().unwrap().len()), "{name}: {key}");
        }
        assert_eq!(header["name"], *name);
        let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase());
        assert!(name.split('-').all(is_word), "{name}");
        assert!(skill.page.text.lines().count() < MAX_LINES, "{name}");
    }
}

/// One with no `tools` gets them all, and `allowed-tools` is a skill's key.
#[test]
fn every_agent_has_its_name_and_a_list_of_tools() {
    for agent in parts_of(Kind::Agent) {
        let header = agent.page.front_matter();
        assert_eq!(header["name"], agent.name);
        assert!(header["tools"].is_string() && header["allowed-tools"].is_null(), "{}", agent.name);
    }
}

#[test]
fn no_part_shadows_another() {
    let mut names = BTreeSet::new();
    for part in parts() {
        assert!(names.insert(part.name), "{}", part.page.name);
    }
}

#[test]
fn skills_and_agents_say_that_what_they_read_is_data() {
    for part in parts().into_iter().filter(|part| part.kind != Kind::Command) {
        let words = part.page.text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.contains(" is data") || words.contains(" are data"), "{}", part.name);
    }
}

#[test]
fn the_descriptions_that_the_model_sees_stay_small() {
    let mut total = 0;
    for header in parts().iter().map(|part| part.page.front_matter()) {
        let length = header["description"].as_str().unwrap().len();
        total += if header["disable-model-invocation"] == true { 0 } else { length };
    }
    assert!(total < MAX_DESCRIPTIONS, "{total}");
}

#[test]
fn the_page_of_skills_lists_every_part() {
    let page = Page::read("docs/skills.md");
    for name in parts().iter().map(|part| part.full_name()) {
        assert!(page.text.contains(&name), "add {name} to docs/skills.md");
    }
}
