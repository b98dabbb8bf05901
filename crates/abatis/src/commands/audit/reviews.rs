//! The reviews that make up an audit, over one walk of the folder.

use std::collections::BTreeSet;

use abatis_core::Finding;
use abatis_report::findings::Report;
use abatis_scan::config;
use abatis_scan::source::rules::{self, RuleSet};
use abatis_scan::source::tools::{Expected, Unresolved};
use abatis_scan::source::unread;
use abatis_scan::walk::Folder;
use clap::ValueEnum;

use super::flags::path_in_repository;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Part {
    /// Settings, servers, instructions, skills and their scripts
    Config,
    /// Tools and their approval gates
    Tools,
    /// The code rules
    Code,
}

/// Runs the reviews in `only`, or all of them if it is empty.
pub fn run(folder: &Folder, only: &[Part], rules: &RuleSet) -> Report {
    let wants = |part| only.is_empty() || only.contains(&part);
    let mut report = Report::new("Agent audit", Vec::new(), 0, "file");
    let (mut read, mut skipped) = (BTreeSet::new(), folder.skipped.clone());
    if wants(Part::Config) {
        let audit = config::audit(folder);
        report.findings.extend(audit.findings);
        read.extend(audit.read);
        skipped.extend(audit.skipped);
    }
    if wants(Part::Tools) || wants(Part::Code) {
        let review = rules::review(folder, rules, &Expected::default());
        if wants(Part::Tools) {
            add_unresolved(&mut report, &review.inventory.unresolved);
            report.findings.extend(review.inventory.findings);
        }
        if wants(Part::Code) {
            report.findings.extend(review.findings);
        }
        report.findings.extend(unread::findings(folder, &review.skipped));
        read.extend(review.read);
        skipped.extend(review.skipped);
    }
    drop_keys_found_twice(&mut report.findings);
    // Gaps come before dependencies and build output, since only the first few are shown.
    skipped.sort_by(|a, b| (a.routine, &a.file).cmp(&(b.routine, &b.file)));
    skipped.dedup_by(|a, b| a.file == b.file);
    report.skipped = skipped.iter().map(Into::into).collect();
    report.read = read.len();
    report.path_in_repository = path_in_repository(&folder.root);
    report
}

/// A skill's script is read as configuration and as code.
fn drop_keys_found_twice(findings: &mut Vec<Finding>) {
    let line = |finding: &Finding| (finding.place.file.clone(), finding.place.line);
    let in_config = findings.iter().filter(|finding| finding.rule == "SECRET-IN-CONFIG");
    let known: BTreeSet<_> = in_config.map(line).collect();
    findings.retain(|finding| finding.rule != "SECRET-IN-CODE" || !known.contains(&line(finding)));
}

/// A tool that could not be resolved has no findings, which must not pass for having no faults.
fn add_unresolved(report: &mut Report, unresolved: &[Unresolved]) {
    report.add_key("unresolved", &unresolved);
    if !unresolved.is_empty() {
        let count = unresolved.len();
        let note =
            format!("Tools that could not be resolved: {count} (`abatis tools` lists them).\n");
        (report.text_before, report.markdown_before) = (note.clone(), note);
    }
}
