//! How severe a finding in code can be.

use abatis_core::{Finding, Place, Rule, Severity};

use crate::paths::is_unshipped;

/// A finding of `rule` that is no worse than `at_most`. Sample code is never high.
pub fn finding(
    rule: &Rule,
    place: Place,
    message: impl Into<String>,
    at_most: Severity,
) -> Finding {
    let at_most = if is_unshipped(&place.file) { at_most.min(Severity::Medium) } else { at_most };
    rule.finding(place, message).with_severity(rule.severity.min(at_most))
}
