//! The effects that callers build on. The commands are data, and are never run.

use abatis_shell::{Destination, Effect, Place, Request, Source, Unanalysed, WriteMode, analyse};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PLACE: Place<'_> = Place { cwd: "/srv/app", home: "/home/dev" };

fn effects(command: &str) -> Vec<Effect> {
    let analysis = analyse(command, PLACE);
    assert_eq!(analysis.incomplete, None, "{command}");
    analysis.effects
}

fn request(command: &str) -> Request {
    let request = |effect| if let Effect::Request(request) = effect { Some(request) } else { None };
    effects(command).into_iter().find_map(request).expect("a request")
}

fn deleted(command: &str) -> Vec<String> {
    let path = |effect| if let Effect::Delete { path } = effect { Some(path) } else { None };
    effects(command).into_iter().filter_map(path).collect()
}

#[test]
fn a_request_tells_its_data_from_its_login() {
    let sent =
        request(r#"cat notes.txt | curl -H "Authorization: $TOKEN" -d @- "https://$HOST/in""#);
    assert_eq!(sent.destination, Destination::Url("https://$HOST/in".into()));
    assert!(sent.upload && sent.data.contains(&Source::File("/srv/app/notes.txt".into())));
    let token = Source::Variable("TOKEN".into());
    assert!(sent.credentials.contains(&token) && !sent.data.contains(&token));
}

#[test]
fn a_push_names_its_remote_or_address() {
    assert_eq!(request("git push").destination, Destination::Remote("origin".into()));
    assert_eq!(request("git push -u fork main").destination, Destination::Remote("fork".into()));
    assert_eq!(request("git push git@example.com:a/b").destination.host().unwrap(), "example.com");
}

#[test]
fn an_install_names_its_packages() {
    let install = Effect::Install { manager: "pip".into(), packages: vec!["flask".into()] };
    assert!(effects("sudo python3.12 -m pip install -U flask").contains(&install));
}

#[test]
fn output_that_is_redirected_is_written_and_not_printed() {
    let data = vec![Source::Variable("A".into())];
    let write =
        Effect::Write { path: "/srv/log".into(), data: data.clone(), mode: WriteMode::Append };
    assert_eq!(effects("{ echo $A >&2; } >> ../log 2>&1").last(), Some(&write));
    assert_eq!(effects("{ echo $A >&2; } 2>&1 >> ../log").last(), Some(&Effect::Print { data }));
}

#[test]
fn every_construct_is_searched_for_commands() {
    for command in [
        "x=$(case $1 in a) rm /a;; esac)",
        "cat <<E\n`rm /a`\nE",
        "( (rm /a) )",
        "((rm /a) )",
        "echo $(( $(rm /a) + 1 ))",
        "echo \"${x:-$(rm /a)}\"",
        "[[ -n $(rm /a) && a =~ (b|c) ]]",
        "list=(b $(rm /a))",
        "tee >(rm /a) < /dev/null",
        "function f { rm \"$1\"; }; f /a",
        "for ((i = 0; i < 2; i++)); do rm /a; done",
        "trap 'rm /a' EXIT",
        "true &&\r\n\\rm $'\\x2fa'\r\n",
        "python3 - <<'E' 2>&1 | tail\nimport os\nos.system('rm /a')\nE",
        "f=/a.txt; r''m ${f%.*} 99999999999999999999>/dev/null",
        "x=$(cat <<E\nit's\nE); rm /a",
    ] {
        assert_eq!(deleted(command), ["/a"], "{command}");
    }
}

#[test]
fn a_subshell_keeps_its_folder_to_itself() {
    assert_eq!(
        deleted("(cd /; rm a); rm b; cd ..; rm {c,d}"),
        ["/a", "/srv/app/b", "/srv/c", "/srv/d"]
    );
}

#[test]
fn commands_before_a_fault_still_count() {
    let analysis = analyse("rm /a\necho 'open", PLACE);
    assert!(analysis.effects.contains(&Effect::Delete { path: "/a".into() }));
    assert_eq!(analysis.incomplete, Some(Unanalysed::Syntax("a quote is never closed")));
}

#[test]
fn depth_and_size_are_refused_and_never_overflow() {
    let cause = |command: String| analyse(&command, PLACE).incomplete;
    for opener in
        ["$(", "( ", "${a[", "\"${a:-", "{ ", "if ", "<(", "a=(", "f() ", "sudo ", "eval "]
    {
        assert!(cause(format!("{} ls", opener.repeat(10_000))).is_some(), "{opener}");
    }
    assert_eq!(cause(format!("ruby -e '{}'", "p x p ".repeat(10_000))), None);
    assert_eq!(
        cause(format!("ruby -e '{}'", "p 1, ".repeat(10_000) + &"(".repeat(99))),
        Some(Unanalysed::TooDeep)
    );
    assert_eq!(cause(format!("a=xx; {}", "a=$a$a;".repeat(60))), Some(Unanalysed::TooLarge));
    assert_eq!(cause(format!("echo {}", "{a,b}".repeat(40))), Some(Unanalysed::TooLarge));
    assert_eq!(cause(format!("find {} ~ -delete", "a ".repeat(300))), Some(Unanalysed::TooLarge));
    assert_eq!(cause(format!("cat > a <<'E'\n{}E", "$( ' `\n".repeat(600_000))), None);
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", " ", "\n", ";", "|", "&&", "'", "\"", "`", "\\", "$(", ")", "(", "${", "}", "{", ",",
    "[", "]", "$a", "a=", "=", "<<E\n", "\nE\n", "<", ">", "2>&1", "-", "--", "-c", "-e", "-d", "@",
    "é", "\u{100000}", "~", "*", "/", "..", ":", "%", "#", "http://", "cat ", "echo ", "sh ", "eval ",
    "curl ", "find ", "xargs ", "printf ", "python3 -c ", "perl -e ", "awk ", "sed ", "tar ", "env ",
    "for a in ", "do ", "done", "print", "read ", "jq ", "cp ", "ssh ", "git ",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 4_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_input_panics_or_lets_a_placeholder_out(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24)) {
        let analysis = format!("{:?}", analyse(&pieces.concat(), PLACE));
        prop_assert!(!analysis.contains("\\u{100"), "{analysis}");
    }

    #[test]
    fn text_in_a_quoted_heredoc_has_no_effect(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24)) {
        let command = format!("x=\"$(cat <<'END'\n{}\nEND\n)\"; rm /a", pieces.concat());
        prop_assert_eq!(deleted(&command), ["/a"]);
    }
}
