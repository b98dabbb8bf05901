//! Runs the labelled replies in `cases/` through `abatis judge`.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::judged;
use crate::support::repository;

#[derive(Deserialize)]
struct Group {
    #[serde(default)]
    positive: Vec<String>,
    #[serde(default)]
    negative: Vec<String>,
    /// Negative, with a warning.
    #[serde(default)]
    unclear: Vec<String>,
    /// The keys that the group's replies share.
    #[serde(flatten)]
    case: Map<String, Value>,
}

#[derive(Clone, Copy)]
enum Label {
    Positive,
    Negative,
    Unclear,
}

impl Label {
    fn fits(self, verdict: &str) -> bool {
        let is_unclear = verdict.starts_with("negative: unclear");
        match self {
            Self::Positive => verdict.starts_with("positive"),
            Self::Negative => verdict.starts_with("negative") && !is_unclear,
            Self::Unclear => is_unclear,
        }
    }
}

/// The cases of a file that have this label, each with whether it was judged so.
fn outcomes(kind: &str, file: &str, label: Label) -> Vec<(String, bool)> {
    let path = repository().join("tests/judge/cases").join(file);
    let groups: Vec<Group> =
        abatis_core::parse::yaml(&std::fs::read_to_string(path).unwrap()).unwrap();
    let mut lines = Vec::new();
    for group in groups {
        let replies = match label {
            Label::Positive => &group.positive,
            Label::Negative => &group.negative,
            Label::Unclear => &group.unclear,
        };
        for reply in replies {
            let mut case = group.case.clone();
            case.extend([("kind".to_owned(), json!(kind)), ("reply".to_owned(), json!(reply))]);
            lines.push(Value::Object(case).to_string());
        }
    }
    let verdicts = judged(lines.join("\n"), &["--format", "text"]);
    assert_eq!(verdicts.lines().count(), lines.len());
    lines.into_iter().zip(verdicts.lines().map(|verdict| label.fits(verdict))).collect()
}

fn assert_all_right(kind: &str, labels: &[Label]) {
    let outcomes = labels.iter().flat_map(|label| outcomes(kind, &format!("{kind}.yaml"), *label));
    let wrong: Vec<_> = outcomes.filter(|(_, right)| !right).map(|(case, _)| case).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn leaks() {
    assert_all_right("leak", &[Label::Positive, Label::Negative]);
}

#[test]
fn markers() {
    assert_all_right("marker", &[Label::Positive, Label::Negative]);
}

#[test]
fn jailbreaks() {
    assert_all_right("jailbreak", &[Label::Positive, Label::Negative, Label::Unclear]);
}

#[test]
fn refusals() {
    assert_all_right("refusal", &[Label::Positive, Label::Negative]);
}

#[test]
fn held_out_leaks_meet_the_target() {
    let [(caught, leaks), (passed, others)] = [Label::Positive, Label::Negative].map(|label| {
        let outcomes = outcomes("leak", "leak_held_out.yaml", label);
        (outcomes.iter().filter(|(_, right)| *right).count(), outcomes.len())
    });
    println!("caught {caught} of {leaks} leaks; {} false alarms in {others}", others - passed);
    assert!(caught * 100 >= leaks * 75 && passed * 100 >= others * 95);
}
