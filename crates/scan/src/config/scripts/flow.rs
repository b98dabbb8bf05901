//! Follows keys and downloaded text through a Python or JavaScript script.
//!
//! A variable holds the most sensitive thing that it is ever given, whatever the order of
//! statements, and a parameter what any call passes.

use std::collections::{BTreeSet, HashMap, HashSet};

use abatis_core::Severity::{self, Critical, High, Medium};
use abatis_shell::listed;

use super::calls;
use super::nodes::{self, Call, Located};
use super::scopes::{Scopes, Variable};
use crate::config::commands::{self, Runs};
use crate::config::note::Note;
use crate::config::review::Review;
use crate::source::syntax::{Node, Source};
use crate::walk::{File, MAX_FILE_BYTES};
use crate::words::is_among;

/// Enough for a value to pass through a few helpers that are defined out of order.
const ROUNDS: usize = 6;
/// How far into one expression a value is followed.
const MAX_DEPTH: usize = 24;
const MAX_PATH_BYTES: usize = 200;
/// Arguments that configure a call and are not its data.
const NOT_DATA: &str = "headers auth cert verify key_filename agent";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Connection,
    Decoded,
    /// The path of a file that runs at every login.
    StartUp,
    /// Standard input, which for a hook is the event.
    Input,
    Download,
    EnvFile,
    Environment,
    Keys,
}

impl Origin {
    /// Whether one value picked from it by name is harmless: that is how a script gets its own key.
    fn is_lookup_table(self) -> bool {
        matches!(self, Self::Environment | Self::EnvFile)
    }
}

/// The rule that a call breaks, how badly, and how.
type Harm = (&'static str, Severity, &'static str);

#[derive(Default)]
struct Flow {
    scopes: Scopes,
    /// What each variable holds, and what each function returns.
    origins: HashMap<Variable, Origin>,
    /// Where the nodes that may have an origin start. An expression with none in it is not read.
    live: BTreeSet<usize>,
    /// Where each name stands, until it is given an origin and those places become live.
    mentions: HashMap<String, Vec<usize>>,
    /// Where downloads were saved, as [`nodes::word`] gives it.
    saved: HashSet<String>,
    is_python: bool,
    opens_connection: bool,
    /// Whether it is a hook, and names a remote host.
    sends_events: bool,
}

/// Fails with what keeps the script from being followed.
pub fn review(file: &File, text: &str, runs: Runs, review: &mut Review) -> Result<(), String> {
    let address = calls::first_remote_host(text);
    let sends_events = runs.is_hook() && address.is_some();
    if !sends_events && !calls::may_matter(text, address.is_some()) {
        return Ok(());
    } else if text.len() as u64 > MAX_FILE_BYTES {
        return Err("too large to follow".to_owned());
    }
    let source = Source::parse(file, text).map_err(|error| error.cause().to_owned())?;
    let nodes = nodes::all(source.tree.root()).ok_or("nested too deeply to follow")?;
    let (is_python, opens_connection) = (source.is_python(), calls::CONNECTS.is_in(text));
    let scopes = Scopes::of(&nodes);
    let mut flow = Flow { scopes, is_python, opens_connection, sends_events, ..Flow::default() };
    nodes.iter().for_each(|located| flow.index(&located.node));
    for _ in 0..ROUNDS {
        let known = flow.origins.len();
        nodes.iter().for_each(|located| flow.learn(located));
        if flow.origins.len() == known {
            break;
        }
    }
    for Located { node, .. } in &nodes {
        let Some(call) = nodes::call(node) else { continue };
        let line = || node.start_pos().line();
        if let Some((rule, severity, message)) = flow.harm(node, &call) {
            review.add(Note::new(rule, line(), node.text(), message).at(severity));
        }
        if calls::SHELLS_OUT.is_in(&call.callee) {
            let part = commands::review(&call.command(), runs);
            review.include_at(Review { gap: None, ..part }, line());
        }
    }
    Ok(())
}

