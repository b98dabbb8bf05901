//! Command lines that mean what they seem to.

const KEYWORDS: &[&str] =
    &["!", "[[", "case", "coproc", "for", "if", "select", "time", "until", "while"];

/// Effects name a program without its folder or its environment, so `./ls` and `PATH=. ls` would
/// pass for `ls`. In a plain line nothing is expanded, and each command starts with a bare name.
pub fn is_plain(command: &str) -> bool {
    let Some(syntax) = without_quoted_text(command) else { return false };
    let syntax = syntax.replace(">&", ">");
    let mut names = syntax.split([';', '&', '|', '\n']).filter_map(|c| c.split_whitespace().next());
    let is_bare =
        |name: &str| !name.contains(['/', '=', '<', '>', '\'']) && !KEYWORDS.contains(&name);
    !syntax.contains(['$', '`', '{', '(', '#'])
        && !syntax.contains("<<")
        && !syntax.split_whitespace().any(may_expand_to_a_flag)
        && names.all(is_bare)
}

/// `*` does, in a folder with a file named `--output=x`. `./*` and `--include=*.py` do not.
fn may_expand_to_a_flag(word: &str) -> bool {
    let start = word.split_inclusive(['*', '?', '[']).next().unwrap_or_default();
    start.ends_with(['*', '?', '['])
        && !start.contains(['/', '='])
        && !start.starts_with(|c: char| c.is_alphanumeric() || c == '.')
}

/// `command` with `'` for each quoted or escaped stretch. None if one of them expands something.
fn without_quoted_text(command: &str) -> Option<String> {
    let (mut syntax, mut chars) = (String::new(), command.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '\'' => drop(chars.find(|&c| c == '\'')),
            '"' => loop {
                match chars.next()? {
                    '"' => break,
                    '\\' => drop(chars.next()),
                    '`' => return None,
                    '$' if !matches!(chars.peek()?, '"' | '|' | ')' | '\\') => return None,
                    _ => {}
                }
            },
            _ => {}
        }
        syntax.push(if matches!(c, '\\' | '"') { '\'' } else { c });
    }
    Some(syntax)
}
