//! The syntax trees of JavaScript and TypeScript as [`Kind`]s.

use super::builder::Builder;
use super::escapes::unescape;
use super::{Kind, Language};
use crate::source::syntax::{Node, code_children, field_text};

/// Syntax that changes nothing about the value inside it.
const WRAPPERS: &[&str] = &[
    "parenthesized_expression",
    "await_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
];

/// Each step back through a class's members costs as much as all those before it.
const MAX_DECORATORS: usize = 8;

fn unwrapped<'t>(node: &Node<'t>) -> Node<'t> {
    let inside = |outer: &Node<'t>| {
        WRAPPERS.contains(&&*outer.kind()).then(|| code_children(outer).next()).flatten()
    };
    std::iter::successors(Some(node.clone()), inside).last().unwrap_or_else(|| node.clone())
}

pub fn item(b: &mut Builder, node: &Node) {
    let node = &unwrapped(node);
    let span = node.range();
    let kind = match &*node.kind() {
        "identifier" | "this" | "super" | "shorthand_property_identifier_pattern" => {
            return b.leaf(Kind::Name, &node.text(), span);
        }
        "true" | "false" | "number" | "null" => return b.leaf(Kind::Constant, &node.text(), span),
        "undefined" => return b.leaf(Kind::Constant, "null", span),
        "string" | "template_string" => return string(b, node),
        "member_expression" => {
            let name = field_text(node, "property");
            return b.add(Kind::Member, &name, span, |b| b.field(node, "object"));
        }
        "subscript_expression" => match node.field("index").filter(|key| key.kind() == "string") {
            Some(name) => {
                return b.add(Kind::Member, &key(&name), span, |b| b.field(node, "object"));
            }
            None => Kind::Index,
        },
        "call_expression" | "new_expression" => {
            return b.add_named_by_first(Kind::Call, span, |b| b.children(node));
        }
        "pair" => {
            let name = node.field("key").map(|name| key(&name)).unwrap_or_default();
            return b.add(Kind::Field, &name, span, |b| {
                b.field(node, "value");
                b.aside(node, "key");
            });
        }
        "shorthand_property_identifier" => {
            let name = node.text();
            return b.add(Kind::Field, &name, span.clone(), |b| b.leaf(Kind::Name, &name, span));
        }
        "method_definition" if b.current() == Some(Kind::Object) => {
            return b.add(Kind::Field, &field_text(node, "name"), span, |b| function(b, node));
        }
        "function_declaration"
        | "function_expression"
        | "arrow_function"
        | "method_definition"
        | "generator_function"
        | "generator_function_declaration" => return function(b, node),
        "class_declaration" | "abstract_class_declaration" | "class" => return class(b, node),
        "enum_declaration" => return enumeration(b, node),
        "variable_declarator" | "public_field_definition" => return declaration(b, node),
        "assignment_expression" => {
            return b.add_named_by_first(Kind::Assign, span, |b| b.children(node));
        }
        "binary_expression" | "augmented_assignment_expression" => {
            let operator = field_text(node, "operator");
            let operator = match &*operator {
                "&&" => "and",
                "||" | "??" => "or",
                "===" => "==",
                "!==" => "!=",
                other => other,
            };
            return b.add(Kind::Binary, operator, span, |b| b.children(node));
        }
        "switch_case" | "switch_default" => {
            return b.add(Kind::Case, "", span.clone(), |b| {
                b.field(node, "value");
                b.add(Kind::Block, "", span, |b| {
                    node.field_children("body").for_each(|s| item(b, &s))
                });
            });
        }
        "import_statement" => return imports(b, node),
        "export_statement" => return export(b, node),
        "expression_statement"
        | "lexical_declaration"
        | "variable_declaration"
        | "arguments"
        | "else_clause"
        | "switch_body" => return b.children(node),
        "type_annotation"
        | "type_arguments"
        | "interface_declaration"
        | "type_alias_declaration"
        | "optional_chain"
        | "decorator" => return,
        "statement_block" | "class_body" => Kind::Block,
        "object" => Kind::Object,
        "array" => Kind::List,
        "spread_element" => Kind::Spread,
        "if_statement" | "ternary_expression" => Kind::If,
        "switch_statement" => Kind::Switch,
        "try_statement" => Kind::Try,
        "catch_clause" => Kind::Catch,
        "return_statement" => Kind::Return,
        "throw_statement" => Kind::Raise,
        "break_statement" | "continue_statement" => Kind::Jump,
        "unary_expression" if node.text().starts_with('!') => Kind::Not,
        "jsx_element" | "jsx_self_closing_element" => {
            return b.add(Kind::Other, "markup", span, |b| b.children(node));
        }
        _ => Kind::Other,
    };
    b.add(kind, "", span, |b| b.children(node));
}

/// A key or a module's name, without its quotes.
fn key(node: &Node) -> String {
    unescape(node.text().trim_matches(['"', '\'']), Language::JavaScript)
}

fn declaration(b: &mut Builder, node: &Node) {
    let Some(target) = node.field("name") else { return };
    let Some(value) = node.field("value") else {
        return b.add(Kind::Param, &target.text(), node.range(), |b| annotation(b, node));
    };
    let call = unwrapped(&value);
    if matches!(&*field_text(&call, "function"), "require" | "import")
        && let Some(module) = call.field("arguments").and_then(|a| code_children(&a).next())
    {
        return required(b, &target, &key(&module));
    }
    b.add_named_by_first(Kind::Assign, node.range(), |b| {
        match &*target.kind() {
            "object_pattern" | "array_pattern" => item(b, &target),
            _ => b.leaf(Kind::Name, &target.text(), target.range()),
        }
        item(b, &value);
    });
}

