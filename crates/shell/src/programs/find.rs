//! `find` and `xargs`: the files found are followed as globs.

use super::call::Call;
use crate::Unanalysed;
use crate::shell::Shell;
use crate::shell::holes::{has_holes, only_holes};
use crate::text::listed;

/// The glob for all that a folder holds, and for a part of it that no name describes.
pub(super) const EVERYTHING: &str = "/**/*";
pub(super) const SOMETHING: &str = "/**/?*";
const NAME_TESTS: &str = "-name -iname -path -ipath -wholename";
const OTHER_TESTS: &str = "-?time -?min -*newer* -size -user -group -perm -*regex -*lname -inum
    -links -nouser -nogroup -xtype -samefile";
/// Of folders times names.
const MAX_FOUND: usize = 256;

impl Shell {
    pub(super) fn find(&mut self, call: &Call<'_>) -> String {
        let words =
            &call.words[call.words.iter().take_while(|word| listed("-H -L -P -E", word)).count()..];
        let (roots, tests) =
            words.split_at(words.iter().take_while(|word| !listed("-* ( !", word)).count());
        if lacks_terminator(tests) {
            return String::new();
        }
        // With links followed, only the broken ones are still links.
        let only_broken = call.words.first().is_some_and(|w| w == "-L") && has_type(tests, "l");
        let found = if only_broken { Vec::new() } else { found(roots, tests) };
        self.spend(found.iter().map(String::len).sum());
        if found.len() > MAX_FOUND {
            self.give_up(Unanalysed::TooLarge);
        }
        // `-delete` removes a folder only if that is empty.
        let only_folders = has_type(tests, "d");
        let (mut output, mut prints) = (String::new(), true);
        let mut rest = tests.iter();
        while let Some(word) = rest.next().filter(|_| self.spend(found.len())) {
            // `-ok` asks first, and with no terminal the answer is no.
            if listed("-exec -execdir", word) {
                let command: Vec<_> =
                    rest.by_ref().take_while(|word| !listed("; +", word)).cloned().collect();
                output += &self.run_for_each(&command, "{}", &found);
            } else if word == "-delete" {
                found.iter().filter(|_| !only_folders).for_each(|path| self.delete(path));
            } else {
                continue;
            }
            prints = false;
        }
        if prints { found.join("\n") + "\n" } else { output }
    }

    /// `fd [PATTERN] [FOLDER…] [-x COMMAND…]`, which is run as the `find` that it stands for.
    pub(super) fn fd(&mut self, call: &Call<'_>) -> String {
        let runs = call.words.iter().position(|word| listed("-x -X --exec --exec-batch", word));
        let (own, command) = call.words.split_at(runs.unwrap_or(call.words.len()));
        let call = Call::new(call.program, call.row, own);
        let mut operands = call.operands().into_iter();
        let name = match operands.next().filter(|pattern| *pattern != ".") {
            Some(pattern) => glob_for(pattern),
            None => format!("*.{}", call.values_of("-e --extension").pop().unwrap_or("*")),
        };
        let mut words = vec!["find"];
        words.extend(operands.chain(["-name", &name]));
        if let [_, command @ ..] = command {
            words.push("-exec");
            words.extend(command.iter().map(String::as_str));
            if !command.iter().any(|word| word.contains("{}")) {
                words.push("{}");
            }
            words.push(";");
        }
        let words: Vec<_> = words.into_iter().map(str::to_owned).collect();
        self.run_arguments(&words)
    }

    fn run_for_each(
        &mut self,
        command: &[String],
        marker: &str,
        items: &[impl AsRef<str>],
    ) -> String {
        let mut output = String::new();
        for item in items.iter().map(AsRef::as_ref) {
            let size = |word: &String| word.len() + 16 + word.matches(marker).count() * item.len();
            if !self.spend(command.iter().map(size).sum()) {
                break;
            }
            let words: Vec<_> = command.iter().map(|word| word.replace(marker, item)).collect();
            output += &self.subshell(|shell| shell.run_arguments(&words));
        }
        output
    }

