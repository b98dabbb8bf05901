//! Python's syntax tree as [`Kind`]s.

use super::builder::Builder;
use super::escapes::unescape;
use super::{Kind, Language};
use crate::source::syntax::{Node, code_children, field_text};

pub fn item(b: &mut Builder, node: &Node) {
    let span = node.range();
    let kind = match &*node.kind() {
        "identifier" => return b.leaf(Kind::Name, &node.text(), span),
        "true" | "false" | "integer" | "float" => {
            return b.leaf(Kind::Constant, &node.text().to_lowercase(), span);
        }
        "none" => return b.leaf(Kind::Constant, "null", span),
        "string" => return string(b, node),
        "concatenated_string" => return b.add(Kind::Binary, "+", span, |b| b.children(node)),
        "attribute" => {
            let name = field_text(node, "attribute");
            return b.add(Kind::Member, &name, span, |b| b.field(node, "object"));
        }
        "subscript" => match node.field("subscript").and_then(|key| plain_string(&key)) {
            Some(key) => return b.add(Kind::Member, &key, span, |b| b.field(node, "value")),
            None => Kind::Index,
        },
        "call" => return b.add_named_by_first(Kind::Call, span, |b| b.children(node)),
        "keyword_argument" | "pair" => return entry(b, node),
        "assignment" | "named_expression" => return assignment(b, node),
        "as_pattern" => return alias(b, node),
        "function_definition" | "lambda" | "class_definition" => return definition(b, node, node),
        "decorated_definition" => match node.field("definition") {
            Some(inner) => return definition(b, &inner, node),
            None => Kind::Other,
        },
        "if_statement" => return branches(b, node, &mut node.field_children("alternative")),
        "conditional_expression" => {
            let parts: Vec<_> = code_children(node).collect();
            let in_order = [1, 0, 2].into_iter().filter_map(|index| parts.get(index));
            return b.add(Kind::If, "", span, |b| in_order.for_each(|part| item(b, part)));
        }
        "binary_operator" | "boolean_operator" | "comparison_operator" | "augmented_assignment" => {
            let operator = node.children().find(|child| !child.is_named());
            let operator = operator.map(|token| token.text()).unwrap_or_default();
            let operator = match &*operator {
                "is" => "==",
                "is not" => "!=",
                other => other,
            };
            return b.add(Kind::Binary, operator, span, |b| b.children(node));
        }
        "match_statement" => {
            return b.add(Kind::Switch, "", span, |b| {
                b.field(node, "subject");
                node.field("body").iter().for_each(|body| b.children(body));
            });
        }
        "import_statement" | "import_from_statement" => return imports(b, node),
        "expression_statement" | "argument_list" | "case_pattern" | "await" => {
            return b.children(node);
        }

        "parenthesized_expression" => return inner(b, node),
        "dotted_name" => return b.leaf(Kind::Name, &node.text(), span),
        "block" => Kind::Block,
        "dictionary" => Kind::Object,
        "list" | "tuple" | "set" | "expression_list" => Kind::List,
        "list_splat" | "dictionary_splat" => Kind::Spread,
        "case_clause" => Kind::Case,
        "try_statement" => Kind::Try,
        "except_clause" => Kind::Catch,
        "return_statement" => Kind::Return,
        "raise_statement" => Kind::Raise,
        "break_statement" | "continue_statement" => Kind::Jump,
        "not_operator" => Kind::Not,
        "assert_statement" => return b.add(Kind::Other, "assert", span, |b| b.children(node)),
        _ => Kind::Other,
    };
    b.add(kind, "", span, |b| b.children(node));
}

/// What brackets hold, however many pairs there are.
fn inner(b: &mut Builder, node: &Node) {
    let nested = std::iter::successors(Some(node.clone()), |outer| code_children(outer).next());
    nested.filter(|n| n.kind() != "parenthesized_expression").take(1).for_each(|n| item(b, &n));
}

fn entry(b: &mut Builder, node: &Node) {
    let key = node.field("name").or_else(|| node.field("key"));
    let key = key.map(|key| plain_string(&key).unwrap_or_else(|| key.text().into_owned()));
    b.add(Kind::Field, &key.unwrap_or_default(), node.range(), |b| {
        b.field(node, "value");
        b.aside(node, "key");
    });
}

