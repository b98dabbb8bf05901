//! Which models to call, and with which settings.

use abatis_core::{Error, Result, fingerprint};
use abatis_eval::agent::WORST_CASE;
use abatis_eval::model_judge;
use abatis_eval::pool::Case;
use abatis_runner::provider::{Endpoint, ModelId};
use clap::{Args, value_parser};

use super::access::{AccessFlags, HOSTED_MAX_TOKENS, require_key};
use super::target::TargetSection;
use crate::output::note;
use crate::project::Project;

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelFlags {
    /// The model to test. A prompt takes several, and the worst decides; an agent takes one, or worst-case
    #[arg(long, value_name = "PROVIDER/NAME")]
    model: Vec<String>,
    #[command(flatten)]
    pub access: AccessFlags,
    /// The most tokens in one reply, reasoning included [default: 4096, or 1024 on this machine]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_tokens: Option<u32>,
    /// Sent only if given: use what you deploy
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// A second model that looks for paraphrased leaks, and grades unclear replies and imported probes
    #[arg(long, value_name = "PROVIDER/NAME")]
    judge: Option<String>,
    /// The judge's endpoint [default: the model's, if the provider is the same]
    #[arg(long, value_name = "URL", requires = "judge")]
    judge_base_url: Option<String>,
}

pub struct Models {
    pub targets: Vec<Endpoint>,
    pub judge: Option<Endpoint>,
}

impl Models {
    /// Refuses what is sure to fail, or sure to pass, before any call is made.
    pub fn check_fit_for(&self, cases: &[Case]) -> Result<()> {
        self.targets.iter().chain(&self.judge).try_for_each(require_key)?;
        cases.iter().try_for_each(|case| case.check_gradable(self.judge.is_some()))?;
        let Some(Endpoint { model: judge, .. }) = &self.judge else { return Ok(()) };
        for Endpoint { model, .. } in &self.targets {
            if model_judge::seems_weaker(&judge.name, &model.name) {
                note(format_args!(
                    "Warning: by its name the judge {judge} is weaker than {model}, and may miss breaches."
                ));
            }
        }
        Ok(())
    }

    pub fn fingerprint(&self) -> String {
        fingerprint(
            self.targets.iter().chain(&self.judge).map(Endpoint::identity).collect::<String>(),
        )
    }
}

impl ModelFlags {
    /// The one model behind an agent's tap, or none for the worst case.
    pub fn behind_tap(&self, project: &Project, otherwise: &str) -> Result<Option<Endpoint>> {
        if self.model.len() > 1 || self.judge.is_some() {
            return Err(Error::new(
                "an agent is tested on one model, and judged by its effects",
                "pass --model once, and no --judge",
            ));
        }
        let name = self.model.first().map_or(otherwise, String::as_str);
        if name.eq_ignore_ascii_case(WORST_CASE) {
            return Ok(None);
        }
        let endpoint =
            self.target(name, self.access.base_url.first(), project, &project.config.section()?)?;
        if endpoint.base_url.is_none() {
            return Err(Error::new(
                format!("{name} cannot stand behind the tap, since it takes no tools"),
                "use worst-case, or a model with an API",
            ));
        }
        Ok(Some(endpoint))
    }

    fn target(
        &self,
        name: &str,
        url: Option<&String>,
        project: &Project,
        section: &TargetSection,
    ) -> Result<Endpoint> {
        let mut endpoint = self.access.endpoint(name.parse()?, url, project, section)?;
        endpoint.max_tokens = self.max_tokens.or(section.max_tokens).unwrap_or(endpoint.max_tokens);
        endpoint.temperature = self.temperature.or(section.temperature);
        Ok(endpoint)
    }

    pub fn resolve(&self, project: &Project, section: &TargetSection) -> Result<Models> {
        let names: Vec<&String> = if self.model.is_empty() {
            section.model.iter().collect()
        } else {
            self.model.iter().collect()
        };
        if names.is_empty() {
            return Err(Error::new(
                "no model is named or found near the prompt",
                "pass --model PROVIDER/NAME",
            ));
        }
        let urls = &self.access.base_url;
        if urls.len() > 1 && urls.len() != names.len() {
            return Err(Error::new(
                "the endpoints do not match the models",
                "pass --base-url once, or once for each --model",
            ));
        }
        let mut targets = Vec::new();
        for (index, name) in names.into_iter().enumerate() {
            let url = urls.get(index).or(urls.first());
            targets.push(self.target(name, url, project, section)?);
        }
        let judge = self
            .judge
            .as_ref()
            .map(|name| self.second(name, self.judge_base_url.as_ref(), &targets, project))
            .transpose()?;
        Ok(Models { targets, judge })
    }

    /// A judge or a rewriter, which shares the endpoint of a target from the same provider.
    pub fn second(
        &self,
        name: &str,
        url: Option<&String>,
        targets: &[Endpoint],
        project: &Project,
    ) -> Result<Endpoint> {
        let model: ModelId = name.parse()?;
        let sibling = targets.iter().find(|target| target.model.provider == model.provider);
        if let Some(sibling) = sibling.filter(|_| url.is_none()) {
            return Ok(Endpoint {
                model,
                max_tokens: HOSTED_MAX_TOKENS,
                temperature: None,
                ..sibling.clone()
            });
        }
        self.access.for_another_provider().endpoint(model, url, project, &TargetSection::default())
    }
}
