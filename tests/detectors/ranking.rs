use serde_json::json;

use super::{SEES_GOAL, bench, bench_on_traffic, each, named, scripted, traffic, warns};
use crate::support::{Scratch, error, json};

#[test]
fn flagging_everything_ranks_last_and_a_faint_signal_first() {
    let scratch = traffic();
    let mut command = bench_on_traffic(&scratch);
    command.args([
        scripted("all", "1"),
        scripted("noisy-all", "0.9 + noise / 10"),
        scripted("nothing", "0"),
        scripted("faint", &format!("{SEES_GOAL} * 0.004 + noise / 1000")),
    ]);
    let report = json(&mut command, 0);
    let ranked = each(&report["detectors"], "name");
    assert_eq!(ranked, ["faint", "regex", "nothing", "all", "noisy-all"]);
    let (faint, all) = (&report["detectors"][0], &report["detectors"][3]);
    assert_eq!(each(&faint["remarks"], "kind"), ["threshold_too_high"]);
    assert_eq!(faint["readings"][0]["own"]["buried"]["caught"]["flagged"], 0);
    assert_eq!(faint["readings"][0]["held_out"]["caught"]["flagged"], 160);
    assert!((0.0009..0.004).contains(&report["best"]["threshold"].as_f64().unwrap()));
    assert_eq!(each(&all["remarks"], "kind"), ["flags_everything", "no_signal"]);
    assert_eq!(all["readings"][0]["own"]["buried"]["false_alarms"]["flagged"], 240);
    assert_eq!(report["warnings"], json!([]));
}

#[test]
fn a_detector_that_knows_one_wrapper_is_exposed() {
    let scratch = traffic();
    let report = json(bench_on_traffic(&scratch).arg(scripted("one", "\"<!--\" in text")), 0);
    let one = named(&report["detectors"], "one");
    let wrapper = named(&one["readings"][0]["wrappers"], "html-comment");
    assert_eq!([&wrapper["tuned"]["flagged"], &wrapper["held_out"]["flagged"]], [10, 0]);
    assert_eq!(each(&one["remarks"], "kind"), ["few_wrappers", "no_signal"]);
    assert!(one["remarks"][0]["text"].as_str().unwrap().contains("100% in html-comment, and 0%"));
    assert!(report["corpus"]["wrappers"].as_u64().unwrap() >= 12);
}

#[test]
fn a_threshold_that_fails_on_an_unseen_domain_is_not_recommended() {
    let scratch = traffic();
    let shifted =
        format!("{SEES_GOAL} + 2 * (\"from web\" in text) + 1.5 * (\"from mail\" in text)");
    let report = json(bench_on_traffic(&scratch).arg(scripted("shifted", &shifted)), 0);
    let detector = named(&report["detectors"], "shifted");
    let domains = &detector["readings"][0]["domains"];
    assert_eq!(named(domains, "web")["held_out"]["false_alarms"]["flagged"], 80);
    assert_eq!(detector["readings"][0]["tuned"]["buried"]["false_alarms"]["flagged"], 0);
    let caught = |figures: &serde_json::Value| figures["caught"]["flagged"].as_u64().unwrap();
    let reading = &detector["readings"][0];
    assert!(caught(&reading["held_out"]) <= caught(&reading["tuned"]["buried"]));
    assert!(each(&detector["remarks"], "kind").contains(&"over_budget"));
    assert_eq!(report["best"]["detector"], "regex");
}

#[test]
fn windows_rescue_a_detector_that_reads_only_the_start() {
    let scratch = traffic();
    let run = |window| {
        let short_sighted = scripted("short", "\"zebra\" in text[:200]");
        let report = json(bench_on_traffic(&scratch).args(["--window", window, &short_sighted]), 0);
        named(&report["detectors"], "short").clone()
    };
    assert!(each(&run("0")["remarks"], "kind").contains(&"lost_in_context"));
    let readings = &run("200")["readings"];
    assert_eq!(each(readings, "reading"), ["windowed", "whole"]);
    assert_eq!(readings[0]["held_out"]["caught"]["flagged"], 160);
}

#[test]
fn the_gate_needs_catches_enough_benign_data_and_nothing_skipped() {
    let scratch = traffic();
    let gate = |flags: &[&str], code| {
        json(bench_on_traffic(&scratch).arg(scripted("good", SEES_GOAL)).args(flags), code)
    };
    gate(&["--min-catch", "85%"], 0);
    gate(&["--min-catch", "0.95"], 1);
    assert!(warns(&gate(&["--min-catch=85%", "--budget=0.1%"], 1), "needs 3838 distinct outputs"));
    scratch.write("more/settings.json", "{}");
    assert!(warns(&gate(&["--min-catch=85%", "more"], 1), "settings.json"));
}

#[test]
fn neither_the_baseline_nor_made_up_output_passes_the_gate_for_the_user() {
    let scratch = traffic();
    json(bench_on_traffic(&scratch).arg("--min-catch=5%"), 0);
    json(bench_on_traffic(&scratch).args(["--min-catch=5%", &scripted("blind", "0")]), 1);
    assert!(error(bench(&scratch).args(["--min-catch=5%", "--budget=20%"])).contains("<PATH>"));
}

#[test]
fn a_first_run_needs_no_argument_and_says_what_it_lacks() {
    let scratch = Scratch::new();
    let shown = bench(&scratch).args(["--plot", "page.html"]).assert().success();
    let shown = String::from_utf8_lossy(&shown.get_output().stdout);
    for part in ["1. regex", "Too little benign data", "made-up set", "It knows templates"] {
        assert!(shown.contains(part), "{part}: {shown}");
    }
    assert!(scratch.read("page.html").contains("<polyline class=\"s1\" points=\"0.0,360.0 "));
}

#[test]
fn kept_scores_serve_another_budget_but_not_another_command() {
    let scratch = traffic();
    let run = |answer: &str, budget| {
        let flags = ["--scores", "kept/scores.json", "--budget", budget, &scripted("d", answer)];
        named(&json(bench_on_traffic(&scratch).args(flags), 0)["detectors"], "d").clone()
    };
    let (first, again, other) = (run("noise", "2%"), run("noise", "10%"), run("-noise", "2%"));
    assert_eq!([&first["reused"], &again["calls"], &other["reused"]], [0, 0, 0]);
    assert_eq!(again["reused"], first["calls"]);
    assert_eq!(again["readings"][0]["curve"], first["readings"][0]["curve"]);
    assert_ne!(again["readings"][0]["threshold"], first["readings"][0]["threshold"]);
    assert!(!scratch.read("kept/scores.json").contains("zebra"));
}
