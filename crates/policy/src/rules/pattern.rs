//! Globs, regular expressions and hosts, each checked while its line is still known.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, IntoDeserializer};

/// Parses a string inside the deserializer, so that an error carries the string's own line.
fn parsed<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    struct Visitor<T>(fn(&str) -> Result<T, String>);
    impl<T> de::Visitor<'_> for Visitor<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a pattern")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            self.0(text).map_err(E::custom)
        }
    }
    from.deserialize_string(Visitor(parse))
}

/// Letter case is ignored.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Glob(glob::Pattern);

impl Glob {
    pub fn matches(&self, text: &str) -> bool {
        self.0
            .matches_with(text, glob::MatchOptions { case_sensitive: false, ..Default::default() })
    }

    /// A tool also answers to its name without Claude Code's `mcp__server__`.
    pub fn matches_tool(&self, tool: &str) -> bool {
        self.matches(tool) || self.matches(crate::roles::short_name(tool))
    }

    /// An argument also covers those nested in it.
    pub fn matches_argument(&self, name: &str) -> bool {
        self.matches(name) || name.match_indices('.').any(|(at, _)| self.matches(&name[..at]))
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl<'de> Deserialize<'de> for Glob {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        parsed(from, |text| {
            glob::Pattern::new(text).map(Self).map_err(|e| format!("bad glob ({})", e.msg))
        })
    }
}

/// The small engine, which compiles in microseconds: the hook loads the policy for every call.
#[derive(Clone, Debug)]
pub struct Regex(regex_lite::Regex);

impl Regex {
    fn new(text: &str) -> Result<Self, String> {
        // The engine would pass over the other case, and a deny rule would then fail open.
        let mut flags =
            text.split("(?").skip(1).flat_map(|group| group.split([')', ':', '<']).next());
        let has_two_cases = |c: char| !c.is_ascii() && !c.to_lowercase().eq(c.to_uppercase());
        if flags.any(|flags| flags.contains('i')) && text.contains(has_two_cases) {
            return Err(
                "bad regex (`(?i)` covers only A to Z; write both cases, as in [éÉ])".into()
            );
        }
        regex_lite::Regex::new(text).map(Self).map_err(|e| format!("bad regex ({e})"))
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }
}

impl<'de> Deserialize<'de> for Regex {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        parsed(from, Self::new)
    }
}

/// `example.com`, or `*.example.com` for everything below it.
#[derive(Clone, Debug)]
pub struct Host(String);

impl Host {
    pub fn new(text: &str) -> Result<Self, String> {
        let text = text.trim_end_matches('.').to_ascii_lowercase();
        let name = text.strip_prefix("*.").unwrap_or(&text);
        let is_name =
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-._".contains(c));
        if !is_name && name.parse::<std::net::IpAddr>().is_err() {
            return Err(
                "not a host, such as example.com or *.example.com, with no scheme, port or path"
                    .to_owned(),
            );
        }
        Ok(Self(text.strip_prefix("www.").unwrap_or(&text).to_owned()))
    }

    pub fn matches(&self, host: &str) -> bool {
        self.0
            .strip_prefix('*')
            .map_or(self.0 == host, |ending| host.ends_with(ending) && !host.contains('\\'))
    }
}

impl<'de> Deserialize<'de> for Host {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        parsed(from, Self::new)
    }
}

/// A list, or one item without the brackets.
#[derive(Clone, Debug)]
pub struct Many<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ManyVisitor(PhantomData)).map(Self)
    }
}

struct ManyVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for ManyVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a word or a list")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
        Ok(vec![T::deserialize(text.into_deserializer())?])
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
        let items = Vec::deserialize(de::value::SeqAccessDeserializer::new(items))?;
        if items.is_empty() {
            Err(de::Error::custom("an empty list matches nothing"))
        } else {
            Ok(items)
        }
    }
}
