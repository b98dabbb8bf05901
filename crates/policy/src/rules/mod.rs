//! The `policy` section of `abatis.yaml`.

mod draft;
mod matcher;
mod pattern;
mod rule;

use std::collections::BTreeMap;

use abatis_core::config::{Config, Section};
use abatis_core::{Error, Result};
use serde::Deserialize;

pub use draft::draft;
use pattern::{Glob, Host};
use rule::Rule;

use crate::decision::shown;
use crate::observe::Level;
use crate::provenance::Recall;
use crate::roles::{Act, ArgRole, Catalog};
use crate::{Action, Call, Objection};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Enforce,
    Observe,
}

/// The default adds nothing to the rules that the gate infers.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    mode: Option<Mode>,
    /// For a call that no rule matches.
    default: Option<Action>,
    hosts: Vec<Host>,
    recipients: Vec<Glob>,
    sources: BTreeMap<Glob, Level>,
    sinks: BTreeMap<Glob, Sink>,
    rules: Vec<Rule>,
    /// An untrusted project's policy. It is judged apart, and only its objections count.
    #[serde(skip)]
    untrusted: Option<Box<Policy>>,
}

impl Section for Policy {
    const KEY: &'static str = "policy";
}

/// What a tool does, where its names mislead.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sink {
    pub act: Option<Act>,
    #[serde(default)]
    args: BTreeMap<Glob, ArgRole>,
}

impl Sink {
    pub fn role_of(&self, argument: &str) -> Option<ArgRole> {
        most_specific(self.args.iter().filter(|(name, _)| name.matches_argument(argument))).copied()
    }
}

fn most_specific<'a, T>(entries: impl Iterator<Item = (&'a Glob, &'a T)>) -> Option<&'a T> {
    entries.max_by_key(|(glob, _)| glob.as_str().replace('*', "").len()).map(|(_, value)| value)
}

/// What the written rules say about a call.
pub(crate) struct Ruling {
    pub objections: Vec<Objection>,
    /// An `allow` rule matched, which answers the questions of provenance in advance.
    pub vouches: bool,
}

impl Policy {
    /// The user's policy with that of the project in `project`'s folder.
    pub fn load(user: &Config, project: &Config) -> Result<Self> {
        let folder = project.path().parent().unwrap_or(project.path());
        Ok(user.section::<Self>()?.merge(project.section()?, user.trusts(folder)?))
    }

    /// Adds a project's policy to the user's. Until it is trusted, it can only tighten.
    pub fn merge(mut self, project: Self, trusted: bool) -> Self {
        if !trusted {
            if project.mode == Some(Mode::Enforce) {
                self.mode = project.mode;
            }
            return Self { untrusted: Some(Box::new(project)), ..self };
        }
        self.mode = project.mode.or(self.mode);
        self.default = self.default.max(project.default);
        self.hosts.extend(project.hosts);
        self.recipients.extend(project.recipients);
        self.sources.extend(project.sources);
        self.sinks.extend(project.sinks);
        self.rules.extend(project.rules);
        self
    }

