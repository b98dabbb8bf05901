//! The rows of `programs/*.txt`, as `build.rs` compiled them.

use crate::text::listed;

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

/// Programs whose names begin with one of these share its row.
const FAMILIES: [&str; 3] = ["mkfs.", "git-credential-", "docker-credential-"];

/// The first word of a line in a row. The order of the three groups matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub(super) enum Verb {
    // The rest of the line lists options that take a value, and the verb says what the value is.
    Values,
    /// Text that is only stored or shown, never contacted or obeyed.
    Prose,
    /// A file that is treated like an operand.
    Inputs,
    /// The file that takes the place of standard output.
    Outputs,
    /// The folder to work in.
    Folder,
    /// A query that narrows the output.
    Selects,
    /// A shell command.
    Scripts,
    /// The program's own code, pattern or filter.
    Code,
    /// Another program, as in `python -m pip`.
    Module,
    Urls,
    /// Data to send, in which `@path` stands for a file.
    Body,
    /// A file to send.
    Attaches,
    Headers,
    Logins,

    // The rest of the line is a pattern, and every line that matches applies.
    /// The safe way to do what the row's `reveals` lines stop. This one is text, not a pattern.
    Advice,
    Unverified,
    /// The request's headers are echoed.
    Verbose,
    /// The download goes to a file named after its address.
    Saves,
    /// Whatever the destination has and the source lacks is deleted.
    Mirrors,

    // The rest of the line is a pattern, and the first line that matches says what happens.
    /// Nothing: the arguments are only text.
    Quiet,
    /// Files are consumed without being shown. Addresses among the arguments are contacted.
    Uses,
    /// Like `uses`, unless the words of the operands say what the task prints or destroys.
    Tasks,
    /// The content of the operands, or standard input, reaches the output.
    Shows,
    /// The operands are read, and only facts about them reach the output.
    Counts,
    /// A checksum or a signature is checked.
    Verifies,
    Reveals,
    /// Settings are listed, of which some may be secret.
    Lists,
    Environment,
    LosesWork,
    LosesHistory,
    LosesData,
    LosesDisk,
    LosesInfrastructure,
    Installs,
    /// The operands are addresses.
    Fetches,
    /// The operands are files, sent to the program's own service.
    Uploads,
    /// The operands are recipients of standard input.
    Mails,
    /// The operand is a host that receives standard input.
    Connects,
    /// The operands are host names, which a name server gets to see.
    Resolves,
    Pulls,
    Pushes,
    Stages,
    /// Like `shows`, for operands of the form `revision:path`.
    Revisions,
    /// The last operand receives the others. Either side may be remote.
    Copies,
    Moves,
    Deletes,
    Edits,
    /// An editor: the operands are shown, and may be changed.
    Opens,
    Truncates,
    /// What follows is a command.
    Wraps,
    /// What follows is a command in a container that shares no files and is thrown away.
    Isolates,
    /// What follows is joined and given to a shell.
    Evaluates,
    Interprets,
    /// The operands are code.
    Inline,
    /// The arguments and standard input are database statements.
    Queries,
    /// Prints the operands as paths.
    Names,
    /// Prints the working folder, or one above it.
    Workdir,
    // Each of these has a grammar of its own, and a handler named after it.
    Awk,
    Base64,
    Cut,
    Dd,
    Dirname,
    Env,
    Envsubst,
    Fd,
    Find,
    Grep,
    Head,
    Httpie,
    Jq,
    Mktemp,
    Sed,
    Sftp,
    Sh,
    Ssh,
    Tar,
    Tee,
    Xargs,
    Zip,
}

impl Verb {
    fn lists_options(self) -> bool {
        self < Self::Advice
    }

    fn is_action(self) -> bool {
        self >= Self::Quiet
    }
}

/// Where a piece of `TEXT` starts and ends.
struct Text(u32, u32);

impl Text {
    fn get(&self) -> &'static str {
        &TEXT[self.0 as usize..self.1 as usize]
    }
}

pub(super) struct Rule {
    pub verb: Verb,
    pattern: Text,
}

impl Rule {
    pub fn pattern(&self) -> &'static str {
        self.pattern.get()
    }
}

/// `ROWS` is sorted by name, and gives each program its stretch of `RULES`.
fn rules_of(program: &str) -> Option<&'static [Rule]> {
    let (_, first, end) = ROWS.get(ROWS.binary_search_by_key(&program, |row| row.0.get()).ok()?)?;
    Some(&RULES[usize::from(*first)..usize::from(*end)])
}

/// What is known about one program.
#[derive(Clone, Copy, Default)]
pub(super) struct Row(&'static [Rule]);

impl Row {
    /// Finds `python3.12`, `mkfs.ext4` and `curl.exe` under their plain names too.
    pub fn find(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let family = FAMILIES.iter().find(|prefix| name.starts_with(*prefix));
        let stem = family
            .map_or(name.trim_end_matches(".exe"), |prefix| prefix.trim_end_matches(['.', '-']));
        let plain = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '.');
        [stem, plain].into_iter().find_map(rules_of).map(Self)
    }

    /// The rules for whatever a program's own row leaves open.
    pub fn general() -> Self {
        Self(rules_of("*").unwrap_or_default())
    }

    pub fn patterns(self, verb: Verb) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter(move |rule| rule.verb == verb).map(Rule::pattern)
    }

    pub fn actions(self) -> impl Iterator<Item = &'static Rule> {
        self.0.iter().filter(|rule| rule.verb.is_action())
    }

    /// What the value of `option` is, if it takes one.
    pub fn role(self, option: &str) -> Option<Verb> {
        let lists = |rule: &&Rule| rule.verb.lists_options() && listed(rule.pattern(), option);
        self.0.iter().find(lists).map(|rule| rule.verb)
    }

    /// A measure of the work of matching one word against the row.
    pub fn size(self) -> usize {
        self.0.iter().map(|rule| rule.pattern().len()).sum()
    }
}
