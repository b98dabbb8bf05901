//! Tests on one value of an argument.

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::pattern::{Glob, Host, Many, Regex};
use crate::history::Kind;
use crate::link::Link;
use crate::observe::Level;
use crate::provenance::Recall;

/// Where a value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Origin {
    Operator,
    /// A whole field of a structured result. It is `external` too.
    Field,
    Local,
    External,
    /// No event is known to hold it as it is spelt.
    Unknown,
}

#[derive(Clone, Debug)]
enum Test {
    Equals(Literal),
    In(Vec<Literal>),
    Glob(Many<Glob>),
    Regex(Regex),
    Min(f64),
    Max(f64),
    Host(Many<Host>),
    Private(bool),
    Origin(Many<Origin>),
    Not(Matcher),
}

/// A string, a number or a boolean.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
struct Literal(Value);

impl TryFrom<Value> for Literal {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let is_single = value.is_string() || value.is_number() || value.is_boolean();
        is_single
            .then_some(Self(value))
            .ok_or("expected a single value; name a nested argument with dots")
    }
}

impl Literal {
    fn is(&self, value: &str) -> bool {
        match &self.0 {
            Value::String(text) => text.eq_ignore_ascii_case(value),
            Value::Number(wanted) => wanted.as_f64() == value.parse().ok(),
            other => other.to_string().eq_ignore_ascii_case(value),
        }
    }
}

/// A mapping of tests, which must all hold.
#[derive(Clone, Debug)]
pub struct Matcher(Vec<Test>);

impl<'de> Deserialize<'de> for Matcher {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(TestsVisitor)
    }
}

struct TestsVisitor;

impl<'de> Visitor<'de> for TestsVisitor {
    type Value = Matcher;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("tests, such as {equals: x} or {max: 100}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Matcher, A::Error> {
        const NAMES: &[&str] =
            &["equals", "in", "glob", "regex", "min", "max", "host", "private", "origin", "not"];
        let mut tests = Vec::new();
        while let Some(name) = map.next_key::<String>()? {
            tests.push(match &*name {
                "equals" => Test::Equals(map.next_value()?),
                "in" => Test::In(map.next_value()?),
                "glob" => Test::Glob(map.next_value()?),
                "regex" => Test::Regex(map.next_value()?),
                "min" => Test::Min(map.next_value()?),
                "max" => Test::Max(map.next_value()?),
                "host" => Test::Host(map.next_value()?),
                "private" => Test::Private(map.next_value()?),
                "origin" => Test::Origin(map.next_value()?),
                "not" => Test::Not(map.next_value()?),
                other => return Err(Error::unknown_field(other, NAMES)),
            });
        }
        let min =
            tests.iter().find_map(|test| if let Test::Min(min) = test { Some(*min) } else { None });
        let max =
            tests.iter().find_map(|test| if let Test::Max(max) = test { Some(*max) } else { None });
        if (min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX)).is_empty() {
            return Err(Error::custom("no number lies between this min and max"));
        }
        if tests.is_empty() {
            return Err(Error::custom(format!("expected one of {}", NAMES.join(", "))));
        }
        Ok(Matcher(tests))
    }
}

impl Matcher {
    /// `None` when a test cannot be applied, as a range cannot to a word.
    pub fn holds(&self, value: &str, recall: Recall) -> Option<bool> {
        let results: Vec<_> = self.0.iter().map(|test| test.holds(value.trim(), recall)).collect();
        if results.contains(&Some(false)) {
            Some(false)
        } else {
            (!results.contains(&None)).then_some(true)
        }
    }
}

impl Test {
    fn holds(&self, value: &str, recall: Recall) -> Option<bool> {
        let number = || value.parse::<f64>().ok().filter(|number| !number.is_nan());
        let link = || {
            Link::parse(value).filter(|link| {
                link.host.is_ascii() && !link.host.contains(['\\', '%', ' ', '\t', '\n'])
            })
        };
        Some(match self {
            Self::Equals(wanted) => wanted.is(value),
            Self::In(list) => list.iter().any(|wanted| wanted.is(value)),
            // A path that climbs could end anywhere.
            Self::Glob(_) if value.split('/').any(|part| part == "..") => return None,
            Self::Glob(globs) => globs.0.iter().any(|glob| glob.matches(value)),
            Self::Regex(regex) => regex.is_match(value),
            Self::Min(min) => number()? >= *min,
            Self::Max(max) => number()? <= *max,
            Self::Host(hosts) => {
                link().map(|link| hosts.0.iter().any(|host| host.matches(&link.host)))?
            }
            Self::Private(wanted) => link()?.is_private() == *wanted,
            Self::Origin(wanted) => comes_from(value, &wanted.0, recall)?,
            Self::Not(inner) => !inner.holds(value, recall)?,
        })
    }
}

fn comes_from(value: &str, wanted: &[Origin], recall: Recall) -> Option<bool> {
    let link = Link::in_token(value);
    let is_typed_site =
        link.as_ref().is_some_and(|link| recall.has(Kind::TypedLink, &[&link.site()]));
    let sighting = link.as_ref().and_then(|link| recall.link_sighting(link));
    let wants_text = wanted.iter().any(|origin| matches!(origin, Origin::Local | Origin::External));
    let origins: &[Origin] = match recall.sighting(value).or(sighting) {
        _ if is_typed_site || recall.said(value) => &[Origin::Operator],
        Some(seen) if seen.in_field => &[Origin::Field, Origin::External],
        Some(seen) if seen.level == Level::Local => &[Origin::Local],
        Some(_) => &[Origin::External],
        // A result may have held it in another spelling.
        None if recall.has_read() && wants_text && !wanted.contains(&Origin::Unknown) => {
            return None;
        }
        None => &[Origin::Unknown],
    };
    Some(origins.iter().any(|origin| wanted.contains(origin)))
}
