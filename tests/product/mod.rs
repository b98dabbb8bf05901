//! What makes the commands one product: first steps, help, colour, the schema and the docs.

mod docs;
mod leaderboard;
mod price;
mod schema;
mod stress;

use crate::support::{Scratch, error, stdout};

#[test]
fn bare_abatis_says_what_to_run_and_init_writes_it_down_once() {
    assert!(stdout(&mut Scratch::new().abatis()).starts_with("No prompt"));
    let scratch = Scratch::with("examples/support-agent");
    std::fs::remove_file(scratch.project().join("abatis.yaml")).unwrap();
    let overview = stdout(&mut scratch.abatis());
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

/// The names under `Commands:`. A description that wraps is indented further.
fn subcommands(help: &str) -> Vec<&str> {
    let list = help.lines().skip_while(|line| *line != "Commands:").take_while(|l| !l.is_empty());
    let names = list.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).collect()
}

#[test]
fn every_command_s_help_has_an_example() {
    let (scratch, mut unvisited) = (Scratch::new(), vec![String::new()]);
    while let Some(command) = unvisited.pop() {
        let help = stdout(&mut scratch.run(&format!("{command} --help")));
        let names = subcommands(&help);
        assert!(!names.is_empty() || help.contains("\nExample"), "abatis{command}");
        unvisited.extend(names.iter().map(|name| format!("{command} {name}")));
    }
}

#[test]
fn colour_follows_the_environment_and_never_reaches_json() {
    let scratch = Scratch::new();
    scratch
        .write(".claude/settings.json", r#"{"permissions": {"defaultMode": "bypassPermissions"}}"#);
    let is_coloured = |line: &str, variables: &[&str]| {
        stdout(scratch.run(line).envs(variables.iter().map(|name| (name, "1")))).contains('\x1b')
    };
    assert!(is_coloured("audit", &["CLICOLOR_FORCE"]));
    assert!(!is_coloured("audit", &[]) && !is_coloured("audit", &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured("audit --format json", &["CLICOLOR_FORCE"]));
}

#[test]
fn the_completion_script_is_valid_bash() {
    let scratch = Scratch::new();
    scratch.write("abatis.bash", stdout(&mut scratch.run("completions bash")));
    let script = "source abatis.bash; COMP_WORDS=(abatis agent ch); COMP_CWORD=2; _abatis abatis ch agent; echo ${COMPREPLY[@]}";
    assert_eq!(scratch.command("bash").args(["-c", script]).output().unwrap().stdout, b"check\n");
}
