//! What the flow analysis asks of a Python or JavaScript syntax tree.

use std::ops::Range;
use std::rc::Rc;

use crate::config::commands;
use crate::source::syntax::Node;
use crate::words::is_among;

/// Far deeper than people write, and shallow enough that no input makes the work quadratic.
const MAX_DEPTH: usize = 400;
const FUNCTIONS: [&str; 5] = [
    "function_definition",
    "function_declaration",
    "method_definition",
    "function_expression",
    "arrow_function",
];
/// Targets that are part of a variable.
pub const PARTS: &str = "subscript subscript_expression attribute member_expression";

pub struct Located<'t> {
    pub node: Node<'t>,
    /// The function that it is, or stands in.
    pub function: Option<Rc<Function>>,
}

pub struct Function {
    /// Its own, or that of the variable that it is assigned to.
    pub name: Option<String>,
    pub range: Range<usize>,
}

pub struct Call<'t> {
    /// With `require("x").y` as `x.y`.
    pub callee: String,
    pub arguments: Node<'t>,
}

/// Every named node in order, unless they are nested too deeply.
pub fn all(root: Node<'_>) -> Option<Vec<Located<'_>>> {
    let mut found = Vec::new();
    let mut pending = vec![(root, None, 0)];
    while let Some((node, outer, depth)) = pending.pop() {
        if depth > MAX_DEPTH {
            return None;
        }
        let function = function(&node, &found).map(Rc::new).or(outer);
        let first = pending.len();
        pending.extend(
            node.children()
                .filter(Node::is_named)
                .map(|child| (child, function.clone(), depth + 1)),
        );
        pending[first..].reverse();
        found.push(Located { node, function });
    }
    Some(found)
}

/// `before` are the nodes ahead of `node`: for `const f = () => …` the last two are the
/// declarator and its name.
fn function<'t>(node: &Node<'t>, before: &[Located<'t>]) -> Option<Function> {
    if !FUNCTIONS.contains(&&*node.kind()) {
        return None;
    }
    let holder = before.iter().rev().nth(1).filter(|at| at.node.kind() == "variable_declarator");
    let name = node.field("name").or_else(|| holder?.node.field("name"));
    Some(Function { name: name.map(|name| name.text().into_owned()), range: node.range() })
}

/// The names that each parameter in `list` binds, less Python's `self`.
pub fn parameters(list: &Node<'_>) -> Vec<Vec<String>> {
    let each = list.children().filter(|child| child.is_named() && !child.is_extra());
    let target = |parameter: Node<'_>| {
        let first = parameter.children().find(Node::is_named);
        let is_pattern = is_among(&parameter.kind(), "object_pattern array_pattern");
        bound_names(first.as_ref().filter(|_| !is_pattern).unwrap_or(&parameter))
    };
    each.filter(|parameter| !is_among(&parameter.text(), "self cls")).map(target).collect()
}

pub fn call<'t>(node: &Node<'t>) -> Option<Call<'t>> {
    if !matches!(&*node.kind(), "call" | "call_expression" | "new_expression") {
        return None;
    }
    let callee = node.field("function").or_else(|| node.field("constructor"))?.text();
    let callee = match callee.strip_prefix("require(").and_then(|rest| rest.split_once(')')) {
        Some((module, rest)) => format!("{}{rest}", module.trim_matches(['"', '\''])),
        None => callee.into_owned(),
    };
    Some(Call { callee, arguments: node.field("arguments")? })
}

impl<'t> Call<'t> {
    pub fn argument(&self, index: usize) -> Option<Node<'t>> {
        self.arguments.children().filter(Node::is_named).nth(index)
    }

    /// The string, or the list of strings, that it starts with, as a command line.
    pub fn command(&self) -> String {
        match self.argument(0) {
            Some(list) if is_among(&list.kind(), "list array") => {
                let words: Vec<_> =
                    list.children().filter(Node::is_named).map(|n| word(&n)).collect();
                commands::join(words.iter().map(String::as_str))
            }
            first => first.map(|node| word(&node)).unwrap_or_default(),
        }
    }

    /// The name of the script's own function or method, if it calls one.
    pub fn own_name(&self) -> &str {
        self.callee.trim_start_matches("self.").trim_start_matches("this.")
    }

    /// The `found` of `found.append(…)`, which holds what it is given from then on.
    pub fn collector(&self) -> Option<String> {
        let (name, method) = self.callee.split_once('.')?;
        is_among(method, "append extend push add update").then(|| name.to_owned())
    }
}

/// A string's content, or a shell variable in place of any other value.
pub fn word(node: &Node<'_>) -> String {
    let text = node.text();
    match &*node.kind() {
        "string" | "template_string" => {
            text.trim_start_matches(['f', 'r']).trim_matches(['"', '\'', '`']).replace("\\\"", "\"")
        }
        "identifier" => format!("${text}"),
        _ => "$_".to_owned(),
    }
}

/// Whether `text` is `self.key` or `this.key`.
pub fn is_own_attribute(text: &str) -> bool {
    let key = text.strip_prefix("self.").or_else(|| text.strip_prefix("this."));
    key.is_some_and(|key| key.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

/// `a, b` binds both; `a[k]` and `a.k` change `a`.
pub fn bound_names(target: &Node<'_>) -> Vec<String> {
    let is_part = is_among(&target.kind(), PARTS);
    let is_name =
        |node: &Node<'_>| node.kind().trim_end_matches("_pattern").ends_with("identifier");
    let names = target.dfs().filter(|node| is_name(node));
    let names =
        names.map(|node| node.text().into_owned()).take(if is_part { 1 } else { usize::MAX });
    names.filter(|name| !is_among(name, "self os process")).collect()
}
