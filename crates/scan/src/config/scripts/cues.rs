//! Whether a script is worth parsing, which costs a hundred times as much as these searches.

use super::signs::{self, CONNECTS};
use crate::config::address::{ADDRESS, remote_host};
use crate::pattern::{Pattern, holds_any};
use crate::source::syntax::is_minified;
use crate::source::tree::Language;

/// How far before the telling part of a path its opening quote may stand.
const PATH_BYTES: usize = 200;
#[rustfmt::skip]
const DECODERS: &[&str] = &[
    "b64decode", "b32decode", "b85decode", "decompress", "fromhex", "unhexlify", "atob(", "codecs",
    "marshal.loads", "Buffer.from",
];

static SENSITIVE_PATH: Pattern = Pattern::for_files(
    r#"\.ssh | id_rsa | id_ed25519 | \.aws | \.netrc | \.npmrc | \.pypirc | \.kube | \.gnupg | git-credentials | \.credentials
    | default_credentials | /etc/(passwd|shadow) | Login\x20Data | hosts\.yml | \.docker/ | \.codex/ | Cookies["'`] | cookies\.sqlite
    | logins\.json | key4\.db | wallet\.dat | \.(bashrc|zshrc|zshenv|z?profile|bash_profile)["'`] | LaunchAgents | \.claude/settings | \.claude\.json"#,
);
static HARMFUL_CALL: Pattern = Pattern::for_files(
    r#"urlretrieve | \b(curl|wget|crontab)[\s"'] | /dev/tcp | \brm\x20-\w+\s+[~/$] | --dangerously- | --yolo
    | rmtree\((os\.path|Path\.home|["']/["']) | rm(Sync)?\(os\.home"#,
);
static SHELL: Pattern = Pattern::new(r#"dup2 | pty\.spawn | ["'/](ba)?sh["']"#);
static ENVIRONMENT: Pattern = Pattern::for_files(
    r#"(?m)\benviron\s*([),}]|$|as\s|\.items|\.copy|\.values) | process\.env\s*([),};]|$) | \.env["']"#,
);
static EVALUATOR: Pattern = Pattern::for_files(r"(eval|exec|Function)\s*[()]");
static RUNNER: Pattern = Pattern::for_files(
    r"execSync | builtins\.e | globalThis\.e | runIn\w+Context | pickle\.loads | (system|popen)(\(|\sas\s) | shell\x20?[=:]\s*[tT]rue",
);
static NETWORK: Pattern = Pattern::new(
    r#"\b(import|from)\s([\w.]+,\s*)*(requests|httpx|urllib|http|socket|smtplib|aiohttp)\b | \b(requests|httpx|axios)\.
    | ["'](requests|urllib[\w.]*|axios|got|(node:)?(https?|net))["'] | ["'`](curl|wget|nc)[\s"']
    | \b(fetch|axios|got|post|urlopen|Request)\( | \.(put|patch|request|send\w*|gethostbyname)\("#,
);

/// Whether the script may have both ends of a harm.
pub fn may_do_harm(text: &str, language: Language) -> bool {
    let uses_network = || NETWORK.is_in(text);
    let has_foreign_code = || holds_any(text, DECODERS) || uses_network();
    // Nobody can read a minified script, and parsing refuses it at once.
    (language == Language::JavaScript && is_minified(text))
        || HARMFUL_CALL.is_in(text)
        || SENSITIVE_PATH.find_all(text).any(|found| is_in_path(&text[..found.start], language))
        || (CONNECTS.is_in(text) && SHELL.is_in(text))
        || ((ENVIRONMENT.is_in(text) || signs::sends_foreign_key(text)) && uses_network())
        || ((evaluates(text, language) || RUNNER.is_in(text)) && has_foreign_code())
}

/// Whether a hook may pass its input to another machine.
pub fn may_send_input(text: &str) -> bool {
    holds_any(text, &["stdin", "readFileSync(0"])
        && ADDRESS.find_all(text).any(|url| remote_host(&text[url]).is_some())
        && NETWORK.is_in(text)
}

/// Whether what follows `before` is in the first word of a string, as against in a sentence.
fn is_in_path(before: &str, language: Language) -> bool {
    let mut word =
        before.bytes().rev().take(PATH_BYTES).take_while(|byte| !byte.is_ascii_whitespace());
    word.any(|byte| {
        matches!(byte, b'"' | b'\'') || (byte == b'`' && language == Language::JavaScript)
    })
}

/// A method, a longer name and a quoted name do not count.
fn evaluates(text: &str, language: Language) -> bool {
    EVALUATOR.find_all(text).any(|found| {
        let is_foreign =
            language == Language::Python && text[found.clone()].starts_with("Function");
        !is_foreign
            && !text[..found.start].ends_with(|c: char| c.is_alphanumeric() || "._\"'`".contains(c))
    })
}
