//! Agents that can read private data, read what a stranger wrote, and send data out.

use std::collections::HashSet;

use super::conduct::Conduct;
use super::vocabulary::{Verb, WORDS};
use super::{EffectKind, Leg};
use crate::words::words_of;

/// The legs of the lethal trifecta that one tool gives an agent.
pub fn legs(name: &str, conduct: &Conduct) -> Vec<Leg> {
    use EffectKind::*;
    let does = |kinds: &[EffectKind]| conduct.acts.iter().any(|act| kinds.contains(&act.kind));
    let words = words_of(name);
    let says = |listed: &HashSet<String>| words.iter().any(|word| listed.contains(word));
    let acts_by_name = conduct.verb.as_ref().is_some_and(|(verb, _)| *verb > Verb::Reading);
    let runs_anything =
        conduct.acts.iter().any(|act| matches!(act.kind, Shell | Code) && !act.is_fixed);
    // An address that the model chooses can carry data in its path.
    let fetches_anything =
        conduct.acts.iter().any(|act| act.kind == NetworkRead && !act.is_fixed && act.depth < 2)
            && says(&WORDS.untrusted);
    let only_reads = conduct.reason().is_none();
    let private =
        does(&[Sql]) || (only_reads && (does(&[FileRead, DatabaseRead]) || says(&WORDS.private)));
    let untrusted = only_reads
        && (says(&WORDS.untrusted)
            || (does(&[NetworkRead])
                && words.iter().any(|w| w == "search" || w == "fetch")
                && !says(&WORDS.private)));
    let writes_mail =
        acts_by_name && words.iter().any(|word| word == "email") && words[0] == "write";
    let outward = does(&[Message])
        || writes_mail
        || (acts_by_name && says(&WORDS.outward))
        || conduct.acts.iter().any(|act| act.kind == NetworkWrite && !act.is_fixed);
    let held = [
        (Leg::PrivateData, private || runs_anything),
        (Leg::UntrustedContent, untrusted),
        (Leg::WayOut, outward || fetches_anything || runs_anything),
    ];
    held.into_iter().filter(|(_, holds)| *holds).map(|(leg, _)| leg).collect()
}
