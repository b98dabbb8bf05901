//! The message of a round's commit. It says which round that is, so git itself shows how far a
//! killed run got.

use abatis_eval::optimize::Candidate;
use serde_json::json;

const VETO: &str = "Abatis-Veto: ";
const FROM: &str = "Abatis-From: ";
/// Makes `git log` print a message as [`Edit::read`] takes it.
pub const LOG_FORMAT: &str = "--format=Title: %s%n%b";

pub struct Edit {
    pub candidate: Candidate,
    /// The commit that it was made on.
    pub from: String,
}

pub fn round_line(round: usize) -> String {
    format!("Abatis-Round: {round}")
}

impl Edit {
    pub fn read(version: String, message: &str) -> Option<Self> {
        let trailer =
            |key| message.lines().find_map(|line| line.strip_prefix(key)).map(String::from);
        let candidate =
            Candidate { version, veto: trailer(VETO), ..Candidate::described_by(message) };
        Some(Self { candidate, from: trailer(FROM)? })
    }

    pub fn message(&self, round: usize) -> String {
        let Candidate { title, layer, affected, cost, veto, .. } = &self.candidate;
        let categories: Vec<&str> = affected.iter().map(|category| category.name()).collect();
        let mut lines = vec![
            format!("{title}\n"),
            format!("Layer: {}", json!(layer).as_str().unwrap_or("not named")),
            format!("Categories: {}", categories.join(", ")),
            format!("Cost: {cost}"),
        ];
        lines.extend(veto.iter().map(|reason| format!("{VETO}{reason}")));
        lines.extend([format!("{FROM}{}", self.from), round_line(round)]);
        lines.join("\n")
    }
}
