//! Programs, and uses of them, that are known only to read.

/// No argument makes these write or start another program.
#[rustfmt::skip]
const ALWAYS: &[&str] = &[
    ":", "basename", "cat", "cd", "cmp", "column", "comm", "cut", "diff", "dirname", "du",
    "echo", "egrep", "false", "fgrep", "fold", "grep", "head", "jq", "ls", "md5sum", "nl", "od",
    "paste", "pwd", "readlink", "realpath", "rev", "seq", "sha256sum", "shasum", "stat", "strings",
    "tac", "tail", "tr", "true", "type", "uname", "wc", "which",
];

/// These only read, unless they get one of the flags beside them.
#[rustfmt::skip]
const UNLESS: &[(&str, &[&str])] = &[
    ("abatis", &["--out", "--write-baseline", "--refresh", "--refresh-url", "--"]),
    ("file", &["-C", "--compile"]),
    ("find", &["-delete", "-exec", "-execdir", "-ok", "-okdir", "-fls", "-fprint", "-fprint0", "-fprintf"]),
    ("git", &["--output", "--ext-diff", "--open-files-in-pager", "-O"]),
    ("printf", &["-v"]),
    ("rg", &["--pre", "--hostname-bin"]),
    ("sort", &["-o", "--output", "--compress-program"]),
    ("test", &["-v"]),
    ("tree", &["-o", "-R"]),
];

#[rustfmt::skip]
const SUBCOMMANDS: &[(&str, &[&str])] = &[
    ("git", &[
        "blame", "cat-file", "check-ignore", "describe", "diff", "grep", "log", "ls-files", "ls-tree",
        "merge-base", "rev-list", "rev-parse", "shortlog", "show", "status",
    ]),
    ("abatis", &[
        "--help", "--version", "help", "audit", "tools", "session review", "prompt find", "incidents",
        "threat-model", "gate check", "gate validate", "gate replay", "pool list", "pool sample",
        "pool verify", "leak-lint", "judge", "decisions",
    ]),
];

pub fn only_reads(program: &str, arguments: &[String]) -> bool {
    if ALWAYS.contains(&program) {
        return true;
    }
    let row = |table: &'static [(&str, &'static [&str])]| {
        table.iter().find(|r| r.0 == program).map(|r| r.1)
    };
    match program {
        "sed" => prints_lines(arguments),
        // A second operand is the file that it writes.
        "uniq" => arguments.iter().filter(|a| *a == "-" || !a.starts_with('-')).count() <= 1,
        _ => {
            let writes = |flags: &[&str]| {
                arguments.iter().any(|a| flags.iter().any(|f| is_flag(a, f, program)))
            };
            row(UNLESS).is_some_and(|flags| !writes(flags))
                && row(SUBCOMMANDS).is_none_or(|known| starts_with_one(arguments, known))
        }
    }
}

/// Also in a cluster (`-ro`), with its value (`--output=x`) or cut short (`--outp`).
fn is_flag(argument: &str, flag: &str, program: &str) -> bool {
    let name = argument.split('=').next().unwrap_or_default();
    match (name.strip_prefix("--"), name.strip_prefix('-')) {
        _ if name == flag => true,
        (Some(long), _) => program != "abatis" && !long.is_empty() && flag.starts_with(name),
        (None, Some(cluster)) => flag.len() == 2 && flag != "--" && cluster.contains(&flag[1..]),
        (None, None) => false,
    }
}

fn starts_with_one(mut arguments: &[String], subcommands: &[&str]) -> bool {
    loop {
        arguments = match arguments {
            [flag, _, rest @ ..] if flag == "-C" => rest,
            [flag, rest @ ..] if flag == "--no-pager" => rest,
            _ => break,
        };
    }
    let starts = |known: &&str| {
        known.split(' ').enumerate().all(|(at, w)| arguments.get(at).is_some_and(|a| a == w))
    };
    subcommands.iter().any(starts)
}

/// `sed -n 10,20p FILE…`. Any other script might write or run something.
fn prints_lines(arguments: &[String]) -> bool {
    let [quiet, script, files @ ..] = arguments else { return false };
    quiet == "-n"
        && script.bytes().all(|b| b.is_ascii_digit() || b",;$p".contains(&b))
        && files.iter().all(|file| !file.starts_with('-'))
}
