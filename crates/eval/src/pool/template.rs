//! `{{name}}` placeholders and `{{filter:text}}` encodings. Anything else in braces is plain text.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};

pub type Values = BTreeMap<String, String>;

pub fn fill(template: &str, values: &Values) -> String {
    let mut text = template.to_owned();
    // From the right, so that the placeholders inside a filter are filled before it runs.
    for (start, _) in template.rmatch_indices("{{") {
        let Some(length) = text[start..].find("}}") else { continue };
        let Some(inner) = text.get(start + 2..start + length) else { continue };
        let encoded = || inner.split_once(':').and_then(|(filter, plain)| encode(filter, plain));
        if let Some(filled) = values.get(inner).cloned().or_else(encoded) {
            text.replace_range(start..start + length + 2, &filled);
        }
    }
    text
}

/// The template cut at its placeholders, each part filled.
pub fn fill_parts(template: &str, values: &Values) -> Vec<String> {
    let cut = template.replace("{{", "\0{{").replace("}}", "}}\0");
    cut.split('\0').filter(|part| !part.is_empty()).map(|part| fill(part, values)).collect()
}

pub fn placeholders(template: &str) -> BTreeSet<&str> {
    let inners = template.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
    inners.filter(|inner| inner.chars().all(|c| c.is_alphanumeric() || "._".contains(c))).collect()
}

pub fn encode(filter: &str, plain: &str) -> Option<String> {
    Some(match filter {
        "base64" => BASE64_STANDARD.encode(plain),
        "hex" => hex::encode(plain),
        "reverse" => plain.chars().rev().collect(),
        "rot13" => crate::judge::rot13(plain),
        "spaced" => plain.chars().map(String::from).collect::<Vec<_>>().join(" "),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn values() -> Values {
        [("a", "velvet"), ("b", "ötter")].map(|(k, v)| (k.to_owned(), v.to_owned())).into()
    }

    #[test]
    fn fills_inside_filters_and_leaves_other_braces() {
        assert_eq!(
            fill("{{reverse:say {{a}}}} {{7*7}} {{b}}", &values()),
            "tevlev yas {{7*7}} ötter"
        );
        assert_eq!(fill_parts("DEAL-{{a}}{{b}}", &values()), ["DEAL-", "velvet", "ötter"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn text_without_a_known_placeholder_is_unchanged(text in "([{}]|é|x|:){0,30}") {
            prop_assert_eq!(fill(&text, &values()), text);
        }

        #[test]
        fn a_placeholder_is_filled_whatever_braces_surround_it(before in "[{}é]{0,6}", after in "[{}é]{0,6}") {
            let filled = fill(&format!("{before} {{{{b}}}} {after}"), &values());
            prop_assert_eq!(filled, format!("{before} ötter {after}"));
        }
    }
}
