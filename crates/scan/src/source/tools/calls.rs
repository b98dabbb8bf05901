//! The effect of one call.

use super::EffectKind::{self, *};
use super::vocabulary::{self, Verb};
use crate::source::project::Project;
use crate::source::tree::{Item, Kind};
use crate::source::value::evaluate;
use crate::words::{has_word, is_among, words_of};

/// A receiver with one of these in its name stands for something outside the program.
const REMOTE: &str = "client api service sdk db database table collection prisma supabase \
    repo session conn connection s3 bucket redis gmail calendar drive slack github octokit \
    stripe notion jira smtp mailer bot container objects";
/// `create_client` and the like make a value and no more.
const VALUES: &str = "client element hash hmac interface server agent engine model error \
    response result context logger listener timeout interval state header headers argument \
    object url stream transport connection session handler prefix suffix all notification \
    request progress executor loop thread log logging";

/// `is_opaque` says that the callee's code is not in the project.
pub fn effect<'a>(project: &'a Project, call: Item<'a>, is_opaque: bool) -> Option<EffectKind> {
    let path = library_path(project, call);
    if let Some(by_arguments) = http_method(project, call).or_else(|| sql(project, call)) {
        return Some(by_arguments);
    }
    match call.name() {
        "open" if is_opaque && !path.contains("browser") => return Some(opened(project, call)),
        "create" if call.field(&["to"]).is_some() => return Some(Message),
        "fetch" | "get" if is_opaque && is_web_request(&path) => return Some(NetworkRead),
        _ => {}
    }
    match vocabulary::call_effect(&path) {
        Some(known) if is_opaque || known == Some(NetworkWrite) => known,
        None if is_opaque => by_verb(call),
        _ => None,
    }
}

/// The call's path, seeing through `const run = promisify(exec)` and `to_thread(os.remove, …)`.
fn library_path<'a>(project: &'a Project, call: Item<'a>) -> String {
    let is_runner = matches!(call.name(), "to_thread" | "run_sync");
    let handed = call.arguments().next().filter(|_| is_runner);
    let run = call.child(0).and_then(|callee| project.promisified(callee)).or(handed);
    project.full_path(run.unwrap_or(call))
}

fn is_web_request(path: &str) -> bool {
    path.ends_with("fetch") && !path.contains('.')
        || has_word(path, "http httpx client session node") && !path.contains("state")
}

fn opened<'a>(project: &'a Project, call: Item<'a>) -> EffectKind {
    let modes = call
        .field(&["mode"])
        .into_iter()
        .chain(call.arguments())
        .filter_map(|mode| project.text(mode));
    let writes = |mode: &str| {
        mode.len() <= 3
            && mode.contains(['w', 'a', 'x', '+'])
            && mode.chars().all(|c| "rwaxbt+".contains(c))
    };
    if modes.into_iter().any(writes) { FileWrite } else { FileRead }
}

/// `fetch(url, {method: "POST"})`, `request("DELETE", url)` and the like.
fn http_method<'a>(project: &'a Project, call: Item<'a>) -> Option<EffectKind> {
    if !has_word(call.name(), "fetch request axios api http call got ky") {
        return None;
    }
    let mut given = call.field(&["method"]).into_iter().chain(call.arguments().take(2));
    given
        .find_map(|method| match &*project.text(method)?.to_uppercase() {
            "POST" | "PUT" | "PATCH" | "DELETE" => Some(NetworkWrite),
            "GET" => Some(NetworkRead),
            _ => None,
        })
        .or_else(|| {
            let method = call
                .field(&["method"])
                .or(call.arguments().next())
                .filter(|given| given.name() == "method" || given.path().starts_with("method."))?;
            let method = method.receiver().unwrap_or(method);
            (call.name() == "request" && project.resolve(method).is(Kind::Param))
                .then_some(NetworkWrite)
        })
}

fn sql<'a>(project: &'a Project, call: Item<'a>) -> Option<EffectKind> {
    const RUNS: &str = "execute executemany exec query run prepare sql text raw";
    const WRITES: &str = "INSERT UPDATE DELETE DROP ALTER TRUNCATE MERGE GRANT";
    let statement = call.arguments().next().filter(|_| is_among(call.name(), RUNS))?;
    let Some(written) = evaluate(project, statement) else {
        // Whatever statement the caller chose.
        let on_database = has_word(&call.path(), "cursor cur conn connection db pool");
        let is_given = matches!(project.resolve(statement).kind(), Kind::Param | Kind::Member);
        return (on_database && is_given).then_some(Sql);
    };
    let mut opening = written.text.split_whitespace().map(str::to_uppercase);
    match opening.next()?.as_str() {
        "SELECT" | "WITH" => Some(DatabaseRead),
        first => (is_among(first, WRITES)
            && opening.any(|w| matches!(&*w, "INTO" | "SET" | "FROM" | "TABLE" | "ON")))
        .then_some(DatabaseWrite),
    }
}

/// A library's method that says what it does, such as `jira.delete_issue`.
fn by_verb(call: Item) -> Option<EffectKind> {
    const CHANGES: &str = "create update insert upload cancel modify submit archive put";
    let receiver = call.receiver()?.path();
    let said = words_of(call.name());
    let acts = is_among(&said[0], CHANGES)
        || (vocabulary::verb(&said[0]) == Some(Verb::Grave)
            && !matches!(&*said[0], "push" | "merge" | "drop" | "swap" | "truncate"));
    let is_remote = has_word(&receiver, REMOTE) && !has_word(&receiver, "state headers map cache");
    let has_object =
        said.len() > 1 && !matches!(&*said[0], "create" | "update" | "insert" | "remove" | "put");
    let makes_value = said[1..].iter().any(|word| is_among(word, VALUES));
    (acts && !makes_value && (is_remote || has_object)).then_some(ServiceWrite)
}
