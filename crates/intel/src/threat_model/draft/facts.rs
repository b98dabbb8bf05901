//! All that the scans say about a folder.

use std::path::Path;

use abatis_core::{Finding, Result, Severity};
use abatis_scan::config::{self, Audit};
use abatis_scan::source::prompts::{self, Prompt};
use abatis_scan::source::rules::{self, RuleSet};
use abatis_scan::source::tools::{Expected, Inventory};
use abatis_scan::source::tree::Language;
use abatis_scan::walk::{File, Folder, Skipped};

use super::cues::Cues;
use super::wiring::{WRAPPERS, Wiring};
use abatis_scan::paths::{is_sample, is_test};

const GAPS_SHOWN: usize = 10;

pub struct Facts {
    pub name: String,
    pub inventory: Inventory,
    /// Of the code rules.
    pub findings: Vec<Finding>,
    pub config: Audit,
    pub prompts: Vec<Prompt>,
    pub cues: Cues,
    pub wiring: Wiring,
    skipped: Vec<Skipped>,
}

impl Facts {
    pub fn gather(path: &Path) -> Result<Self> {
        let folder = Folder::open(path)?;
        let mut review = rules::review(&folder, &RuleSet::load(&[])?, &Expected::default());
        let mut prompts = prompts::find(path)?.prompts;
        let mut config = config::audit(&folder);
        config.servers.retain(|server| {
            !is_test(&server.place.file) && !server.place.file.contains(".example")
        });

        // Examples are left out, unless they are all that there is.
        let Inventory { tools, agents, unresolved, .. } = &mut review.inventory;
        let mut places = tools.iter().map(|t| &t.place).chain(agents.iter().map(|a| &a.place));
        let has_product = places.any(|place| !is_sample(&place.file));
        let counts = |file: &str| !(has_product && is_sample(file));
        tools.retain(|tool| !WRAPPERS.contains(&&*tool.name));
        let tools_found = tools.len();
        tools.retain(|tool| counts(&tool.place.file));
        agents.retain(|agent| counts(&agent.place.file));
        unresolved.retain(|gap| counts(&gap.place.file));
        prompts.retain(|prompt| counts(&prompt.file));
        review.findings.retain(|finding| counts(&finding.place.file));

        let is_code = |file: &File| {
            let is_own = !file.linked && !is_test(&file.name) && counts(&file.name);
            is_own && Language::of(file).is_some_and(Language::is_code)
        };
        let scan =
            folder.scan(is_code, |file, text| Ok((Cues::of(file, text), Wiring::of(file, text))));
        let (cues, wiring) = scan.results.into_iter().unzip::<_, _, Vec<_>, Vec<_>>();

        let mut skipped = [folder.skipped, review.skipped, config.skipped.clone()].concat();
        skipped.retain(|skip| !skip.routine);
        if tools.len() < tools_found {
            let reason = "their tools are taken to be no part of the product";
            skipped.push(Skipped::gap("Examples", reason));
        }
        let name = folder.root.file_name().map_or("system".into(), |name| name.to_string_lossy());
        Ok(Self {
            name: name.into_owned(),
            inventory: review.inventory,
            findings: review.findings,
            config,
            prompts,
            cues: cues.into_iter().collect(),
            wiring: wiring.into_iter().collect(),
            skipped,
        })
    }

    /// Whether the code rules saw an argument of `tool` reach the sink that `rule` is about.
    pub fn has_flow(&self, tool: &str, rule: &str) -> bool {
        let named = format!(" of `{tool}` ");
        self.findings.iter().any(|found| found.rule == rule && found.message.contains(&named))
    }

    /// A setting that lets a coding agent act without its usual prompt.
    pub fn prompts_off(&self) -> Option<&Finding> {
        self.config.findings.iter().find(|found| {
            matches!(&*found.rule, "APPROVALS-OFF" | "BROAD-PERMISSION")
                && found.severity >= Severity::High
        })
    }

    /// What the scans could not see.
    pub fn gaps(&self) -> Vec<String> {
        let unresolved = self.inventory.unresolved.iter();
        let mut gaps: Vec<_> = unresolved
            .map(|gap| format!("{}: not resolved: {}.", gap.place, gap.what))
            .chain(self.skipped.iter().map(|s| format!("{}: left out: {}.", s.file, s.reason)))
            .collect();
        if gaps.len() > GAPS_SHOWN {
            let rest = gaps.split_off(GAPS_SHOWN).len();
            gaps.push(format!("{rest} more gaps; `abatis tools --all` lists them."));
        }
        gaps
    }
}
