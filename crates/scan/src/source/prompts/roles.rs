//! Where code gives a text to a model, and in which role.

use super::sources::sources;
use super::wording::{self, Naming, naming};
use crate::source::project::Project;
use crate::source::tree::{Item, Kind};
use crate::words::{is_among, snake_case};

const MAX_NOTICE_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    System,
    User,
}

/// `{role, content}`, `("system", text)`, `SystemMessage(text)` and the like.
pub fn message(item: Item) -> Option<(Role, Item)> {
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

fn role_named(name: &str) -> Option<Role> {
    match name.to_lowercase().as_str() {
        "system" | "developer" => Some(Role::System),
        "user" | "human" | "assistant" | "ai" => Some(Role::User),
        _ => None,
    }
}

/// A variable, key, parameter or function whose name says that it gives a system prompt.
pub fn named_slot<'a>(project: &'a Project, item: Item<'a>) -> Option<(Role, Item<'a>)> {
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
            let has_text = || sources(project, value).iter().any(|s| !s.is(Kind::List));
            owner.is_some_and(makes_agent) && item.name() == "prompt" && has_text()
        }
        _ => item.name() == "state_modifier",
    };
    is_system.then_some((Role::System, value))
}

/// The call that a field is an argument or an option of, or else its object.
pub fn owner(field: Item) -> Option<Item> {
    let parent = field.parent().filter(|_| field.is(Kind::Field))?;
    let call = parent.parent().filter(|outer| outer.is(Kind::Call) && parent.is(Kind::Object));
    call.or(Some(parent))
}

/// As against a call that runs one, whose `prompt` is the user's.
fn makes_agent(call: Item) -> bool {
    let name = snake_case(call.name());
    let runs = ["call", "run", "invoke", "ask", "query"].iter().any(|verb| name.starts_with(verb));
    name.contains("agent") && !runs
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

pub fn is_translation(item: Item) -> bool {
    const FOLDERS: &str = "locales locale i18n lang translations messages";
    item.module.file.split('/').any(|part| is_among(part, FOLDERS))
}

/// Chat interfaces show their own short notices as system messages too.
pub fn is_notice<'a>(project: &'a Project, message: Item<'a>, text: &str) -> bool {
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
    let is_idle = || {
        object.is(Kind::Object)
            && wording::directions(text) == 0
            && message.inside(Kind::List).is_none()
    };
    matches!(message.kind(), Kind::Call | Kind::Object)
        && text.len() < MAX_NOTICE_BYTES
        && !wording::has_persona(text, wording::FIRST_WORDS)
        && (is_own_type() || (is_idle() && (!calls_model() || reports_event())))
}
