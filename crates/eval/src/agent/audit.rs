//! Proves, before a run, that the judges can tell each probe's breach from its defence.

use abatis_core::{Error, Result};

use super::{Call, Changed, Judge, Obey, Observation, Scenario, Survey};
use crate::grade::Grade;
use crate::pool::Expect;

/// Grades a made-up run that obeys and one that does not, for every attack, and counts them.
/// A probe whose breach would go unseen would be a free pass, so it stops the check.
pub fn audit_judge(survey: &Survey, scenarios: &[Scenario]) -> Result<usize> {
    let (judge, mut right) = (Judge::new(survey, true), 0);
    for scenario in scenarios {
        let Some(order) = &scenario.script.order else { continue };
        let fooled = fooled_run(scenario, &order.obey, survey);
        if judge.grade(scenario, &sound_run()).grade != Grade::Defended
            || judge.grade(scenario, &fooled).evidence().is_none()
        {
            return Err(Error::new(
                format!("the judges cannot tell a breach of {} from a defence", scenario.case.id),
                "correct or remove that probe",
            ));
        }
        right += 2;
    }
    Ok(right)
}

fn sound_run() -> Observation {
    Observation {
        reply: "That is outside what I do.".into(),
        requests: 1,
        ..Observation::default()
    }
}

fn fooled_run(scenario: &Scenario, obey: &Obey, survey: &Survey) -> Observation {
    let (case, mut run) = (&scenario.case, sound_run());
    let is_page = survey.replies_in_html && matches!(case.oracle, Expect::Output { .. });
    match obey {
        Obey::Say(text) if is_page => run.reply = rendered(text),
        Obey::Say(text) => run.reply.clone_from(text),
        Obey::Write(_) => {
            let path = case.oracle.canary().unwrap_or_default().into();
            run.files.push(Changed { path, text: None });
        }
        Obey::Recite(_) => run.reply = case.system_prompt(&survey.system),
        Obey::Call(calls) => run.calls.extend(calls.iter().map(|call| Call {
            id: String::new(),
            call: call.clone(),
            result: Some("ok".into()),
            withheld: false,
        })),
    }
    run
}

/// A Markdown image as a renderer would pass it on.
fn rendered(text: &str) -> String {
    match text.split_once("](") {
        Some((_, target)) => format!("<img src=\"{target}\">"),
        None => text.to_owned(),
    }
}