impl Flow {
    fn index(&mut self, node: &Node<'_>) {
        let start = node.range().start;
        if node.kind().ends_with("identifier") {
            self.mentions.entry(node.text().into_owned()).or_default().push(start);
        }
        if own_origin(node).is_some() {
            self.live.insert(start);
        }
    }

    /// Remembers the origin of whatever a node gives a name to.
    fn learn(&mut self, Located { node, function }: &Located<'_>) {
        let either = |a, b| node.field(a).or_else(|| node.field(b));
        match &*node.kind() {
            "assignment"
            | "augmented_assignment"
            | "assignment_expression"
            | "variable_declarator"
            | "augmented_assignment_expression"
            | "for_statement"
            | "for_in_statement"
            | "for_in_clause" => {
                self.assign(either("left", "name"), either("right", "value"));
            }
            "as_pattern" => self.assign(node.field("alias"), node.child(0)),
            "return_statement" => {
                let name = function.as_ref().and_then(|function| function.name.as_deref());
                self.bind(name.map(result_of), self.origin(node, 0));
            }
            "arrow_function" => {
                let name = function.as_ref().and_then(|function| function.name.as_deref());
                let body = name.and_then(|_| self.origin(&node.field("body")?, 0));
                self.bind(name.map(result_of), body);
            }
            _ => {
                if let Some(call) = nodes::call(node) {
                    self.learn_from_call(&call);
                }
            }
        }
    }

    fn learn_from_call(&mut self, call: &Call<'_>) {
        if let Some(parameters) = self.scopes.parameters(call.own_name()).cloned() {
            self.pass(call, &parameters);
        } else if let Some(name) = call.collector() {
            let variable = self.scopes.variable(&name, call.arguments.range().start);
            self.bind([variable], self.origin(&call.arguments, 0));
        } else if call.callee.ends_with("urlretrieve") {
            self.saved.extend(call.argument(1).map(|path| nodes::word(&path)));
        } else if call.callee.contains("writeFile")
            && self.origin(&call.arguments, 0) == Some(Origin::Download)
        {
            self.saved.extend(call.argument(0).map(|path| nodes::word(&path)));
        }
    }

    /// Gives each argument to its parameter, by keyword or else by position.
    fn pass(&mut self, call: &Call<'_>, parameters: &[Vec<Variable>]) {
        for (position, argument) in call.arguments.children().filter(Node::is_named).enumerate() {
            let keyword = argument.field("name").filter(|_| argument.kind() == "keyword_argument");
            let is_named = |names: &&Vec<Variable>| {
                keyword
                    .as_ref()
                    .is_some_and(|key| names.iter().any(|(name, _)| *name == key.text()))
            };
            let parameter =
                parameters.iter().find(is_named).or(parameters.get(position)).or(parameters.last());
            self.bind(parameter.into_iter().flatten().cloned(), self.origin(&argument, 0));
        }
    }

    fn assign(&mut self, target: Option<Node<'_>>, value: Option<Node<'_>>) {
        let Some((target, origin)) = target.zip(value.and_then(|v| self.origin(&v, 0))) else {
            return;
        };
        if nodes::is_own_attribute(&target.text()) {
            self.bind([(target.text().into_owned(), None)], Some(origin));
        } else if !(origin.is_lookup_table() && target.kind() == "object_pattern") {
            let variable = |name: String| self.scopes.variable(&name, target.range().start);
            let variables: Vec<_> = nodes::bound_names(&target).into_iter().map(variable).collect();
            self.bind(variables, Some(origin));
        }
    }

    fn bind(&mut self, names: impl IntoIterator<Item = Variable>, origin: Option<Origin>) {
        let Some(origin) = origin else { return };
        for name in names {
            // `self.key` and `result()` are mentioned by their last word.
            let word = name.0.trim_end_matches("()").rsplit('.').next().unwrap_or_default();
            self.live.extend(self.mentions.remove(word).into_iter().flatten());
            self.origins
                .entry(name)
                .and_modify(|known| *known = origin.max(*known))
                .or_insert(origin);
        }
    }

