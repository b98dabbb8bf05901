//! System prompts in code and configuration: by where a string is sent, by its name, by its words.

use std::sync::LazyLock;

use regex::Regex;

use super::wording::{self, Naming, naming};
use super::{Literal, Prompt, near};
use crate::source::project::Project;
use crate::source::tree::{Item, Key, Kind, Language, Module};
use crate::source::value::{self, evaluate};
use crate::words::{is_among, snake_case};

/// A file without one of these is not worth parsing.
pub static CUE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r#"(?i-u:sys(?:tem)?[_ -]?(?:prompt|m(?:essage|sg)|instr|templ|content|role|text)"#,
        r#"|system["']|system\s*[:=]|[_.]system\b|developer["'_]|backstory|preamble|persona\b|_role ?="#,
        r#"|instructions?["']?\s*[:=(]|prompt\w*["']?\s*[:=])"#,
        r"|You are |You're |Your (?:role|job|task) |Act as |Du bist |Eres |Tu es |你是|あなたは",
    ))
    .expect("a valid pattern")
});

/// Calls whose text is for a person.
const SHOWS: &str = "print log info warn warning error debug input ask confirm alert write \
    markdown toast success echo send reply question describe";
const MAX_HOPS: u8 = 6;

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

#[derive(Clone, Copy, PartialEq)]
enum Role {
    System,
    User,
}

pub fn search<'a>(project: &'a Project, module: &'a Module) -> Strings {
    let mut found = Strings::default();
    for item in module.root().all() {
        let Some((role, slot)) = message(item).or_else(|| named_slot(project, item)) else {
            if reads_as_prompt(project, item) {
                found.candidates.extend(candidate(project, item, item, false));
            }
            continue;
        };
        for string in sources(project, slot, MAX_HOPS) {
            match role {
                Role::System => {
                    let prompt = candidate(project, string, item, true);
                    found
                        .candidates
                        .extend(prompt.filter(|c| !is_notice(project, item, &c.prompt.text)));
                    let parts = string.all().filter(|part| is_operand(*part, string));
                    found.others.extend(parts.map(|part| project.resolve(part).key()));
                }
                Role::User => found.others.push(string.key()),
            }
        }
    }
    found
}

/// Chat interfaces show their own short notices as system messages too.
fn is_notice<'a>(project: &'a Project, message: Item<'a>, text: &str) -> bool {
    let is_own_type = || {
        message.is(Kind::Call)
            && message.child(0).is_some_and(|of| project.resolve(of).is(Kind::Class))
    };
    let calls_model = || {
        ["model", "llm", "ompletion", "Prompt", "prompt"]
            .iter()
            .any(|word| message.module.text.contains(word))
    };
    let handed = message.arguments().find(|given| given.field(&["role"]).is_some());
    let object = handed.unwrap_or(message);
    // What is handed to a display, or says what has just happened, opens no conversation.
    let reports_event = || {
        let taker = object.parent().filter(|parent| parent.is(Kind::Call)).map(Item::name);
        let builds_list = |name| matches!(name, "append" | "push" | "insert" | "unshift");
        taker.is_some_and(|name| {
            !builds_list(name) || text.contains('{') || message.inside(Kind::Catch).is_some()
        })
    };
    matches!(message.kind(), Kind::Call | Kind::Object)
        && text.len() < 200
        && !wording::has_persona(text, 60)
        && (is_own_type()
            || (object.is(Kind::Object)
                && wording::directions(text) == 0
                && message.inside(Kind::List).is_none()
                && (!calls_model() || reports_event())))
}

fn role_named(name: &str) -> Option<Role> {
    match name.to_lowercase().as_str() {
        "system" | "developer" => Some(Role::System),
        "user" | "human" | "assistant" | "ai" => Some(Role::User),
        _ => None,
    }
}

/// `{role, content}`, `("system", text)`, `SystemMessage(text)` and the like.
fn message(item: Item) -> Option<(Role, Item)> {
    let content = || item.field(&["content", "text", "message", "parts", "template"]);
    match item.kind() {
        Kind::List if item.children().count() == 2 => {
            let role = item.child(0).filter(|first| first.is(Kind::Text))?;
            Some((role_named(role.name())?, item.child(1)?))
        }
        Kind::Object | Kind::Call if item.field(&["role"]).is_some() => {
            Some((role_named(item.field(&["role"])?.name())?, content()?))
        }
        Kind::Call => {
            let path = snake_case(&item.path());
            let has = |names: &[&str]| names.iter().any(|name| path.contains(name));
            let role =
                if has(&["system_message", "system_prompt", "from_system", "system_instruction"]) {
                    Role::System
                } else if has(&["human_message", "user_message", "from_user"]) {
                    Role::User
                } else {
                    return None;
                };
            let reads = path.starts_with("get_")
                || has(&["build_", "load_", "_get_", "_replace", "_includes"]);
            Some((role, content().or_else(|| item.arguments().next()).filter(|_| !reads)?))
        }
        _ => None,
    }
}

