//! The public incidents that a finding cites.

use abatis_core::{Finding, Severity};
use abatis_intel::incidents::{Incident, Incidents};
use serde_json::{Value, json};

use crate::escape;

const MOST_CITED: usize = 3;

/// None for a finding that only informs.
fn cited(finding: &Finding) -> Vec<&'static Incident> {
    if finding.severity == Severity::Info {
        return Vec::new();
    }
    Incidents::built_in().cited_by(&finding.rule).into_iter().take(MOST_CITED).collect()
}

pub fn json(finding: &Finding) -> Value {
    let citation = |incident: &Incident| {
        let Incident { id, date, name, .. } = incident;
        json!({"id": id, "date": date, "name": name, "url": incident.url()})
    };
    cited(finding).into_iter().map(citation).collect()
}

/// The first precedent, and the command that tells the rest.
pub fn line(finding: &Finding) -> Option<String> {
    let Incident { id, date, name, .. } = cited(finding).first().copied()?;
    Some(format!("{name} ({date}; abatis incidents show {id})"))
}

/// The addresses are built in, so they are safe as links.
pub fn markdown(finding: &Finding) -> Option<String> {
    let link = |incident: &Incident| {
        format!("[{}]({}) ({})", escape::markdown(&incident.name), incident.url(), incident.date)
    };
    let links: Vec<_> = cited(finding).into_iter().map(link).collect();
    (!links.is_empty()).then(|| format!("**Precedents:** {}", links.join("; ")))
}