    pub(super) fn xargs(&mut self, call: &mut Call<'_>) -> String {
        let mut command = call.split_command().to_vec();
        // `-p` asks first, and with no terminal the answer is no.
        if call.has("-p") && call.program == "xargs" {
            return String::new();
        }
        let mut input = self.read_all(&call.values_of("-a --arg-file"));
        // `parallel COMMAND ::: ITEM…`
        if let Some(at) = command.iter().position(|word| word == ":::") {
            input = command.split_off(at)[1..].join("\n");
        }
        match command.as_slice() {
            [] => command.push("echo".to_owned()),
            [script] if script.contains(' ') => {
                drop(command.splice(..0, ["sh", "-c"].map(str::to_owned)))
            }
            _ => {}
        }
        let items: Vec<_> = input.split_whitespace().collect();
        let marker =
            call.values_of("-I -J").pop().filter(|marker| !marker.is_empty()).unwrap_or("{}");
        if command.iter().any(|word| word.contains(marker)) {
            return self.run_for_each(&command, marker, &items);
        }
        if self.spend(items.len() * 32) {
            command.extend(items.into_iter().map(str::to_owned));
        }
        self.subshell(|shell| shell.run_arguments(&command))
    }
}

/// A glob for the names in which a simple regular expression is found.
pub(super) fn glob_for(pattern: &str) -> String {
    let open = |anchored: bool| if anchored { "" } else { "*" };
    let literal = pattern.replace(['^', '$', '\\'], "");
    [open(pattern.starts_with('^')), &literal, open(pattern.ends_with('$'))].concat()
}

/// Whether an `-exec` is never ended, in which case `find` refuses to start.
fn lacks_terminator(tests: &[String]) -> bool {
    let may_end = |word: &String| listed("; +", word) || has_holes(word);
    let first = tests.iter().position(|word| listed("-exec -execdir", word));
    // After a test such as `-name`, the word is only that test's value.
    let is_action = |at: usize| at == 0 || !tests[at - 1].starts_with('-');
    first.is_some_and(|at| is_action(at) && !tests[at..].iter().any(may_end))
        && !tests.iter().any(|word| word == "-delete")
}

/// Whether `tests` select nothing but this type of file.
fn has_type(tests: &[String], kind: &str) -> bool {
    let at = tests.windows(2).position(|pair| pair[0] == "-type" && pair[1] == kind);
    let action = tests.iter().position(|word| listed("-delete -exec*", word));
    at.is_some_and(|at| {
        action.is_none_or(|action| at < action)
            && !tests.iter().any(|word| listed("-o -or ,", word))
            && !tests[..at].iter().any(|word| listed("! -not", word))
    })
}

/// Globs for what `tests` select under `roots`.
fn found(roots: &[String], tests: &[String]) -> Vec<String> {
    let word = |at: usize| tests.get(at).map_or("", String::as_str);
    let (mut names, mut narrowed) = (Vec::new(), false);
    for (at, test) in tests.iter().enumerate() {
        let negated = at > 0 && listed("! -not", word(at - 1));
        match test.as_str() {
            // Nothing is lost with an empty file or a broken link.
            "-xtype" if !negated && word(at + 1) == "l" => return Vec::new(),
            "-empty" if !negated => return Vec::new(),
            "-size" if !negated && listed("0 0c", word(at + 1)) => return Vec::new(),
            "-prune" if word(at + 1) == "-o" => (names, narrowed) = (Vec::new(), true),
            "-type" => narrowed |= word(at + 1) == "l",
            // The files of one folder are not the tree below it.
            "-maxdepth" => narrowed |= word(at + 1) == "1" && has_type(tests, "f"),
            "-name" | "-iname" if word(at + 1) == "*" && !tests.iter().any(|word| word == "-o") => {
            }
            "-name" | "-iname" if negated => narrowed |= word(at + 1).contains('*'),
            test if listed(NAME_TESTS, test) && !negated => {
                names.push(format!("/**/{}", word(at + 1).trim_start_matches("./")));
            }
            test => narrowed |= listed(OTHER_TESTS, test),
        }
    }
    // A bare variable is as unknown here as it is to `rm`, and an empty one is not the root.
    narrowed |= matches!(roots, [root] if only_holes(root) == *root);
    if names.is_empty() {
        names.push(if narrowed { SOMETHING } else { EVERYTHING }.to_owned());
    }
    let here = [".".to_owned()];
    let roots = if roots.is_empty() { &here } else { roots };
    let globs = roots.iter().flat_map(|root| names.iter().map(move |name| format!("{root}{name}")));
    globs.take(MAX_FOUND + 1).collect()
}