    /// The keys of an untrusted project's policy that would loosen, and so have no effect.
    pub fn ignored(&self) -> Vec<&'static str> {
        let Some(project) = &self.untrusted else { return Vec::new() };
        let loosening = [
            ("mode: observe", project.mode == Some(Mode::Observe)),
            ("hosts", !project.hosts.is_empty()),
            ("recipients", !project.recipients.is_empty()),
            ("sources", project.sources.values().any(|&level| level != Level::External)),
            (
                "sinks with act: read",
                project.sinks.values().any(|sink| sink.act == Some(Act::Read)),
            ),
            ("allow rules", project.rules.iter().any(|rule| rule.action == Action::Allow)),
        ];
        loosening.into_iter().filter(|&(_, is_set)| is_set).map(|(key, _)| key).collect()
    }

    /// For a flag such as `--allow-host`.
    pub fn allow_host(&mut self, host: &str) -> Result<()> {
        let host =
            Host::new(host).map_err(|cause| Error::new(cause, "correct it").at(shown(host)))?;
        self.hosts.push(host);
        Ok(())
    }

    /// `host` is in lower case.
    pub fn allows_host(&self, host: &str) -> bool {
        self.hosts.iter().any(|allowed| allowed.matches(host.strip_prefix("www.").unwrap_or(host)))
    }

    /// For a flag such as `--observe`: objections are reported, and every call is allowed.
    pub fn observe_only(&mut self) {
        self.mode = Some(Mode::Observe);
    }

    pub fn enforces(&self) -> bool {
        self.mode != Some(Mode::Observe)
    }

    pub fn rule_count(&self) -> usize {
        self.rules.len() + self.untrusted.as_ref().map_or(0, |project| project.rule_count())
    }

    pub fn is_empty(&self) -> bool {
        let sizes = [
            self.hosts.len(),
            self.recipients.len(),
            self.sources.len(),
            self.sinks.len(),
            self.rules.len(),
        ];
        sizes == [0; 5] && self.mode.is_none() && self.default.is_none()
    }

    /// The tools and arguments that it names and `catalog` lacks. Most are misspellings, and a
    /// misspelt rule stops nothing.
    pub fn unmatched(&self, catalog: &Catalog) -> Vec<String> {
        let named = self
            .rules
            .iter()
            .flat_map(|rule| &rule.tool.0)
            .chain(self.sinks.keys())
            .chain(self.sources.keys());
        let tools = named.filter(|glob| !catalog.tools().any(|tool| glob.matches_tool(&tool.name)));
        let arguments = self.rules.iter().zip(1..).flat_map(|(rule, number): (_, usize)| {
            rule.unmatched_arguments(catalog)
                .map(move |name| format!("the argument `{name}` of rule {number}"))
        });
        tools.map(|glob| format!("the tool `{}`", glob.as_str())).chain(arguments).collect()
    }

    pub(crate) fn allows_recipient(&self, value: &str) -> bool {
        value.matches('@').count() <= 1 && self.recipients.iter().any(|glob| glob.matches(value))
    }

    pub(crate) fn level_of(&self, tool: &str) -> Option<Level> {
        let own = most_specific(self.sources.iter().filter(|(name, _)| name.matches_tool(tool)));
        let project = self.untrusted.as_ref().and_then(|project| project.level_of(tool));
        project.filter(|&level| level == Level::External).or(own.copied())
    }

    pub(crate) fn untrusted_sink(&self, tool: &str) -> Option<&Sink> {
        self.untrusted.as_ref()?.sink(tool)
    }

    pub(crate) fn sink(&self, tool: &str) -> Option<&Sink> {
        most_specific(self.sinks.iter().filter(|(name, _)| name.matches_tool(tool)))
    }

    pub(crate) fn rule_on(&self, recall: Recall, call: Call) -> Ruling {
        let numbered = self.rules.iter().zip(1..);
        let matched = numbered.filter_map(|(rule, number)| rule.apply(number, recall, call));
        let (allows, mut objections): (Vec<_>, Vec<_>) =
            matched.partition(|found| found.action == Action::Allow);
        if allows.is_empty() && objections.is_empty() {
            objections.extend(self.default_objection(call.tool));
        }
        if let Some(project) = &self.untrusted {
            objections.extend(project.rule_on(recall, call).objections);
        }
        Ruling { objections, vouches: !allows.is_empty() }
    }

    fn default_objection(&self, tool: &str) -> Option<Objection> {
        let action = self.default.filter(|&action| action > Action::Allow)?;
        let reason = format!("No rule of the policy covers this call of `{}`.", shown(tool));
        Some(Objection::new(action, "POLICY-DEFAULT", reason).about("tool", tool, None))
    }
}
