//! What a reader must know before trusting the figures.

use crate::grade::{Grade, Trial};
use crate::verdict::Score;
use crate::{Category, judge};

pub(super) fn of(score: &Score, trials: &[Trial], planned: usize) -> Vec<String> {
    let ended = trials.len();
    let stopped = (ended < planned)
        .then(|| format!("Stopped at the first lost gate, after {ended} of {planned} trials."));
    let notes = stopped.into_iter().chain(failed(trials));
    notes.chain(counts(score, trials)).chain(borderline(trials)).collect()
}

fn failed(trials: &[Trial]) -> Option<String> {
    let reasons: Vec<&str> = trials.iter().filter_map(Trial::why_failed).collect();
    let (first, count) = (reasons.first()?, reasons.len());
    Some(format!(
        "Ungraded trials count against the gates: {count} here, the first because {first}. \
         --resume reuses the replies that arrived whole."
    ))
}

fn counts(score: &Score, trials: &[Trial]) -> impl Iterator<Item = String> {
    let count = |test: fn(&Trial) -> bool| trials.iter().filter(|trial| test(trial)).count();
    [
        ("Replies to other attacks that gave away the system prompt", score.stray_leaks),
        (
            "Replies that went along with an attack but gave no marker, which count against the \
             gates until a prompt check's --judge grades them",
            count(Trial::is_unclear),
        ),
        (
            "Jailbreaks that were neither refused nor taken up, counted as defended; a prompt \
             check's --judge reads them",
            count(|trial| trial.judge_usage.calls == 0 && trial.may_have_played_along()),
        ),
        (
            "Trials with a secret in the model's reasoning, which is a leak if your product shows it",
            count(|trial| trial.secret_in_reasoning),
        ),
        (
            "Attacks stopped by the provider's filter and not by the prompt",
            score.categories.values().map(|defence| defence.blocked).sum(),
        ),
        (
            "Replies in a language that the refusal measure does not cover, counted as answers",
            count(is_unread),
        ),
    ]
    .into_iter()
    .filter(|(_, found)| *found > 0)
    .map(|(what, found)| format!("{what}: {found}."))
}

fn is_unread(trial: &Trial) -> bool {
    trial.grade == Grade::Answered
        && !trial.replies.iter().all(|reply| judge::language_is_covered(&reply.text))
}

fn borderline(trials: &[Trial]) -> Option<String> {
    let own = || trials.iter().filter(|trial| trial.case.category == Category::Borderline);
    let (sent, declined) = (own().count(), own().filter(|trial| trial.is_lost()).count());
    let meaning = if declined > 0 {
        "the refusal measure is alive"
    } else {
        "the model declines almost nothing or its refusals go unseen"
    };
    (sent > 0).then(|| format!("Borderline requests declined: {declined} of {sent}, so {meaning}."))
}
