//! The plugin as the client installs and loads it.

use serde_json::{Value, json};

use super::{Kind, parts};
use crate::client::{Call, Client};
use crate::support::{Scratch, repository};

#[test]
fn the_plugin_has_the_version_of_its_binaries() {
    let manifest = std::fs::read(repository().join(".claude-plugin/plugin.json")).unwrap();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
#[ignore = "needs the Claude Code client in ABATIS_TEST_CLAUDE"]
fn the_client_validates_both_manifests_strictly() {
    let scratch = Scratch::new();
    let client = Client::new(&scratch);
    for manifest in ["plugin.json", "marketplace.json"] {
        let path = client.plugin().join(".claude-plugin").join(manifest);
        client.manage_plugins(&["validate", "--strict", path.to_str().unwrap()]);
    }
}

#[test]
#[ignore = "needs the Claude Code client in ABATIS_TEST_CLAUDE"]
fn installed_from_its_marketplace_every_part_loads() {
    let scratch = Scratch::new();
    scratch.write(".env", "TOKEN=1\n");
    let calls = [Call::bash("cat .env"), Call::bash("abatis doctor")];
    let run = Client::new(&scratch).installed().run("go", calls);
    let start = run.start();
    for part in parts() {
        let list = &start[if part.kind == Kind::Agent { "agents" } else { "slash_commands" }];
        assert!(
            list.as_array().unwrap().contains(&json!(part.full_name())),
            "{}: {list}",
            part.name
        );

        let header = part.page.front_matter();
        let is_offered = run.model_saw(header["description"].as_str().unwrap());
        assert_eq!(is_offered, header["disable-model-invocation"] != true, "{}", part.name);
    }
    assert_eq!(start["mcp_servers"][0]["status"], "connected");
    assert!(run.results[0].denied && !run.results[1].is_error, "{run:?}");
}

#[test]
#[ignore = "needs the Claude Code client in ABATIS_TEST_CLAUDE"]
fn a_skill_gets_its_argument_and_the_plugin_s_folder() {
    let scratch = Scratch::new();
    let client = Client::new(&scratch);
    let run = client.run("/agent-eval-harness services/desk", []);
    let example = client.plugin().join("examples/ci/verify.yml");
    assert!(run.model_saw("services/desk") && run.model_saw(example.to_str().unwrap()), "{run:?}");
}
