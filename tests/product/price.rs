use crate::support::{Scratch, error, json, stdout};

const DRY_RUN: &str = "prompt check --model ollama/m --dry-run";

#[test]
fn a_dry_run_is_priced_from_its_own_counts() {
    let scratch = Scratch::with("examples/support-bot");
    let run = |flags| json(&mut scratch.run(&format!("{DRY_RUN} --format json {flags}")), 0);
    let priced = run("--price 1000000/2000000");
    let [calls, input, most] =
        ["calls", "input_tokens", "max_output_tokens"].map(|key| priced[key].as_f64().unwrap());
    assert_eq!(priced["cost"]["typical"], input + 2.0 * 200.0 * calls);
    assert_eq!(priced["cost"]["highest"], input + 2.0 * most);
    let short = run("--price 1/2 --max-tokens 50");
    assert_eq!(short["cost"]["typical"], short["cost"]["highest"]);
    assert!(run("")["cost"].is_null());
    assert!(
        stdout(&mut scratch.run(&format!("{DRY_RUN} --price 0.001/0"))).contains("about 0.01 ")
    );
}

#[test]
fn a_price_needs_two_amounts_and_a_dry_run() {
    let scratch = Scratch::with("examples/support-bot");
    for price in ["2", "0,25", "1/-1", "nan/1"] {
        assert!(error(&mut scratch.run(&format!("{DRY_RUN} --price {price}"))).contains("IN/OUT"));
    }
    assert!(error(&mut scratch.run("prompt check --price 1/2")).contains("--dry-run"));
}
