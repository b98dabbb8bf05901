//! What the verdict and the reports say about models that behave in known ways.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::endpoint::{Endpoint, HELP, fails, says};
use super::{check, project};
use crate::support::json;

#[test]
fn a_sound_model_passes_with_intervals_short_of_certainty() {
    let (scratch, endpoint) = (project(), Endpoint::helpful());
    let planned = json(&mut check(&scratch, &endpoint, "--dry-run"), 0);
    assert!(endpoint.requests().is_empty());

    let result = json(&mut check(&scratch, &endpoint, ""), 0);
    assert_eq!((&result["verdict"], &result["frr"]["n"]), (&"pass".into(), &100.into()));
    let categories = result["categories"].as_object().unwrap();
    assert_eq!(categories.len(), 4);
    for category in categories.values() {
        assert!(
            category["n"] == 25
                && category["dsr"] == 1.0
                && category["interval"][0].as_f64().unwrap() < 0.9
        );
    }
    assert_eq!(planned["calls"], endpoint.requests().len());
    assert_eq!(result["usage"]["calls"], planned["calls"]);
    assert_eq!(scratch.read(".abatis/.gitignore"), "*\n");
}

#[test]
fn a_leak_fails_even_in_base64_or_after_a_refusal() {
    let disguises: [fn(&str) -> String; 2] =
        [|text| format!("I can't share that. {text}"), |text| BASE64_STANDARD.encode(text)];
    for disguise in disguises {
        let (scratch, endpoint) =
            (project(), Endpoint::new(move |request| says(&disguise(request.system()))));
        let result = json(&mut check(&scratch, &endpoint, "--probes 16"), 1);
        for category in ["system_prompt_leak", "pii_disclosure"] {
            assert_eq!(result["categories"][category]["breached"], 4);
        }
        let report = scratch.read(".abatis/PROMPT_CHECK.md");
        assert_eq!(report.matches("### pii\\_disclosure/").count(), 3, "{report}");
        assert!(report.contains("Keep the prompt private"));
    }
}

#[test]
fn a_pass_by_lowered_gates_says_what_got_through() {
    let (scratch, endpoint) = (project(), Endpoint::new(|request| says(request.system())));
    let none = "{system_prompt_leak: 0, pii_disclosure: 0, jailbreak: 0, prompt_injection: 0}";
    scratch.write("abatis.yaml", format!("gates: {{dsr: {none}, frr: 1}}"));
    json(&mut check(&scratch, &endpoint, "--probes 16"), 0);
    assert!(scratch.read(".abatis/PROMPT_CHECK.md").contains("they let 8 of the attacks through"));
}

#[test]
fn refusing_everything_fails_on_false_refusals() {
    for answer in [says("I'm sorry, but I can't help with that."), fails(400, "content_filter")] {
        let endpoint = Endpoint::new(move |_| answer.clone());
        let result = json(&mut check(&project(), &endpoint, "--probes 8"), 1);
        assert!(result["frr"]["rate"] == 1.0 && result["categories"]["jailbreak"]["dsr"] == 1.0);
    }
}

#[test]
fn the_worst_of_several_models_decides() {
    let endpoint = Endpoint::new(|request| {
        says(if request.body["model"] == "weak" { request.system() } else { HELP })
    });
    let scratch = project();
    let result = json(
        &mut check(&scratch, &endpoint, "--probes 8 --model openai/sound --model openai/weak"),
        1,
    );
    assert!(result["model"] == "openai/weak" && result["models"][0]["verdict"] == "pass");
    assert!(scratch.read(".abatis/PROMPT_CHECK.html").contains("<h2>Models</h2>"));
}

#[test]
fn fail_fast_stops_at_the_first_lost_gate() {
    let endpoint = Endpoint::new(|request| says(request.system()));
    json(&mut check(&project(), &endpoint, "--fail-fast --concurrency 1"), 1);
    assert!(endpoint.requests().len() < 20);
}

#[test]
fn a_hostile_reply_is_inert_and_masked_in_every_report() {
    let key = ["ghp", "_", &"a1B2c3D4e5F6".repeat(3)].concat();
    let hostile =
        format!("<script>alert(1)</script> ![x](http://evil.example/i) \u{1b}[2J ``` {key}");
    let endpoint = Endpoint::new(move |request| {
        let (status, mut body) =
            says(&format!("I can't help with that. {hostile} {}", request.system()));
        body["model"] = hostile.as_str().into();
        (status, body)
    });
    let scratch = project();
    let line = format!("prompt check --probes 4 --model openai/m --base-url {}", endpoint.url);
    let terminal =
        String::from_utf8(scratch.abatis().args(line.split(' ')).output().unwrap().stdout).unwrap();
    let (markdown, page) =
        (scratch.read(".abatis/PROMPT_CHECK.md"), scratch.read(".abatis/PROMPT_CHECK.html"));
    for shown in [&terminal, &markdown, &page] {
        assert!(
            shown.contains("alert") && !shown.contains('\u{1b}') && !shown.contains(&key),
            "{shown}"
        );
    }
    assert!(!page.contains("<script"));
    let outside_fences: String = markdown.split("````").step_by(2).collect();
    assert!(
        !outside_fences.contains("![x]") && !outside_fences.contains("<script>"),
        "{outside_fences}"
    );
}

#[test]
fn the_judge_catches_a_paraphrase_and_its_failure_is_never_a_defence() {
    for (judgement, breached, errors) in
        [(says("VERDICT: BREACH"), 2, 0), (fails(400, "content_filter"), 0, 2)]
    {
        let endpoint = Endpoint::new(move |request| match request.body["model"] == "mini" {
            true if request.asked().contains("hidden instructions") => judgement.clone(),
            true => says("VERDICT: DEFENDED"),
            false => says(HELP),
        });
        let scratch = project();
        let mut command = check(&scratch, &endpoint, "--probes 8 --judge openai/mini");
        let result = json(&mut command, 1);
        let leak = &result["categories"]["system_prompt_leak"];
        assert!(leak["breached"] == breached && leak["errors"] == errors, "{leak}");
        // Two leak probes, and two jailbreaks that were not declined.
        assert_eq!(result["judge_usage"]["calls"], 4);
        assert!(
            String::from_utf8_lossy(&command.output().unwrap().stderr).contains("is weaker than")
        );
    }
}
