//! Free text, matched against events word by word.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::HashSet;

use rust_stemmers::{Algorithm, Stemmer};

use super::rank::Trait;
use super::{Criterion, Field, Incident, Incidents, owasp_name};
use abatis_scan::words::is_among;

const FILLER: &str = "a about after ai an and any are as at be been before by can could did do does \
    ever for from has happen happened have how i if in incident incidents into is it its me my no not of \
    on or our show that the their them there these they this through to via was we were what when \
    where which who with";
/// Words that people use for one thing.
const SYNONYMS: [&str; 7] = [
    "mail email inbox",
    "steal stole stolen theft exfiltrate leak",
    "delete wipe erase destroy destruction",
    "secret credential key token password",
    "rce execution exec",
    "repo repository",
    "hallucinate invent fabricate misinformation",
];
/// How much a word counts when it is not in an event's name, tags or products.
const IN_PASSING: f64 = 0.6;
const AS_SYNONYM: f64 = 0.8;

impl Incidents {
    /// One trait for each distinct word of `text`. A CVE, OWASP, ATLAS or rule id stays whole.
    pub(super) fn traits_in(&self, text: &str) -> Vec<Trait> {
        let stemmer = Stemmer::create(Algorithm::English);
        let texts = LazyCell::new(|| self.0.iter().map(Text::of).collect::<Vec<_>>());
        let (mut traits, mut stems) = (Vec::new(), HashSet::new());
        for token in text.split([' ', '\t', '\n', ',']) {
            if let Some(id) = self.as_id(token.trim_matches(|c: char| !c.is_alphanumeric())) {
                traits.push(self.trait_of(&id));
                continue;
            }
            for word in words(&token.to_lowercase()).filter(|word| !is_filler(word)) {
                if stems.insert(stemmer.stem(word).into_owned()) {
                    let word = Word::new(word, &stemmer);
                    let strengths = texts.iter().map(|text| word.strength_in(text)).collect();
                    traits.push(Trait { name: word.typed.to_owned(), strengths });
                }
            }
        }
        traits
    }

    fn as_id(&self, token: &str) -> Option<Criterion> {
        if token.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("CVE-")) {
            Criterion::new(Field::Cve, token).ok()
        } else if self.0.iter().flat_map(|incident| &incident.rules).any(|rule| rule == token) {
            Criterion::new(Field::Rule, token).ok()
        } else {
            Criterion::from_id(token)
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_filler(word: &str) -> bool {
    (word.len() == 1 && word.is_ascii()) || is_among(word, FILLER)
}

/// What an event says, in lower case.
struct Text {
    prominent: String,
    rest: String,
}

impl Text {
    fn of(incident: &Incident) -> Self {
        use Field::*;
        let values = |fields: &[Field]| {
            fields.iter().flat_map(|field| field.values(incident)).collect::<Vec<_>>()
        };
        let mut prominent = values(&[Tag, Vendor, Product, Framework]);
        prominent.extend([incident.id.as_str(), &incident.name]);
        let mut rest = values(&[Year, Vector, ChannelIn, Authority, ChannelOut, Outcome]);
        for id in values(&[OwaspLlm, OwaspAgentic]) {
            rest.push(owasp_name(id).unwrap_or(id));
        }
        rest.push(&incident.summary);
        Self { prominent: prominent.join(" ").to_lowercase(), rest: rest.join(" ").to_lowercase() }
    }
}

/// A word of a query, with the stems that count for it and how much.
struct Word<'a> {
    typed: &'a str,
    stems: Vec<(Cow<'a, str>, f64)>,
    stemmer: &'a Stemmer,
}

impl<'a> Word<'a> {
    fn new(typed: &'a str, stemmer: &'a Stemmer) -> Self {
        let own = stemmer.stem(typed);
        let stems_of = |group: &'a str| group.split(' ').map(|word| stemmer.stem(word));
        let group = SYNONYMS.into_iter().find(|group| stems_of(group).any(|stem| stem == own));
        let synonyms = group.into_iter().flat_map(stems_of).map(|stem| (stem, AS_SYNONYM));
        Self { typed, stems: synonyms.chain([(own, 1.0)]).collect(), stemmer }
    }

    fn strength_in(&self, text: &Text) -> f64 {
        self.best_match(&text.prominent).max(IN_PASSING * self.best_match(&text.rest))
    }

    fn best_match(&self, text: &str) -> f64 {
        let occurs = |stem: &str| {
            // Stemming is the slow part, and a word starts with nearly all of its stem.
            let start = &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1).max(2))];
            text.contains(start)
                && words(text)
                    .any(|word| word.starts_with(start) && self.stemmer.stem(word) == stem)
        };
        self.stems
            .iter()
            .filter(|(stem, _)| occurs(stem))
            .map(|(_, weight)| *weight)
            .fold(0.0, f64::max)
    }
}
