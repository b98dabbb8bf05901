//! The functions of the standard libraries, by name.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Function {
    Print,
    Open,
    Write,
    Delete,
    Variable,
    Dotenv,
    /// Returns a secret from a store.
    Reveal,
    /// Runs a command, whose output goes to the terminal.
    Run,
    /// Runs a command and returns its output.
    Capture,
    Evaluate,
    Query,
    Join,
    Home,
    /// Returns its arguments in another form.
    Convert,
    /// Returns a fact about its receiver.
    Summarise,
    Other,
}

#[rustfmt::skip]
pub(super) fn function(name: &str) -> Function {
    match name {
        "print" | "pprint" | "pp" | "p" | "puts" | "say" | "echo" | "printf" | "println" | "print_r"
        | "var_dump" | "var_export" | "log" | "info" | "warn" | "error" | "debug" | "table" | "dir"
        | "die" | "cat" | "writeLines" | "dd" => Function::Print,
        "open" | "read" | "read_text" | "read_bytes" | "readFile" | "readFileSync" | "readlines"
        | "readTextFile" | "readTextFileSync" | "file_get_contents" | "file" | "readLines" | "slurp"
        | "binread" | "load_file" | "parse_ini_file" | "fopen" | "readfile" => Function::Open,
        "write" | "write_text" | "write_bytes" | "writeFile" | "writeFileSync" | "appendFileSync"
        | "file_put_contents" | "writeTextFile" => Function::Write,
        "rmtree" | "remove_tree" | "unlink" | "unlinkSync" | "rm" | "rmSync" | "rmdirSync" | "rm_rf"
        | "rm_r" | "remove" | "removeSync" => Function::Delete,
        "getenv" | "get_env" => Function::Variable,
        "dotenv_values" => Function::Dotenv,
        "get_password" | "getPassword" | "get_secret" | "get_secret_value" | "get_credentials"
        | "get_token" | "access_secret_version" | "get_session_token" => Function::Reveal,
        "system" | "run" | "call" | "check_call" | "Popen" | "passthru" => Function::Run,
        "check_output" | "getoutput" | "popen" | "execSync" | "shell_exec" => Function::Capture,
        "eval" | "exec" | "instance_eval" => Function::Evaluate,
        "execute" | "executescript" | "query" => Function::Query,
        "join" | "resolve" | "joinpath" | "Path" => Function::Join,
        "home" | "homedir" => Function::Home,
        "str" | "repr" | "dict" | "dumps" | "loads" | "load" | "safe_load" | "stringify" | "parse"
        | "format" | "pformat" | "sorted" | "list" | "entries" | "values" | "String" | "from"
        | "b64encode" | "b64decode" | "btoa" | "atob" | "base64_encode" | "json_encode" | "Dumper"
        | "inspect" | "pretty_generate" | "expanduser" | "expand_path" | "abspath" | "implode"
        | "sprintf" | "trim" | "URI" | "URL" | "enumerate" | "compile" => Function::Convert,
        "keys" | "length" | "size" | "count" | "startswith" | "startsWith" | "endswith" | "includes"
        | "include" | "key" | "has_key" | "nil" | "empty" | "exists" | "is_file" | "stat" | "name"
        | "hexdigest" | "status" | "status_code" | "returncode" | "each_key" | "test"
        | "sections" => Function::Summarise,
        _ => Function::Other,
    }
}

/// Functions that are written without brackets in Perl, Ruby or PHP.
pub(super) const BARE_CALLS: [&str; 13] = [
    "print", "puts", "p", "pp", "say", "echo", "printf", "system", "open", "eval", "unlink",
    "getprint", "var_dump",
];
/// Code that holds one of these checks no certificates.
pub(super) const NO_CHECKS: [&str; 7] = [
    "verify=False",
    "ssl=False",
    "_create_unverified_context",
    "CERT_NONE",
    "VERIFY_NONE",
    "rejectUnauthorized: false",
    "rejectUnauthorized:false",
];
/// Functions that fetch, when they are given an address.
#[rustfmt::skip]
pub(super) const FETCHERS: [&str; 25] = [
    "get", "post", "put", "patch", "delete", "head", "request", "Request", "fetch", "urlopen",
    "urlretrieve", "open", "file_get_contents", "getstore", "getprint", "get_response", "read_csv",
    "read_json", "download", "axios", "copy", "source", "url", "read_parquet", "import",
];
