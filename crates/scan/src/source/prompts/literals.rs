//! System prompts in code and configuration: by where a string is sent, by its name, by its words.

use std::sync::LazyLock;

use regex::Regex;

use super::likeness::{holder, reads_as_prompt};
use super::roles::{Role, is_notice, message, named_slot};
use super::sources::{is_operand, sources};
use super::{Literal, Prompt, near, wording};
use crate::pattern::regex;
use crate::source::project::Project;
use crate::source::tree::{Item, Key, Kind, Language, Module};
use crate::source::value::evaluate;

/// A file without one of these is not worth parsing.
pub static CUE: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"(?i-u:sys(?:tem)?[_ -]?(?:prompt|m(?:essage|sg)|instr|templ|content|role|text)"#,
        r#"|system["']|system\s*[:=]|[_.]system\b|developer["'_]|backstory|preamble|persona\b|_role ?="#,
        r#"|instructions?["']?\s*[:=(]|prompt\w*["']?\s*[:=])"#,
        r"|You are |You're |Your (?:role|job|task) |Act as |Du bist |Eres |Tu es |你是|あなたは",
    ))
});

/// A string that may be a system prompt.
pub struct Candidate {
    pub key: Key,
    pub prompt: Prompt,
    /// Sent or named as a system prompt, as against only reading like one.
    pub is_certain: bool,
}

#[derive(Default)]
pub struct Strings {
    pub candidates: Vec<Candidate>,
    /// Strings that are sent as a user's message, or are only part of a longer prompt.
    pub others: Vec<Key>,
}

pub fn search<'a>(project: &'a Project, module: &'a Module) -> Strings {
    let mut found = Strings::default();
    for item in module.root().all() {
        let Some((role, slot)) = message(item).or_else(|| named_slot(project, item)) else {
            if reads_as_prompt(project, item) {
                found.candidates.extend(candidate(project, item, item));
            }
            continue;
        };
        for string in sources(project, slot) {
            if role == Role::User {
                found.others.push(string.key());
                continue;
            }
            let sent = candidate(project, string, item)
                .filter(|c| !is_notice(project, item, &c.prompt.text));
            found.candidates.extend(sent.map(|sent| Candidate { is_certain: true, ..sent }));
            let parts = string.all().filter(|part| is_operand(*part, string));
            found.others.extend(parts.map(|part| project.resolve(part).key()));
        }
    }
    found
}

fn candidate<'a>(project: &'a Project, string: Item<'a>, used_at: Item<'a>) -> Option<Candidate> {
    let value = evaluate(project, string).filter(|value| wording::is_prose(&value.text))?;
    let holder = holder(string);
    let direct = holder.filter(|holder| string.parent() == Some(*holder));
    let kind = match (string.module.language, value.has_holes) {
        _ if string.is(Kind::List) => Literal::Lines,
        (Language::Python, false) => Literal::Python,
        (Language::Python, true) => Literal::PythonFormat,
        (Language::JavaScript, false) => Literal::JavaScript,
        (Language::JavaScript, true) => Literal::JavaScriptTemplate,
        (Language::Yaml, _) => Literal::Yaml,
        (Language::Json, _) => Literal::Json,
        (Language::Toml, _) => Literal::Toml,
        (Language::Env, _) => Literal::Env,
    };
    let prompt = Prompt {
        file: string.module.file.clone(),
        line: direct.unwrap_or(string).line(),
        name: holder.map_or("system", Item::name).to_owned(),
        text: value.text,
        span: string.span(),
        kind,
        model: near::model_in_call(project, used_at),
        provider: None,
        key_variable: None,
        used_in: used_at.module.file.clone(),
    };
    Some(Candidate { key: string.key(), prompt, is_certain: false })
}