/// A variable, key, parameter or function whose name says that it gives a system prompt.
fn named_slot<'a>(project: &'a Project, item: Item<'a>) -> Option<(Role, Item<'a>)> {
    if item.is(Kind::Function) {
        let registers =
            |d: Item| matches!(d.name(), "system_prompt" | "instructions" | "dynamic_prompt");
        let gives_prompt =
            naming(item.name()) == Naming::System || item.decorators().any(registers);
        return gives_prompt.then_some((Role::System, item));
    }
    let value = item.value().filter(|_| !item.name().is_empty())?;
    let owner = owner(item);
    let for_agent = || owner.is_some_and(is_agent);
    let is_system = match naming(item.name()) {
        _ if is_translation(item) => false,
        Naming::System => true,
        Naming::Instructions if owner.is_some_and(is_server) => return Some((Role::User, value)),
        Naming::Instructions => for_agent() || (item.name() == "system" && is_request(owner)),
        Naming::Prompt if owner.is_some_and(|call| call.field(&["system"]).is_some()) => {
            return Some((Role::User, value));
        }
        Naming::Prompt => {
            let names_agent = |call: Item| {
                let name = snake_case(call.name());
                name.contains("agent")
                    && !["call", "run", "invoke", "ask", "query"]
                        .iter()
                        .any(|verb| name.starts_with(verb))
            };
            let has_text = || sources(project, value, MAX_HOPS).iter().any(|s| !s.is(Kind::List));
            owner.is_some_and(names_agent) && item.name() == "prompt" && has_text()
        }
        _ => item.name() == "state_modifier",
    };
    is_system.then_some((Role::System, value))
}

/// The call that a field is an argument or an option of, or else its object.
fn owner(field: Item) -> Option<Item> {
    let parent = field.parent().filter(|_| field.is(Kind::Field))?;
    let call = parent.parent().filter(|outer| outer.is(Kind::Call) && parent.is(Kind::Object));
    call.or(Some(parent))
}

fn is_agent(owner: Item) -> bool {
    let name = snake_case(owner.name());
    ["agent", "assistant", "team", "session", "chat"].iter().any(|word| name.contains(word))
        || owner.field(&["model", "tools", "llm", "voice", "handoffs", "messages"]).is_some()
}

fn is_request(owner: Option<Item>) -> bool {
    let is_result = |call: Item| call.name().ends_with("Result");
    owner.is_some_and(|owner| match owner.kind() {
        Kind::Call => !is_result(owner),
        _ => owner.field(&["user", "prompt", "human"]).is_some(),
    })
}

/// An MCP server's `instructions` describe the server to its clients.
fn is_server(owner: Item) -> bool {
    owner.name().ends_with("MCP") || owner.name().ends_with("Server")
}

fn is_translation(item: Item) -> bool {
    const FOLDERS: &str = "locales locale i18n lang translations messages";
    item.module.file.split('/').any(|part| is_among(part, FOLDERS))
}

/// The string expressions that can end up in `slot`.
fn sources<'a>(project: &'a Project, slot: Item<'a>, hops: u8) -> Vec<Item<'a>> {
    let Some(hops) = hops.checked_sub(1) else { return Vec::new() };
    let item = project.resolve(slot);
    let parts: Vec<_> = match item.kind() {
        Kind::If => item.children().skip(1).collect(),
        Kind::Binary if item.name() == "or" => item.children().collect(),
        Kind::Binary if item.name() == "%" => item.child(0).into_iter().collect(),
        Kind::Function => item.returns().collect(),
        Kind::Param => item.value().into_iter().collect(),
        Kind::Object => {
            item.field(&["text", "content", "append", "parts", "template"]).into_iter().collect()
        }
        Kind::List if item.children().any(|part| part.is(Kind::Object)) => {
            item.children().filter(|part| part.field(&["role"]).is_none()).collect()
        }
        Kind::Call if !value::tidies(item) => passed_through(project, item),
        _ if (has_own_words(item) && !only_frames(project, item))
            || joins_constants(project, item) =>
        {
            return vec![item];
        }
        _ => item.all().filter(|part| is_operand(*part, item)).collect(),
    };
    parts.into_iter().take(16).flat_map(|part| sources(project, part, hops)).collect()
}

/// Whether `part` is a name or call that `whole` joins or tidies.
fn is_operand(part: Item, whole: Item) -> bool {
    let is_reference = matches!(part.kind(), Kind::Name | Kind::Member | Kind::Call);
    let joined = |outer: Item| {
        matches!(outer.kind(), Kind::Hole | Kind::Binary | Kind::List)
            || value::tidies(outer) && outer.child(0) != Some(part)
            || outer
                .parent()
                .is_some_and(|call| value::tidies(call) && call.child(0) == Some(outer))
    };
    part != whole && is_reference && part.parent().is_some_and(joined)
}

fn has_own_words(item: Item) -> bool {
    wording::is_prose(&item.all_of(Kind::Text).map(Item::name).collect::<Vec<_>>().join(" "))
}