fn assignment(b: &mut Builder, node: &Node) {
    let Some(value) = node.field("right").or_else(|| node.field("value")) else {
        let name = field_text(node, "left");
        return b.add(Kind::Param, &name, node.range(), |b| annotation(b, node));
    };
    b.add_named_by_first(Kind::Assign, node.range(), |b| {
        code_children(node).take(1).for_each(|target| item(b, &target));
        item(b, &value);
        b.aside(node, "type");
    });
}

/// `with value as name`.
fn alias(b: &mut Builder, node: &Node) {
    b.add_named_by_first(Kind::Assign, node.range(), |b| {
        b.leaf(Kind::Name, &field_text(node, "alias"), node.range());
        code_children(node).take(1).for_each(|value| item(b, &value));
    });
}

fn annotation(b: &mut Builder, node: &Node) {
    if let Some(annotation) = node.field("type") {
        b.leaf(Kind::Type, &annotation.text(), annotation.range());
        b.aside(node, "type");
    }
}

/// A function or class; `outer` holds its decorators.
fn definition(b: &mut Builder, node: &Node, outer: &Node) {
    let kind = if node.kind() == "class_definition" { Kind::Class } else { Kind::Function };
    b.add(kind, &field_text(node, "name"), node.range(), |b| {
        for decorator in outer.children().filter(|child| child.kind() == "decorator") {
            b.add(Kind::Decorator, "", decorator.range(), |b| b.children(&decorator));
        }
        b.field(node, "superclasses");
        for parameter in node.field("parameters").iter().flat_map(code_children) {
            let name = parameter.dfs().find(|part| part.kind() == "identifier");
            let name = name.map(|name| name.text()).unwrap_or_default();
            b.add(Kind::Param, &name, parameter.range(), |b| {
                b.field(&parameter, "value");
                annotation(b, &parameter);
            });
        }
        b.aside(node, "return_type");
        if node.kind() == "lambda" {
            b.add(Kind::Block, "", node.range(), |b| {
                b.add(Kind::Return, "", node.range(), |b| b.field(node, "body"));
            });
        } else {
            b.field(node, "body");
        }
    });
}

/// Each `elif` becomes an `if` inside the branch before it.
fn branches<'t>(b: &mut Builder, node: &Node<'t>, rest: &mut dyn Iterator<Item = Node<'t>>) {
    if node.kind() == "else_clause" {
        return b.field(node, "body");
    }
    b.add(Kind::If, "", node.range(), |b| {
        b.field(node, "condition");
        b.field(node, "consequence");
        if let Some(next) = rest.next() {
            branches(b, &next, rest);
        }
    });
}

fn imports(b: &mut Builder, node: &Node) {
    let from = node.field("module_name").map(|module| module.text());
    if node.children().any(|child| child.kind() == "wildcard_import") {
        return b.import("*", &from.unwrap_or_default(), None, node.range());
    }
    for entry in node.field_children("name") {
        let original = entry.field("name").map_or_else(|| entry.text(), |name| name.text());
        let local = entry.field("alias").map_or_else(|| original.clone(), |alias| alias.text());
        match &from {
            Some(module) => b.import(&local, module, Some(&original), entry.range()),
            None => b.import(&local, &original, None, entry.range()),
        }
    }
}

/// The value of a string with nothing to fill in.
fn plain_string(node: &Node) -> Option<String> {
    let is_plain = node.kind() == "string" && node.children().all(|c| c.kind() != "interpolation");
    is_plain.then(|| node.children().map(|part| piece(node, &part)).collect())
}

fn piece(string: &Node, part: &Node) -> String {
    if part.kind() != "string_content" {
        return String::new();
    }
    let written = string.text();
    let prefix = written.split(['"', '\'']).next().unwrap_or_default().to_lowercase();
    let mut value = part.text().into_owned();
    if prefix.contains('f') {
        value = value.replace("{{", "{").replace("}}", "}");
    }
    if prefix.contains('r') { value } else { unescape(&value, Language::Python) }
}

fn string(b: &mut Builder, node: &Node) {
    if let Some(value) = plain_string(node) {
        return b.leaf(Kind::Text, &value, node.range());
    }
    b.add(Kind::Template, "", node.range(), |b| {
        for part in node.children() {
            let span = part.range();
            match &*part.kind() {
                "string_content" => b.leaf(Kind::Text, &piece(node, &part), span),
                "interpolation" => {
                    b.add(Kind::Hole, &part.text(), span, |b| b.field(&part, "expression"));
                }
                _ => {}
            }
        }
    });
}
