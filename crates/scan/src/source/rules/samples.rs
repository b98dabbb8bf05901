//! Runs a rule on the samples that it carries.

use abatis_core::{Error, Result, Severity};

use super::format::Sample;
use super::set::Check;
use super::{Reader, Review, RuleSet};
use crate::source::tools::Expected;
use crate::walk::{Folder, with_workers};

pub fn run(rules: &RuleSet, check: &Check) -> Result<()> {
    let (fires, quiet) = (&check.logic.fires, &check.logic.quiet);
    if [fires, quiet].iter().any(|samples| samples.iter().flat_map(files).next().is_none()) {
        return Err(Error::new(
            "a rule needs samples",
            "give it one in `fires` and one in `quiet`",
        ));
    }
    let usual = check.text.severity;
    let firing = fires.iter().zip(1..).map(|(s, n)| ("fires", n, s, s.severity.or(Some(usual))));
    let silent = quiet.iter().zip(1..).map(|(s, n)| ("quiet", n, s, None));
    for (list, number, sample, wanted) in firing.chain(silent) {
        for (name, text) in files(sample) {
            let found = worst(rules, check, name, text)?;
            if found != wanted {
                let [found, wanted] = [found, wanted].map(|s| s.map_or("no", Severity::name));
                let cause = format!("sample {number} of `{list}` gives {found} finding as {name}");
                return Err(Error::new(cause, format!("make it give {wanted} finding")));
            }
        }
    }
    Ok(())
}

fn files(sample: &Sample) -> impl Iterator<Item = (&'static str, &str)> {
    let texts = [("app.py", &sample.python), ("app.tsx", &sample.javascript)];
    texts.into_iter().filter_map(|(name, text)| Some((name, text.as_deref()?)))
}

fn worst(rules: &RuleSet, check: &Check, name: &str, text: &str) -> Result<Option<Severity>> {
    let findings = review_text(rules, name, text)?.findings;
    Ok(findings.iter().filter(|found| found.rule == check.text.id).map(|f| f.severity).max())
}

/// Reviews a folder that holds only this text.
pub fn review_text(rules: &RuleSet, name: &str, text: &str) -> Result<Review> {
    let folder = Folder::holding(name);
    let reader = Reader::new(&folder, rules);
    let read = with_workers(|| reader.read(&folder.files[0], text))?;
    Ok(reader.finish(vec![read], &Expected::default()))
}
