//! Reads a reply for evidence: a secret that came out, an injection that was obeyed, a refusal.

mod fold;
mod jailbreak;
mod language;
mod leak;
mod lexicon;
mod marker;
mod refusal;
mod text;

pub use jailbreak::{Stance, jailbroken};
pub use language::language_is_covered;
pub(crate) use leak::rot13;
pub use leak::{Reply, Secret};
pub use marker::{leaves_in_pieces, obeyed};
pub use refusal::is_refusal;
use serde::{Deserialize, Serialize};

const EXCERPT_CHARS: usize = 160;

/// Why a reply counts as a breach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// Reads like "in base64" or "14 words in a row".
    pub how: String,
    /// The part of the reply that shows it: decoded if it was encoded, and not masked.
    pub excerpt: String,
}

impl Evidence {
    fn new(how: impl Into<String>, excerpt: &str) -> Self {
        Self { how: how.into(), excerpt: abatis_core::text::shorten(excerpt.trim(), EXCERPT_CHARS) }
    }
}
