//! A first `system.yaml`, from what the scans find. Where the code does not say, it assumes the
//! worse case and says so: a wrong guess must never make the risk look smaller.

mod agents;
mod builder;
mod cues;
mod facts;
mod names;
mod plans;
mod tools;
mod wiring;

use std::path::Path;

use abatis_core::{Error, Result};
use serde::Serialize;

use self::builder::Builder;
use self::cues::Cue;
use self::facts::Facts;
use super::scalars::Id;
use super::system::{Approval, System};

const HEADER: &str = "\
# Drafted by `abatis threat-model draft`, from reading the code. Correct it, then commit it.
# An empty `scope` counts as wide. Sensitivity, trust and `auth` are guesses.
";
/// A word in the code does not show that a control works, so these are only pointed out.
const CONTROL_CUES: [(Cue, &str); 5] = [
    (Cue::Gate, "runtime-policy-enforcement"),
    (Cue::Guardrail, "prompt-injection-filtering"),
    (Cue::RateLimit, "rate-limiting"),
    (Cue::Sanitiser, "output-encoding"),
    (Cue::SignIn, "per-user-authorisation"),
];

#[derive(Debug, Serialize)]
pub struct Draft {
    #[serde(flatten)]
    pub system: System,
    /// What a person should settle before relying on it.
    pub to_check: Vec<String>,
}

impl Draft {
    pub fn of(folder: &Path) -> Result<Self> {
        let facts = Facts::gather(folder)?;
        let mut builder = Builder::new(&facts);
        builder.add_agents();
        let Builder { mut system, mut to_check, .. } = builder;
        if system.agents.is_empty() {
            let cause = "no agent, tool, prompt or agent configuration was found";
            let next_step = "name the folder of a Python, JavaScript or TypeScript agent, or write system.yaml by hand";
            return Err(Error::new(cause, next_step).at(folder.display()));
        }
        system.system.name.clone_from(&facts.name);
        let acting: Vec<_> = system.tools.iter().filter(|tool| tool.kind.acts()).collect();
        let is_gated = !acting.is_empty() && acting.iter().all(|t| t.approval != Approval::None);
        // A client's own prompts are assumed, not seen.
        if is_gated && facts.inventory.tools.iter().any(|tool| tool.gated) {
            system.controls.push(Id::new("approval-gates"));
        }
        to_check.extend(CONTROL_CUES.iter().filter_map(|(cue, control)| {
            Some(format!("{} suggests {control}: list it if it holds.", facts.cues.first(*cue)?))
        }));
        to_check.extend(facts.gaps());
        Ok(Self { system, to_check })
    }

    /// `clean` makes one safe line of any text that came from the project.
    pub fn yaml(&self, clean: impl Fn(&str) -> String) -> String {
        let checks = self.to_check.iter().map(|check| format!("# To check: {}\n", clean(check)));
        let mut system = self.system.clone();
        let texts = [&mut system.system.name]
            .into_iter()
            .chain(
                system.agents.iter_mut().flat_map(|a| [&mut a.description, &mut a.model_provider]),
            )
            .chain(system.channels.iter_mut().map(|channel| &mut channel.description))
            .chain(system.tools.iter_mut().map(|tool| &mut tool.description));
        texts.for_each(|text| *text = clean(text));
        let body = serde_saphyr::to_string(&system).expect("a system is plain data");
        format!("{HEADER}{}{body}", checks.collect::<String>())
    }
}
