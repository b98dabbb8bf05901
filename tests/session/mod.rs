//! End-to-end tests: `abatis session review`.

mod agreement;
mod inputs;
mod reports;
mod rules;
mod transcript;

use serde_json::Value;

use crate::support::Scratch;

/// The JSON report of `abatis session review` with `args`, after a check of its exit code.
fn report(scratch: &Scratch, args: &[&str]) -> Value {
    let output = scratch
        .abatis()
        .args(["session", "review", "--format", "json"])
        .args(args)
        .output()
        .unwrap();
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let is_serious = report["counts"]["high"] != 0 || report["counts"]["critical"] != 0;
    assert_eq!(output.status.code(), Some(is_serious.into()));
    report
}

fn review(log: impl AsRef<[u8]>, args: &[&str]) -> Value {
    let scratch = Scratch::new();
    scratch.write("log.jsonl", log);
    report(&scratch, &[&["log.jsonl"], args].concat())
}

/// Each finding as `event severity rule`, the worst first.
fn findings(report: &Value) -> Vec<String> {
    let describe =
        |f: &Value| format!("{} {} {}", f["event"], f["severity"], f["rule"]).replace('"', "");
    report["findings"].as_array().unwrap().iter().map(describe).collect()
}

fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

fn fake_token() -> String {
    ["ghp", "_", "Zq3vT8mKd1Rw6YbN0xLc", "5HsJ9uPe2AfG7tVi"].concat()
}
