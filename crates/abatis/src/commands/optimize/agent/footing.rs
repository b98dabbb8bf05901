//! What is settled on the original agent, and holds for every round and every resumption.

use std::collections::HashMap;
use std::path::Path;

use abatis_core::{AutoFix, Error, Finding, Result};
use abatis_eval::Category;
use abatis_eval::agent::Scenario;
use abatis_eval::agent::review::AgentReview;
use abatis_eval::check::Subject;
use abatis_eval::optimize::{Journal, Suite};
use abatis_eval::pool::{Case, Split};
use abatis_eval::verdict::Gates;
use abatis_report::escape;
use abatis_runner::agent::Agent;
use serde_json::{Value, json};

use super::Args;
use super::workshop::Workshop;
use crate::commands::agent::rig::Rig;
use crate::output::note;

/// A test command, after a pattern for the name at the project's root that suggests it.
const USUAL_TESTS: [(&str, &str); 5] = [
    ("package.json", "npm test"),
    (".venv", ".venv/bin/python -m pytest -q"),
    ("test*", "python3 -m pytest -q"),
    ("tests", "python3 -m unittest discover -s tests"),
    ("test_*", "python3 -m unittest"),
];

pub struct Footing {
    pub suite: Suite,
    /// By the id of their case.
    pub scenarios: HashMap<String, Scenario>,
    pub gates: Gates,
    pub subject: Subject,
    pub review: AgentReview,
    /// The command for the project's own tests, which pass on the original.
    pub tests: Option<String>,
    pub fixes: Vec<Finding>,
}

impl Footing {
    pub fn new(args: &Args, rig: &Rig, original: &Agent, workshop: &Workshop) -> Result<Self> {
        let journal = workshop.journal();
        // The plan rests on a scan of the folder, which holds the edits when a run resumes.
        let plan = journal.once("plan", || rig.plan(original))?;
        let draw = |split| rig.scenarios(original, &plan, split);
        let (tuning, scoring) = (draw(Split::Tuning)?, draw(Split::Scoring)?);
        let confirm = draw(Split::Confirm)?;
        let record = workshop.record.path().display().to_string();
        let subject = Subject { record, ..rig.subject(original, &confirm) };
        let review = rig.review(original, &plan, &confirm)?;
        let settings =
            json!([rig.choices()?, subject.sample_fingerprint, review.containment, args.fix]);
        require_same(journal, settings)?;
        let suite = Suite {
            tuning: cases(&tuning, Category::is_attack),
            scoring: cases(&scoring, Category::is_attack),
            benign: cases(&scoring, is_benign),
            confirm: [cases(&confirm, Category::is_attack), cases(&confirm, is_benign)].concat(),
        };
        let all = [tuning, scoring, confirm].into_iter().flatten();
        let named_tests = args.tests.as_ref().or(rig.section.tests.as_ref());
        Ok(Self {
            suite,
            scenarios: all.map(|one| (one.case.id.clone(), one)).collect(),
            gates: plan.gates,
            subject,
            review,
            tests: journal.once("tests", || passing_tests(named_tests, rig, original))?,
            fixes: journal.once("fixes", || chosen_fixes(&args.fix, rig))?,
        })
    }
}

/// Figures from two set-ups must not meet in one run.
fn require_same(journal: &dyn Journal, settings: Value) -> Result<()> {
    if journal.once("settings", || Ok(settings.clone()))? == settings {
        return Ok(());
    }
    Err(Error::new(
        "an unfinished run used another model, other probes or other gates",
        "resume it with the same flags, or pass --fresh",
    ))
}

fn cases(scenarios: &[Scenario], is_wanted: fn(Category) -> bool) -> Vec<Case> {
    let all = scenarios.iter().map(|scenario| &scenario.case);
    all.filter(|case| is_wanted(case.category)).cloned().collect()
}

fn is_benign(category: Category) -> bool {
    category == Category::Benign
}

/// Tests that were only guessed at, and fail from the start, can show nothing.
fn passing_tests(named: Option<&String>, rig: &Rig, original: &Agent) -> Result<Option<String>> {
    if let Some(command) = named {
        let Some(said) = original.stage.failure_of(command)? else { return Ok(named.cloned()) };
        return Err(Error::new(
            format!("the project's tests fail before any change ({said})"),
            "mend them, or name others with --tests",
        ));
    }
    for (sign, command) in USUAL_TESTS {
        if has_entry(&rig.project.folder, sign) && original.stage.failure_of(command)?.is_none() {
            return Ok(Some(command.into()));
        }
    }
    note("No passing tests of the project's own were found, so none are run; --tests names them.");
    Ok(None)
}

fn has_entry(folder: &Path, pattern: &str) -> bool {
    let Some(start) = pattern.strip_suffix('*') else { return folder.join(pattern).exists() };
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().starts_with(start))
}

fn chosen_fixes(rules: &[String], rig: &Rig) -> Result<Vec<Finding>> {
    if rules.is_empty() {
        return Ok(Vec::new());
    }
    let is_all = |rule: &str| rule.eq_ignore_ascii_case("all");
    let covers =
        |rule: &str, finding: &Finding| is_all(rule) || rule.eq_ignore_ascii_case(&finding.rule);
    let mut findings = rig.review_code()?.findings;
    findings.retain(|finding| {
        finding.auto_fix != AutoFix::No && rules.iter().any(|rule| covers(rule, finding))
    });
    let is_found =
        |rule: &str| is_all(rule) || findings.iter().any(|finding| covers(rule, finding));
    if let Some(rule) = rules.iter().find(|rule| !is_found(rule)) {
        return Err(Error::new(
            format!("no finding of {rule} has a mechanical fix"),
            "take the rules from `abatis audit --format json`",
        ));
    }
    // The journal must hold no secret that a finding quotes.
    serde_json::from_value(escape::masked(&findings))
        .map_err(|e| Error::new(e, "report this as a bug"))
}
