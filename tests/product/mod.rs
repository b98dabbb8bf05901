//! What makes the commands one product: first steps, help, colour, the schema and the docs.

mod docs;
mod leaderboard;
mod price;
mod schema;
mod stress;

use std::time::Duration;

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
fn a_model_that_abatis_cannot_call_is_neither_written_down_nor_relied_on() {
    let scratch = Scratch::new();
    let code = "client.chat.completions.create(model='deepseek-chat', \
        messages=[{'role': 'system', 'content': 'You are the shop assistant of Acme.'}])";
    scratch.write("bot.py", code);
    scratch.run("init").assert().success();
    assert!(!scratch.read("abatis.yaml").contains("deepseek"));
    assert!(stdout(&mut scratch.abatis()).contains("prompt check --model PROVIDER/NAME"));
    scratch.write("bot.py", code.replace("deepseek-chat", "gpt-4o"));
    assert!(stdout(&mut scratch.abatis()).contains("prompt check  "));
}

#[test]
fn bare_abatis_suggests_probing_an_mcp_server() {
    let scratch = Scratch::new();
    let code = "from fastmcp import FastMCP\nmcp = FastMCP('s')\n@mcp.tool()\ndef ping(): pass\n";
    scratch.write("server.py", code);
    assert!(stdout(&mut scratch.abatis()).contains("abatis mcp probe -- COMMAND"));
}

#[test]
fn bare_abatis_says_what_it_did_not_search() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink(Scratch::new().home(), scratch.project().join("src")).unwrap();
    assert!(stdout(&mut scratch.abatis()).contains("Not read: src (a link"));
    let empty = scratch.write("empty.txt", "");
    for number in 0..20_000 {
        std::fs::hard_link(&empty, scratch.project().join(format!("{number}.txt"))).unwrap();
    }
    assert!(stdout(&mut scratch.abatis()).contains("20001 files are too many"));
}

#[test]
fn a_pipe_in_place_of_a_project_s_file_is_refused_and_not_waited_on() {
    for (file, line) in
        [("abatis.yaml", ""), ("abatis.yaml", "gate check ls"), ("abatis.lock", "verify")]
    {
        let scratch = Scratch::new();
        assert!(scratch.command("mkfifo").arg(file).status().unwrap().success());
        let ended = scratch.run(line).timeout(Duration::from_secs(30)).assert().failure();
        assert!(ended.to_string().contains("not a regular file"), "{ended}");
    }
    let scratch = Scratch::new();
    assert!(scratch.command("mkfifo").arg("system.yaml").status().unwrap().success());
    scratch.run("threat-model").timeout(Duration::from_secs(30)).assert().code(2);
}

#[test]
fn a_dash_after_out_is_standard_output() {
    let scratch = Scratch::new();
    assert!(stdout(&mut scratch.run("pool list --out -")).contains("jailbreak"));
    assert!(!scratch.project().join("-").exists());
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
        assert!(command.is_empty() || help.contains("\nExample"), "abatis{command}");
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
