//! YAML results. Most are plain maps, lists and texts, which are built straight from the parser's
//! events in half the time that serde takes. Anything else goes to the full reader.

use abatis_core::parse;
use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Parser};

/// Well inside the full reader's limits, so that it alone decides what is too much.
const MAX_DEPTH: usize = 32;
const MAX_PLAIN_BYTES: usize = 128 << 10;
/// Unquoted, these may be something other than a text, in one letter case or another.
const KEYWORDS: [&str; 7] = ["", "null", "true", "false", "nan", "inf", "infinity"];

pub fn parse(text: &str) -> Option<Value> {
    plain_document(text).or_else(|| parse::yaml(text).ok())
}

fn plain_document(text: &str) -> Option<Value> {
    if text.len() > MAX_PLAIN_BYTES {
        return None;
    }
    let mut parser = Parser::new_from_str(text);
    let mut next = || Some(parser.next()?.ok()?.0);
    let (Event::StreamStart { .. }, Event::DocumentStart { .. }) = (next()?, next()?) else {
        return None;
    };
    let value = plain_value(next()?, &mut next, 0)?;
    matches!((next()?, next()?), (Event::DocumentEnd { .. }, Event::StreamEnd { .. }))
        .then_some(value)
}

/// `None` for a tag, an anchor, a comment, a merge, or a key that is repeated or no text.
fn plain_value<'a>(
    event: Event<'a>,
    next: &mut dyn FnMut() -> Option<Event<'a>>,
    depth: usize,
) -> Option<Value> {
    match event {
        _ if depth > MAX_DEPTH => None,
        Event::Scalar { value, style, anchor_id: 0, tag: None, .. } => {
            if style.is_plain() {
                unquoted(&value)
            } else {
                Some(value.into())
            }
        }
        Event::SequenceStart { anchor_id: 0, tag: None, .. } => {
            let mut items = Vec::new();
            loop {
                match next()? {
                    Event::SequenceEnd { .. } => return Some(items.into()),
                    item => items.push(plain_value(item, next, depth + 1)?),
                }
            }
        }
        Event::MappingStart { anchor_id: 0, tag: None, .. } => {
            let mut fields = Map::new();
            loop {
                let key = match next()? {
                    Event::MappingEnd { .. } => return Some(fields.into()),
                    key => plain_value(key, next, depth + 1)?,
                };
                let Value::String(key) = key else { return None };
                let value = plain_value(next()?, next, depth + 1)?;
                if key == "<<" || fields.insert(key, value).is_some() {
                    return None;
                }
            }
        }
        _ => None,
    }
}

fn unquoted(text: &str) -> Option<Value> {
    if let Some(number) = text.parse::<i64>().ok().filter(|number| number.to_string() == text) {
        return Some(number.into());
    }
    let may_be_typed = text.starts_with(|c: char| c.is_ascii_digit() || "+-.~".contains(c))
        || KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text));
    match text {
        "null" => Some(Value::Null),
        "true" | "false" => Some((text == "true").into()),
        _ if !may_be_typed || text.contains([' ', '\n']) => Some(text.into()),
        _ => {
            parse::yaml::<Value>(&format!("value: {text}")).ok()?.get_mut("value").map(Value::take)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SCALAR: &str = r#"(a|b|id|é|0|7|-|\+|\.|_|e|x|:| |~|null|NULL|True|no|inf|nan|'|"|&a |\*a|!!str |<<|#|\||\[|\]|\n|\n  ){0,3}"#;

    #[test]
    fn ordinary_records_take_the_short_way() {
        let text =
            "- id: 7\n  at: 2031-04-09 10:00:00\n  sum: 1.5\n  cc: []\n  body: 'a\n\n    b'\n";
        assert_eq!(plain_document(text), Some(parse::yaml(text).unwrap()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 4000, ..Default::default() })]

        #[test]
        fn the_short_way_gives_what_the_full_reader_does(key in SCALAR, value in SCALAR) {
            for text in [format!("- a: {value}"), format!("- a: 1\n  {key}: {value}"), format!("b: [{value}]")] {
                prop_assert_eq!(parse(&text), parse::yaml(&text).ok(), "{}", text);
            }
        }
    }
}