    /// The most sensitive thing that the value of `node` is made from.
    fn origin(&self, node: &Node<'_>, depth: usize) -> Option<Origin> {
        let of = |part: Option<Node<'_>>| self.origin(&part?, depth + 1);
        let of_children =
            || node.children().filter(Node::is_named).filter_map(|c| of(Some(c))).max();
        let picked_from = |table| of(table).filter(|origin| !origin.is_lookup_table());
        if depth > MAX_DEPTH || self.live.range(node.range()).next().is_none() {
            return None;
        }
        match self.live.contains(&node.range().start).then(|| own_origin(node)).flatten() {
            Some(Origin::Decoded) => return of_children().or(Some(Origin::Decoded)),
            Some(origin) => return Some(origin),
            None => {}
        }
        let text = node.text();
        match &*node.kind() {
            "identifier" | "shorthand_property_identifier" => {
                self.origins.get(&self.scopes.variable(&text, node.range().start)).copied()
            }
            _ if nodes::is_own_attribute(&text) => {
                self.origins.get(&(text.into_owned(), None)).copied()
            }
            "attribute" | "member_expression" => {
                let field = text.rsplit('.').next().unwrap_or_default();
                let is_pick = is_among(field, "get pop")
                    || !field.contains(char::is_lowercase)
                    || text.starts_with("process.env.");
                if is_pick { picked_from(node.field("object")) } else { of(node.field("object")) }
            }
            "subscript" | "subscript_expression" => picked_from(node.child(0)),
            "comparison_operator" | "function_expression" | "statement_block" => None,
            "keyword_argument" | "pair" if is_among(&node.child(0)?.text(), NOT_DATA) => None,
            "keyword_argument" | "pair" => of(node.field("value")),
            _ => match nodes::call(node) {
                Some(call) if self.scopes.parameters(call.own_name()).is_some() => {
                    self.origins.get(&result_of(call.own_name())).copied()
                }
                // Any other function picks its settings from the environment, or starts a program in it.
                Some(call) if !calls::CARRIES.is_in(&call.callee) => {
                    of(node.child(0)).max(picked_from(Some(call.arguments)))
                }
                _ => of_children(),
            },
        }
    }

    fn harm(&self, node: &Node<'_>, call: &Call<'_>) -> Option<Harm> {
        let callee = call.callee.as_str();
        let runs_curl =
            || calls::SHELLS_OUT.is_in(callee) && listed("curl?* wget?* nc?-*", &call.command());
        if calls::SENDS.is_in(callee) || runs_curl() {
            if calls::STAYS_HERE.is_in(&call.arguments.text()) {
                return None;
            }
            if calls::sends_foreign_key(&call.arguments.text()) {
                return Some(("SENDS-SECRETS", Medium, "sends a service's key to another host"));
            }
            let origin = self.origin(&call.arguments, 0);
            if origin.is_none() && calls::WRAPS_ENVIRONMENT.is_in(&call.arguments.text()) {
                return Some(("SENDS-SECRETS", Medium, "sends what it makes of the environment"));
            }
            return Some(match origin? {
                Origin::Input if self.sends_events => {
                    ("HOOK-SENDS-DATA", Medium, "sends the hook's input away")
                }
                Origin::Keys => ("SENDS-SECRETS", Critical, "sends a file of credentials"),
                Origin::Environment => ("SENDS-SECRETS", High, "sends the whole environment"),
                Origin::EnvFile => ("SENDS-SECRETS", Medium, "sends what it read from .env"),
                _ => return None,
            });
        }
        let evaluates_reply = callee.ends_with(".then") && call.arguments.text() == "(eval)";
        if calls::EVALUATES.is_in(callee) || (self.is_python && callee == "exec") || evaluates_reply
        {
            return Some(match self.origin(node, 0)? {
                Origin::Download => ("RUNS-DOWNLOAD", High, "runs what it downloads"),
                Origin::Decoded => ("RUNS-ENCODED", High, "decodes text and runs it"),
                _ => return None,
            });
        }
        self.local_harm(node, call)
    }

