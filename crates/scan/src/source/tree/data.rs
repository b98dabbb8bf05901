//! YAML, JSON, TOML and env files as [`Kind`]s.

use std::sync::LazyLock;

use abatis_core::{Error, Result};
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use regex::Regex;
use serde_saphyr::granit_parser::{Event, Parser};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::builder::Builder;
use super::escapes::unescape;
use super::{Kind, Language};
use crate::lines::Lines;
use crate::pattern::regex;

static ENV_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    let value = r#""(?:[^"\\]|\\(?s:.))*"|'[^']*'|[^\n]*"#;
    regex(&format!(r"(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*({value})"))
});

pub fn lower(language: Language, text: &str) -> Result<Builder> {
    let mut b = Builder::new();
    match language {
        Language::Yaml => yaml(&mut b, text)?,
        Language::Json => {
            let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
                .map_err(|e| invalid("JSON", e.line_display()))?;
            parsed.value.iter().for_each(|value| json(&mut b, value));
        }
        Language::Toml => {
            let line = |at| Lines::of(text).at(at) + 1;
            let table = DeTable::parse(text)
                .map_err(|e| invalid("TOML", line(e.span().map_or(0, |span| span.start))))?;
            toml(&mut b, &Spanned::new(table.span(), DeValue::Table(table.into_inner())));
        }
        _ => b.add(Kind::Object, "", 0..text.len(), |b| env(b, text)),
    }
    Ok(b)
}

/// The parser's own message may quote the file, which may hold secrets.
fn invalid(format: &str, line: usize) -> Error {
    Error::new(format!("not valid {format} at line {line}"), "correct it")
}

fn yaml(b: &mut Builder, text: &str) -> Result<()> {
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|e| invalid("YAML", e.marker().line()))?;
        let range = span.byte_range().unwrap_or_default();
        match event {
            Event::Scalar { value, .. } if b.current() == Some(Kind::Object) => {
                b.open(Kind::Field, &value, range);
                continue;
            }
            Event::MappingStart { .. } | Event::SequenceStart { .. } => {
                let is_mapping = matches!(event, Event::MappingStart { .. });
                b.open(if is_mapping { Kind::Object } else { Kind::List }, "", range);
                continue;
            }
            Event::Scalar { value, .. } if value == "true" || value == "false" => {
                b.leaf(Kind::Constant, &value, range);
            }
            Event::Scalar { value, .. } => b.leaf(Kind::Text, &value, whole_scalar(text, range)),
            Event::Alias { .. } => b.leaf(Kind::Other, "", range),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => b.close(),
            _ => continue,
        }
        if b.current() == Some(Kind::Field) {
            b.close();
        }
    }
    Ok(())
}

/// The parser's span for a block scalar leaves out its `|` and takes in the blanks after it.
fn whole_scalar(text: &str, span: std::ops::Range<usize>) -> std::ops::Range<usize> {
    static HEADER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:^|\s)([|>][-+0-9]{0,2})(?:[ \t]+#.*)?$"));
    let end = span.start + text[span.clone()].trim_end().len();
    let before = text[..span.start].trim_end();
    if !text[before.len()..span.start].contains('\n') {
        return span.start..end;
    }
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let header = HEADER.captures(&before[line_start..]).and_then(|found| found.get(1));
    header.map_or(span.start, |header| line_start + header.start())..end
}

fn json(b: &mut Builder, value: &Value) {
    let span = value.start()..value.end();
    match value {
        Value::StringLit(string) => b.leaf(Kind::Text, &string.value, span),
        Value::BooleanLit(flag) => b.leaf(Kind::Constant, &flag.value.to_string(), span),
        Value::NumberLit(number) => b.leaf(Kind::Constant, number.value, span),
        Value::Array(list) => {
            b.add(Kind::List, "", span, |b| list.elements.iter().for_each(|item| json(b, item)));
        }
        Value::Object(object) => b.add(Kind::Object, "", span, |b| {
            for entry in &object.properties {
                let span = entry.start()..entry.end();
                b.add(Kind::Field, entry.name.as_str(), span, |b| json(b, &entry.value));
            }
        }),
        _ => b.leaf(Kind::Other, "", span),
    }
}

fn toml(b: &mut Builder, value: &Spanned<DeValue>) {
    match value.get_ref() {
        DeValue::String(string) => b.leaf(Kind::Text, string, value.span()),
        DeValue::Boolean(flag) => b.leaf(Kind::Constant, &flag.to_string(), value.span()),
        DeValue::Integer(number) => b.leaf(Kind::Constant, &number.to_string(), value.span()),
        DeValue::Array(list) => {
            b.add(Kind::List, "", value.span(), |b| list.iter().for_each(|item| toml(b, item)));
        }
        DeValue::Table(table) => b.add(Kind::Object, "", value.span(), |b| {
            for (key, value) in table {
                b.add(Kind::Field, key.get_ref(), key.span(), |b| toml(b, value));
            }
        }),
        _ => b.leaf(Kind::Other, "", value.span()),
    }
}

fn env(b: &mut Builder, text: &str) {
    for entry in ENV_ENTRY.captures_iter(text) {
        let (Some(key), Some(written)) = (entry.get(1), entry.get(2)) else { continue };
        let raw = written.as_str();
        let between = |quote| raw.strip_prefix(quote)?.strip_suffix(quote);
        let (value, length) = match (between('"'), between('\'')) {
            (Some(inner), _) => (unescape(inner, Language::Env), raw.len()),
            (_, Some(inner)) => (inner.to_owned(), raw.len()),
            _ => {
                let bare = raw.split(" #").next().unwrap_or_default().trim_end();
                (bare.to_owned(), bare.len())
            }
        };
        b.add(Kind::Field, key.as_str(), key.range(), |b| {
            b.leaf(Kind::Text, &value, written.start()..written.start() + length);
        });
    }
}