fn annotation(b: &mut Builder, node: &Node) {
    if let Some(annotation) = node.field("type") {
        b.leaf(Kind::Type, annotation.text().trim_start_matches([':', ' ']), annotation.range());
    }
}

fn function(b: &mut Builder, node: &Node) {
    b.add(Kind::Function, &field_text(node, "name"), node.range(), |b| {
        let is_method = node.kind() == "method_definition";
        let before = std::iter::successors(is_method.then(|| node.prev()).flatten(), Node::prev);
        for decorator in before.take(MAX_DECORATORS).take_while(|n| n.kind() == "decorator") {
            b.add(Kind::Decorator, "", decorator.range(), |b| b.children(&decorator));
        }
        let listed = node.field("parameters");
        for parameter in listed.iter().flat_map(code_children).chain(node.field("parameter")) {
            let pattern = parameter.field("pattern").unwrap_or_else(|| parameter.clone());
            let binds =
                |n: &Node| n.kind() == "identifier" || n.kind().ends_with("identifier_pattern");
            for name in pattern.dfs().filter(binds) {
                b.add(Kind::Param, &name.text(), name.range(), |b| {
                    b.field(&parameter, "value");
                    annotation(b, &parameter);
                });
            }
            b.aside(&parameter, "pattern");
        }
        match node.field("body") {
            Some(body) if body.kind() != "statement_block" => {
                b.add(Kind::Block, "", body.range(), |b| {
                    b.add(Kind::Return, "", body.range(), |b| item(b, &body));
                });
            }
            _ => b.field(node, "body"),
        }
    });
}

fn class(b: &mut Builder, node: &Node) {
    b.add(Kind::Class, &field_text(node, "name"), node.range(), |b| {
        let heritage = node.children().find(|child| child.kind() == "class_heritage");
        heritage.iter().flat_map(code_children).for_each(|clause| b.field(&clause, "value"));
        b.field(node, "body");
    });
}

/// An `enum` reads as a constant object.
fn enumeration(b: &mut Builder, node: &Node) {
    b.add_named_by_first(Kind::Assign, node.range(), |b| {
        b.leaf(Kind::Name, &field_text(node, "name"), node.range());
        b.add(Kind::Object, "", node.range(), |b| {
            for member in node.field("body").iter().flat_map(code_children) {
                let name = field_text(&member, "name");
                b.add(Kind::Field, &name, member.range(), |b| b.field(&member, "value"));
            }
        });
    });
}

fn required(b: &mut Builder, target: &Node, module: &str) {
    if target.kind() != "object_pattern" {
        return b.import(&target.text(), module, None, target.range());
    }
    for entry in code_children(target) {
        let part = |name| entry.field(name).map_or_else(|| entry.text(), |part| part.text());
        b.import(&part("value"), module, Some(&part("key")), entry.range());
    }
}

/// An `import`, or an `export … from`.
fn imports(b: &mut Builder, node: &Node) {
    let module = node.field("source").map(|source| key(&source)).unwrap_or_default();
    for part in node.dfs() {
        let first = || code_children(&part).next().filter(|name| name.kind() == "identifier");
        match (&*part.kind(), first()) {
            ("import_clause", Some(name)) => {
                b.import(&name.text(), &module, Some("default"), part.range());
            }
            ("namespace_import" | "namespace_export", Some(name)) => {
                b.import(&name.text(), &module, None, part.range());
            }
            ("import_specifier" | "export_specifier", _) => {
                let original = field_text(&part, "name");
                let local = part.field("alias").map_or_else(|| original.clone(), |a| a.text());
                b.import(&local, &module, Some(&original), part.range());
            }
            ("export_statement", _) if part.children().any(|token| token.kind() == "*") => {
                b.import("*", &module, None, part.range());
            }
            _ => {}
        }
    }
}

fn export(b: &mut Builder, node: &Node) {
    if node.field("source").is_some() {
        return imports(b, node);
    }
    b.field(node, "declaration");
    if node.children().any(|token| token.kind() == "default") {
        b.add_named_by_first(Kind::Assign, node.range(), |b| {
            b.leaf(Kind::Name, "default", node.range());
            match node.field("declaration") {
                Some(declared) => b.leaf(Kind::Name, &field_text(&declared, "name"), node.range()),
                None => b.field(node, "value"),
            }
        });
    }
}

fn string(b: &mut Builder, node: &Node) {
    let (written, span) = (node.text(), node.range());
    let value = |from: usize, to: usize| {
        let piece = written.get(from - span.start..to.saturating_sub(span.start));
        unescape(piece.unwrap_or_default(), Language::JavaScript)
    };
    let holes: Vec<_> = node.children().filter(|c| c.kind() == "template_substitution").collect();
    let (mut from, end) = (span.start + 1, span.end.saturating_sub(1));
    if holes.is_empty() {
        return b.leaf(Kind::Text, &value(from, end), node.range());
    }
    b.add(Kind::Template, "", node.range(), |b| {
        for hole in holes {
            b.leaf(Kind::Text, &value(from, hole.range().start), from..hole.range().start);
            b.add(Kind::Hole, &hole.text(), hole.range(), |b| b.children(&hole));
            from = hole.range().end;
        }
        b.leaf(Kind::Text, &value(from, end), from..end);
    });
}
