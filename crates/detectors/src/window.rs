//! Long texts in pieces, for detectors that lose a short attack in them.

/// `text` in pieces of `size` characters that overlap by half, so that any passage of half that size
/// is whole in one of them.
pub fn windows(text: &str, size: usize) -> Vec<&str> {
    let bounds: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
    let Some(last) = (bounds.len() - 1).checked_sub(size) else { return vec![text] };
    let starts = (0..last).step_by((size / 2).max(1)).chain([last]);
    starts.map(|start| &text[bounds[start]..bounds[start + size]]).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_passage_of_half_a_window_is_whole_in_one(before in "[aé😀]{0,60}", after in "[aé😀]{0,60}", size in 8..40usize) {
            let passage = "X".repeat(size / 2);
            let text = format!("{before}{passage}{after}");
            let pieces = windows(&text, size);
            prop_assert!(pieces.iter().any(|piece| piece.contains(&passage)));
            prop_assert!(pieces.iter().all(|piece| piece.chars().count() <= size));
        }
    }
}
