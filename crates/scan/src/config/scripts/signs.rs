//! The calls and strings that matter in a Python or JavaScript script.

use crate::config::address::{ADDRESS, is_foreign_to, remote_host};
use crate::pattern::Pattern;

const MAX_ADDRESSES: usize = 20;

pub static KEY_PATH: Pattern = Pattern::new(
    r"^\S*(\.ssh/?$|\.ssh/(id_\w+|\w*\*|\w+\.pem)$|\bid_(rsa|ed25519|ecdsa)$|\.aws(/credentials)?$|\.(netrc|npmrc|pypirc|gnupg)\b
    |\.kube/config|\.git-credentials|\.credentials\.json|/etc/(passwd|shadow)|Login\sData
    |gh/hosts\.yml|\.docker/config|\.codex/auth|default_credentials\.json|/Cookies$|cookies\.sqlite|logins\.json|key4\.db|wallet\.dat)",
);
pub static SENDS: Pattern = Pattern::new(
    r"^(fetch|axios|got|post|urlopen|Request|(requests|httpx|axios|https?|session|client|conn\w*|urllib\.request|request)\.(get|post|put|patch|request|urlopen|Request))$
    | ^\w+\.(post|put)$ | \.(sendall|sendto|sendmail|send_message|gethostbyname)$ | ^(s|sock\w*|ws|req|request|https?\.request|socket\.socket)\.(send|write|end)$
    | \.(Session|(Async)?Client|HTTPS?Connection)\.(get|post|put|request)$",
);
pub static DOWNLOADS: Pattern =
    Pattern::new(r"^(fetch|axios(\.get)?|(\w+\.)*urlopen|(requests|httpx|https?)\.(get|post))$");
pub static DECODES: Pattern = Pattern::new(
    r"(^|\.)(b(64|32|85)decode|decompress|fromhex|unhexlify|atob)$|^(codecs\.decode|marshal\.loads|Buffer\.from)$",
);
pub static EVALUATES: Pattern = Pattern::new(
    r"^((globalThis|builtins)\.)?(eval|Function)$ | ^(vm\.runIn\w+Context|pickle\.loads)$",
);
pub static PYTHON_EXEC: Pattern = Pattern::new(r"^(builtins\.)?exec$");
pub static SHELLS_OUT: Pattern = Pattern::new(
    r"^(os\.(system|popen)|subprocess\.\w+)$ | (^|\.)(execSync|spawnSync|spawn|execFileSync)$ | ^((cp|child_process)\.)?exec$",
);

/// Those of them that take a whole command line.
pub static TAKES_LINE: Pattern = Pattern::new(r"(^|\.)(system|popen|getoutput|exec|execSync)$");

pub static CONNECTS: Pattern =
    Pattern::needing(&[".connect(", "onnection("], r"\.connect\(\s*[(\d]|create_?[cC]onnection\(");
pub static OPENS_SOCKET: Pattern = Pattern::new(r"(^|\.)(socket|create_connection)$");
/// Calls whose result holds all of a table that they are given.
pub static CARRIES: Pattern = Pattern::new(
    r"(?i)(^|\.)(str|string|repr|dict|list|tuple|sorted|bytes|open|path|copy|deepcopy|entries|fromentries|values|assign|from
    |join|resolve|format|btoa|request|urlsearchparams|blob|loads?|parse|dotenv_values|expanduser)$
    | dump|stringify|serial|encod|encrypt|compress|gzip|quote|hexlify|read",
);
pub static WRAPS_ENVIRONMENT: Pattern = Pattern::new(r"\((os\.environ|process\.env)[),]");
/// Arguments that start with this machine's address, or that set up a server's route.
pub static STAYS_HERE: Pattern = Pattern::new(
    r#"^\(\s*f?["'`](http://(127\.0\.0\.1|localhost)(:(\d+|\$?\{[\w.]+\}))?[/"'`] | /[\w/:-]*["'`],(?s:.*)=>)"#,
);
/// A call that starts a shell with no command.
pub static GIVES_SHELL: Pattern = Pattern::new(
    r#"^(pty\.spawn\( | [\w.]*(spawn|call|run|Popen)\(\[?["'](/bin/)?(ba)?sh["'](,\s*\[?["']-i["']|,\s*\[\]|\]?\)))"#,
);
pub static WRITES: Pattern = Pattern::new(
    r#"^(open\(.*,\s*["'][aw] | [\w.]*(append|write)File(Sync)?\( | .*\.(write_text\(|open\(["'][aw]))"#,
);
pub static READS: Pattern =
    Pattern::new(r"^open$ | (^|\.)(readFile(Sync)?|read_\w+|read|copy\w*)$");

pub static DELETES_HOME: Pattern = Pattern::new(
    r#"^[\w.]*(rmtree|rm|rmSync)\((os\.path\.expanduser\(["']~/?["']\)|Path\.home\(\)|os\.homedir\(\)|["']/["'])\s*[,)]"#,
);

static COMMON_KEY: Pattern = Pattern::for_files(r"\b(ANTHROPIC|OPENAI|AWS|GITHUB|GH|NPM)_[A-Z_]+");

/// Whether `code` names a well-known key and a host that the key is not for.
pub fn sends_foreign_key(code: &str) -> bool {
    let names: Vec<_> = COMMON_KEY.find_all(code).map(|name| &code[name]).collect();
    let mut hosts =
        ADDRESS.find_all(code).take(MAX_ADDRESSES).filter_map(|url| remote_host(&code[url]));
    !names.is_empty() && hosts.any(|host| names.iter().any(|name| is_foreign_to(name, &host)))
}
