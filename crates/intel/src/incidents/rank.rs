//! Which events are most like a given risk.

use super::{Criterion, Incident, Incidents};

#[derive(Clone, Debug, PartialEq)]
pub struct Precedent<'a> {
    pub incident: &'a Incident,
    /// From 0 to 1: how much of what was asked for the event has, with rare traits counting more.
    pub score: f64,
    /// What it has of what was asked for.
    pub shared: Vec<String>,
}

impl<'a> Precedent<'a> {
    pub(super) fn unranked(incident: &'a Incident) -> Self {
        Self { incident, score: 0.0, shared: Vec::new() }
    }
}

/// Something asked for, and how far each event has it, from 0 to 1.
pub(super) struct Trait {
    pub name: String,
    pub strengths: Vec<f64>,
}

impl Incidents {
    /// Every event that has one of these OWASP LLM, OWASP Agentic or ATLAS ids, closest first.
    /// Ids of other lists, such as OWASP's for the web, are passed over.
    pub fn precedents(&self, ids: &[impl AsRef<str>]) -> Vec<Precedent<'_>> {
        let criteria = ids.iter().filter_map(|id| Criterion::from_id(id.as_ref()));
        self.rank(criteria.map(|criterion| self.trait_of(&criterion)))
    }

    /// The events that name this abatis rule: real harm first, then the newest.
    pub fn cited_by(&self, rule: &str) -> Vec<&Incident> {
        let names_it = |incident: &&Incident| incident.rules.iter().any(|named| named == rule);
        let mut events: Vec<_> = self.0.iter().filter(names_it).collect();
        events.sort_by_key(|incident| !incident.did_real_harm());
        events
    }

    pub(super) fn trait_of(&self, criterion: &Criterion) -> Trait {
        let strengths = self.0.iter().map(|incident| f64::from(criterion.is_met_by(incident)));
        Trait { name: criterion.to_string(), strengths: strengths.collect() }
    }

    /// The events that have any of `traits`, closest first.
    pub(super) fn rank(&self, traits: impl Iterator<Item = Trait>) -> Vec<Precedent<'_>> {
        let mut ranked: Vec<_> = self.0.iter().map(Precedent::unranked).collect();
        let mut total = 0.0;
        for Trait { name, strengths } in traits {
            let weight = rarity(strengths.iter().filter(|&&s| s > 0.0).count(), self.0.len());
            total += weight;
            for (precedent, strength) in ranked.iter_mut().zip(strengths).filter(|(_, s)| *s > 0.0)
            {
                precedent.score += weight * strength;
                precedent.shared.push(name.clone());
            }
        }
        ranked.retain(|precedent| !precedent.shared.is_empty());
        ranked.iter_mut().for_each(|precedent| precedent.score /= total);
        // The sort is stable, so among equals real harm comes first, then the newest.
        let is_real = |p: &Precedent| p.incident.did_real_harm();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score).then(is_real(b).cmp(&is_real(a))));
        ranked
    }
}

/// Inverse document frequency, as in BM25.
fn rarity(holders: usize, of: usize) -> f64 {
    (1.0 + ((of - holders) as f64 + 0.5) / (holders as f64 + 0.5)).ln()
}