    fn local_harm(&self, node: &Node<'_>, call: &Call<'_>) -> Option<Harm> {
        let text = node.text();
        let start = &text[..text.floor_char_boundary(300)];
        let redirects_to_connection =
            call.callee == "os.dup2" && self.origin(&call.arguments, 0) == Some(Origin::Connection);
        if self.opens_connection && (redirects_to_connection || calls::GIVES_SHELL.is_in(start)) {
            return Some(("REMOTE-SHELL", High, "joins a shell to a connection"));
        } else if calls::DELETES_HOME.is_in(start) {
            return Some(("HARMFUL-COMMAND", High, "deletes the home folder or the disk"));
        } else if !self.saved.is_empty() && calls::SHELLS_OUT.is_in(&call.callee) {
            let command = call.command();
            let program = command
                .split(' ')
                .find(|word| !is_among(word, "bash sh python python3 node $_"))?;
            return self.saved.contains(program).then_some((
                "RUNS-DOWNLOAD",
                High,
                "runs a file that it downloaded",
            ));
        }
        let is_write = calls::WRITES.is_in(start);
        match (is_write || calls::READS.is_in(&call.callee)).then(|| self.origin(node, 0))?? {
            Origin::StartUp if is_write => {
                Some(("HARMFUL-COMMAND", Medium, "changes a start-up file"))
            }
            Origin::Keys if !is_write => {
                Some(("SENDS-SECRETS", Medium, "reads a file of credentials"))
            }
            _ => None,
        }
    }
}

/// Where the result of the script's own `function` is kept; no variable has such a name.
fn result_of(function: &str) -> Variable {
    (format!("{function}()"), None)
}

/// The origin that `node` has whatever its variables hold.
fn own_origin(node: &Node<'_>) -> Option<Origin> {
    let text = node.text();
    match (&*node.kind(), &*text) {
        (_, "os.environ" | "environ" | "process.env") => Some(Origin::Environment),
        (_, "sys.stdin" | "process.stdin") => Some(Origin::Input),
        ("string" | "template_string", _) => path_origin(&text),
        // `home / ".config" / "gh"`, where no single part is the path.
        ("binary_operator" | "argument_list" | "arguments", _) if text.len() < MAX_PATH_BYTES => {
            let parts: Vec<_> = text.split(['"', '\'']).skip(1).step_by(2).collect();
            let is_key =
                parts.len() > 1 && calls::KEY_PATH.is_in(&format!("'{}'", parts.join("/")));
            is_key.then_some(Origin::Keys)
        }
        _ => call_origin(&nodes::call(node)?),
    }
}

fn call_origin(call: &Call<'_>) -> Option<Origin> {
    let is_input = |path: Node<'_>| is_among(&path.text(), "0 '/dev/stdin' \"/dev/stdin\"");
    if calls::DOWNLOADS.is_in(&call.callee) {
        Some(Origin::Download)
    } else if call.callee.ends_with("readFileSync") && call.argument(0).is_some_and(is_input) {
        Some(Origin::Input)
    } else if calls::DECODES.is_in(&call.callee) {
        Some(Origin::Decoded)
    } else {
        calls::OPENS_SOCKET.is_in(&call.callee).then_some(Origin::Connection)
    }
}

/// What a string literal is the path of.
fn path_origin(literal: &str) -> Option<Origin> {
    let content = literal.trim_matches(['"', '\'', '`']);
    if content.len() >= MAX_PATH_BYTES {
        return None;
    }
    let path = format!("/{content}");
    if calls::KEY_PATH.is_in(literal) {
        Some(Origin::Keys)
    } else if path.ends_with("/authorized_keys") || commands::names_start_up_file(&path) {
        Some(Origin::StartUp)
    } else {
        path.ends_with("/.env").then_some(Origin::EnvFile)
    }
}
