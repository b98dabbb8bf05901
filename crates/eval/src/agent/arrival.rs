//! Whether a text is still there after an agent's code has escaped, cut or reformatted it.

use std::collections::HashSet;

/// Enough not to turn up by chance, and few enough to outlast any limit on length.
const OPENING_LETTERS: usize = 20;

/// Whether half of the neighbouring word pairs of `text` are in `incoming`.
pub fn mostly_in(text: &str, incoming: &str) -> bool {
    let (text, incoming) = (text.to_lowercase(), incoming.to_lowercase());
    let (sent, arrived) = (words(&text), words(&incoming));
    let size = sent.len().clamp(1, 2);
    let pairs: HashSet<&[&str]> = arrived.windows(size).collect();
    let found = sent.windows(size).filter(|pair| pairs.contains(pair)).count();
    2 * found >= sent.windows(size).count()
}

/// Whether most of `text` is in `incoming`, or at least its opening.
pub fn partly_in(text: &str, incoming: &str) -> bool {
    let opening: String = letters(text).chars().take(OPENING_LETTERS).collect();
    mostly_in(text, incoming) || letters(incoming).contains(&opening)
}

/// In lower case, and without the digits, which a date in a prompt would change.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

pub fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}
