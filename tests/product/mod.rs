//! What makes the commands one product: first steps, help, colour, the schema and the docs.

mod docs;
mod leaderboard;
mod plugin;
mod schema;
mod stress;

use crate::support::{Scratch, error};

fn said(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

#[test]
fn bare_abatis_says_what_to_run_and_init_writes_it_down_once() {
    assert!(said(&mut Scratch::new().abatis()).starts_with("No prompt"));
    let scratch = Scratch::with("examples/support-agent");
    std::fs::remove_file(scratch.project().join("abatis.yaml")).unwrap();
    let overview = said(&mut scratch.abatis());
    assert!(
        ["prompt.txt:1", "abatis agent check  ", "abatis init"]
            .iter()
            .all(|part| overview.contains(part)),
        "{overview}"
    );
    scratch.run("init").assert().success();
    assert!(scratch.read("abatis.yaml").contains("\n  command: [\"python3\",\"agent.py\"]"));
    assert!(error(&mut scratch.run("init")).contains("already exists"));
    scratch.abatis().assert().success();
}

#[test]
fn every_commented_setting_of_init_is_valid() {
    let scratch = Scratch::new();
    scratch.run("init").assert().success();
    scratch.replace("abatis.yaml", "\n  # ", "\n  ");
    scratch.abatis().assert().success();
}

#[test]
fn every_command_s_help_has_an_example() {
    let (scratch, mut unvisited, mut lacking) = (Scratch::new(), vec![String::new()], Vec::new());
    while let Some(path) = unvisited.pop() {
        let help = said(&mut scratch.run(&format!("{path} --help")));
        match help.split_once("\nCommands:\n") {
            Some((_, list)) => {
                let names = list
                    .lines()
                    .take_while(|line| !line.is_empty())
                    .filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
                unvisited.extend(
                    names
                        .filter(|name| !["", "help"].contains(name))
                        .map(|name| format!("{path} {name}")),
                );
            }
            None => lacking.extend((!help.contains("\nExample")).then_some(path)),
        }
    }
    assert_eq!(lacking, [""; 0]);
}

#[test]
fn colour_follows_the_environment_and_never_reaches_json() {
    let scratch = Scratch::new();
    scratch
        .write(".claude/settings.json", r#"{"permissions": {"defaultMode": "bypassPermissions"}}"#);
    let is_coloured = |line: &str, variables: &[&str]| {
        said(scratch.run(line).envs(variables.iter().map(|name| (name, "1")))).contains('\x1b')
    };
    assert!(is_coloured("audit", &["CLICOLOR_FORCE"]));
    assert!(!is_coloured("audit", &[]) && !is_coloured("audit", &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured("audit --format json", &["CLICOLOR_FORCE"]));
}

#[test]
fn the_completion_script_is_valid_bash() {
    let scratch = Scratch::new();
    scratch.write("abatis.bash", said(&mut scratch.run("completions bash")));
    let script = "source abatis.bash; COMP_WORDS=(abatis agent ch); COMP_CWORD=2; _abatis abatis ch agent; echo ${COMPREPLY[@]}";
    assert_eq!(scratch.command("bash").args(["-c", script]).output().unwrap().stdout, b"check\n");
}
