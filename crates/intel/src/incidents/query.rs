//! Finding events: by id, by filter and by likeness.

use abatis_core::{Error, Result, text};

use super::rank::Trait;
use super::record::{is_month, is_year};
use super::{Criterion, Field, Incident, Incidents, Precedent};

const MAX_QUERY_CHARS: usize = 2000;
/// A search leaves out what scores less than this share of its best match.
const WEAKEST_MATCH: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Query {
    words: String,
    criteria: Vec<Criterion>,
    since: String,
    until: String,
}

impl Query {
    /// `since` and `until` are a year or a month, and both are included.
    pub fn new(
        words: &str,
        criteria: Vec<Criterion>,
        since: Option<&str>,
        until: Option<&str>,
    ) -> Result<Self> {
        if words.chars().count() > MAX_QUERY_CHARS {
            let cause = format!("the query is over {MAX_QUERY_CHARS} characters");
            return Err(Error::new(cause, "use a few key words"));
        }
        let since = month("since", since.unwrap_or("0000"), "01")?;
        let until = month("until", until.unwrap_or("9999"), "12")?;
        if since > until {
            return Err(Error::new("`since` is later than `until`", "swap them"));
        }
        Ok(Self { words: words.trim().to_owned(), criteria, since, until })
    }

    fn has_words(&self) -> bool {
        !self.words.is_empty()
    }

    fn covers(&self, incident: &Incident) -> bool {
        (&self.since..=&self.until).contains(&&incident.date)
    }

    /// Every field that is named must hold one of the values given for it.
    fn admits(&self, incident: &Incident) -> bool {
        let is_met =
            |field| self.criteria.iter().any(|c| c.field == field && c.is_met_by(incident));
        self.covers(incident) && self.criteria.iter().all(|criterion| is_met(criterion.field))
    }
}

fn month(name: &str, date: &str, month_of_a_year: &str) -> Result<String> {
    match date {
        _ if is_year(date) => Ok(format!("{date}-{month_of_a_year}")),
        _ if is_month(date) => Ok(date.to_owned()),
        _ => Err(Error::new(
            format!("`{name}` is not a year or a month"),
            "write it like 2025 or 2025-06",
        )),
    }
}

impl Incidents {
    /// The events that pass the query's filters: ranked by its words, or with none the newest first.
    pub fn search(&self, query: &Query) -> Vec<Precedent<'_>> {
        let mut found = if query.has_words() {
            self.rank(self.traits_in(&query.words).into_iter())
        } else {
            self.0.iter().map(Precedent::unranked).collect()
        };
        found.retain(|found| query.admits(found.incident));
        let best = found.first().map_or(0.0, |found| found.score);
        found.retain(|found| found.score >= best * WEAKEST_MATCH);
        found
    }

    /// The events that have any part of the query, closest first. Only its dates rule one out.
    pub fn resembling(&self, query: &Query) -> Result<Vec<Precedent<'_>>> {
        let traits = self.traits(query);
        if traits.is_empty() {
            return Err(Error::new(
                "nothing to compare with",
                "describe the risk in words or ids, or add a flag such as --authority shell",
            ));
        }
        let mut ranked = self.rank(traits.into_iter());
        ranked.retain(|precedent| query.covers(precedent.incident));
        Ok(ranked)
    }

    /// The query's words and values that no event has, and that results therefore say nothing about.
    pub fn unknown_words(&self, query: &Query) -> Vec<String> {
        let traits = self.traits(query).into_iter();
        traits.filter(|t| t.strengths.iter().all(|&s| s == 0.0)).map(|t| t.name).collect()
    }

    fn traits(&self, query: &Query) -> Vec<Trait> {
        let mut traits = self.traits_in(&query.words);
        traits.extend(query.criteria.iter().map(|criterion| self.trait_of(criterion)));
        traits
    }

    /// The event with this id or, failing that, the only one with this CVE. `7` finds `007`.
    pub fn get(&self, id: &str) -> Result<&Incident> {
        let id = id.trim();
        let is_named = |incident: &&Incident| {
            incident.id.eq_ignore_ascii_case(id)
                || id.parse::<u64>().is_ok_and(|n| incident.id.parse() == Ok(n))
        };
        let cve = Criterion { field: Field::Cve, value: id.to_owned() };
        let with_cve: Vec<_> = self.0.iter().filter(|incident| cve.is_met_by(incident)).collect();
        let only = if with_cve.len() == 1 { Some(with_cve[0]) } else { None };
        self.0.iter().find(is_named).or(only).ok_or_else(|| {
            let id = text::shorten(id, 60);
            let near = self.rank(self.traits_in(&id).into_iter());
            let near: Vec<_> = near.iter().take(3).map(|p| p.incident.id.as_str()).collect();
            let next_step = if near.is_empty() {
                "list or search the events for their ids".to_owned()
            } else {
                format!("try {}", near.join(", "))
            };
            Error::new(format!("no single event is called \"{id}\""), next_step)
        })
    }
}