/// Whether `item` adds just a line to a prompt from elsewhere, as in `f"{prompt}\nToday: {date}"`.
fn only_frames<'a>(project: &'a Project, item: Item<'a>) -> bool {
    let names_prompt = |part: Item| {
        is_operand(part, item)
            && part.name().to_lowercase().contains("prompt")
            && naming(part.name()) >= Naming::Prompt
    };
    item.all_of(Kind::Text).map(|text| text.name().len()).sum::<usize>() < 80
        && item.all().any(names_prompt)
        && evaluate(project, item).is_some_and(|value| value.has_holes)
}

/// Whether `item` is made of several known strings and nothing else.
fn joins_constants<'a>(project: &'a Project, item: Item<'a>) -> bool {
    item.all().filter(|part| is_operand(*part, item)).count() > 1
        && evaluate(project, item).is_some_and(|value| !value.has_holes)
}

/// What a call hands on: its template, its default, or what the function returns.
fn passed_through<'a>(project: &'a Project, call: Item<'a>) -> Vec<Item<'a>> {
    let callee = call.child(0).map(|callee| project.resolve(callee));
    let first =
        || call.field(&["default", "template", "content", "text"]).or(call.arguments().next());
    let part = match call.name() {
        "getenv" | "get" => call.field(&["default"]).or(call.arguments().nth(1)),
        "Field"
        | "field"
        | "Template"
        | "PromptTemplate"
        | "from_template"
        | "fromTemplate"
        | "raw"
        | "useState"
        | "from_text"
        | "prompt_with_handoff_instructions" => first(),
        _ => value::filled(call).or(callee.filter(|callee| callee.is(Kind::Function))),
    };
    part.into_iter().collect()
}

/// Whether `item` is a whole string expression that, by its words and name, is a system prompt.
fn reads_as_prompt<'a>(project: &'a Project, item: Item<'a>) -> bool {
    let is_string = |i: Item| {
        matches!(i.kind(), Kind::Text | Kind::Template)
            || (i.is(Kind::Binary) && i.name() == "+")
            || value::tidies(i)
    };
    let is_lines = |i: Item| {
        i.is(Kind::List)
            && i.parent().is_some_and(|p| naming(p.name()) >= Naming::Prompt && !p.is(Kind::Call))
            && i.children().all(|line| matches!(line.kind(), Kind::Text | Kind::Template))
    };
    if !(is_string(item) || is_lines(item)) || item.source().len() < 20 && !item.is(Kind::List) {
        return false;
    }
    let within = |outer: Item| is_string(outer) || is_lines(outer) || outer.name() == "+=";
    let is_piece = item
        .ancestors()
        .take(3)
        .take_while(|o| !o.is(Kind::Block) && !o.is(Kind::Field))
        .any(within);
    let is_docstring = item.parent().is_some_and(|parent| parent.is(Kind::Block));
    if is_piece || is_docstring || is_shown(item) || is_translation(item) || !has_own_words(item) {
        return false;
    }
    let Some(text) = evaluate(project, item).map(|value| value.text) else { return false };
    if item.all_of(Kind::Text).map(|piece| piece.name().len()).sum::<usize>() < 16 {
        return false;
    }
    let holder = holder(item);
    // Agno and others put an agent's persona in its description.
    let describes_agent = holder.and_then(owner).is_some_and(|o| o.name().ends_with("Agent"));
    match holder.map_or(Naming::Neutral, |holder| naming(holder.name())) {
        Naming::Against => describes_agent && wording::has_persona(&text, 40),
        Naming::Neutral => {
            wording::has_persona(&text, 60) && (text.len() > 150 || wording::directions(&text) > 0)
        }
        Naming::Prompt => wording::has_persona(&text, 400),
        Naming::Instructions | Naming::System => {
            wording::has_persona(&text, 400) || wording::directions(&text) >= 2
        }
    }
}

fn is_shown(item: Item) -> bool {
    let mut outer = item.ancestors().take_while(|outer| !outer.is(Kind::Block)).take(3);
    outer.any(|outer| match outer.kind() {
        Kind::Call => is_among(outer.name(), SHOWS) || outer.name().ends_with("Error"),
        kind => kind == Kind::Raise || (kind == Kind::Other && outer.name() == "markup"),
    })
}

/// The variable, key or function that a string is the value of.
fn holder(string: Item) -> Option<Item> {
    let holds =
        |i: &Item| matches!(i.kind(), Kind::Assign | Kind::Field | Kind::Param | Kind::Function);
    let is_telling =
        |i: &Item| !matches!(i.name(), "" | "default") || i.parent() == Some(i.module.root());
    string.ancestors().filter(holds).find(is_telling)
}

fn candidate<'a>(
    project: &'a Project,
    string: Item<'a>,
    used_at: Item<'a>,
    is_certain: bool,
) -> Option<Candidate> {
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
    Some(Candidate { key: string.key(), prompt, is_certain })
}
