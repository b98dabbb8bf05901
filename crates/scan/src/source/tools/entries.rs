//! Where a program hands tools to a model, and what each entry of such a list stands for.

use super::asks;
use super::declared::{Declared, Form};
use super::registry::Registry;
use super::vocabulary::{self};
use crate::source::project::binding;
use crate::source::tree::{Item, Kind, Language};
use crate::words::{has_word, is_among};

pub const LIST_KEYS: &[&str] = &[
    "tools",
    "toolsets",
    "functions",
    "builtin_tools",
    "function_declarations",
    "functionDeclarations",
    "allowed_tools",
    "allowedTools",
    "mcp_servers",
    "mcpServers",
];
/// Calls that take their tools without a keyword, and the argument's position.
const TAKES_LIST: &[(&str, usize)] = &[
    ("bind_tools", 0),
    ("bindTools", 0),
    ("ToolNode", 0),
    ("ToolExecutor", 0),
    ("FunctionToolset", 0),
    ("initialize_agent", 0),
    ("from_tools", 0),
    ("create_react_agent", 1),
    ("create_agent", 1),
    ("create_tool_calling_agent", 1),
    ("create_openai_tools_agent", 1),
];
/// Methods whose result holds the tools of what they are called on.
const KEEPS_TOOLS: &str = "map filter concat values copy approval_required to_params to_param \
    to_dict";

pub enum Meaning<'a> {
    /// More entries to read.
    Parts(Vec<Item<'a>>),
    /// A tool that is declared nowhere else.
    Tool(Declared<'a>),
    Unknown,
}

/// The lists of tools that `item` hands over.
pub fn lists(item: Item<'_>) -> impl Iterator<Item = Item<'_>> {
    let is_request = || item.field(&["model", "messages"]).is_some() || is_claude_options(item);
    let is_argument = || item.parent().is_some_and(|parent| parent.is(Kind::Call));
    let takes = item.is(Kind::Call) || (item.is(Kind::Object) && is_request() && !is_argument());
    let keyed = takes.then(|| item.fields()).into_iter().flatten();
    let keyed =
        keyed.filter(|field| LIST_KEYS.contains(&field.name()) || grants_everything(*field));
    let position = TAKES_LIST.iter().find(|(name, _)| item.is(Kind::Call) && *name == item.name());
    keyed.filter_map(Item::value).chain(position.and_then(|(_, at)| item.arguments().nth(*at)))
}

/// The Claude Agent SDK's `bypassPermissions`, where nothing takes the shell away.
fn grants_everything(field: Item) -> bool {
    let leaves_shell = |options: Item| {
        let denied = options.field(&["disallowed_tools", "disallowedTools"]);
        options.field(&["tools"]).is_none() && denied.is_none()
    };
    field.value().is_some_and(|mode| mode.name() == BYPASS)
        && field.parent().is_some_and(leaves_shell)
}

pub const BYPASS: &str = "bypassPermissions";

/// A variable such as `tools = [a, b]`, whose way to a model may be too winding to follow.
pub fn is_named_list(item: Item) -> bool {
    item.is(Kind::Assign)
        && ["tools", "Tools", "TOOLS"].iter().any(|end| item.name().ends_with(end))
        && item.value().is_some_and(|list| list.is(Kind::List))
}

pub fn is_claude_options(item: Item) -> bool {
    matches!(item.name(), "ClaudeAgentOptions" | "ClaudeCodeOptions")
        || (item.module.language == Language::JavaScript
            && item.field(&["allowedTools", "permissionMode", "canUseTool"]).is_some())
}

/// Whether a site runs a model, as against passing a list along.
pub fn is_agent(site: Item) -> bool {
    has_word(site.name(), "agent bind")
        || is_claude_options(site)
        || site.field(&["model", "llm", "messages"]).is_some()
}

/// What `append`, `push`, `+=` or `agent.tools = …` adds to a list or an agent after it is made.
pub fn added_later(made: Item<'_>) -> Vec<Item<'_>> {
    let Some(holder) = made.parent().filter(|parent| parent.is(Kind::Assign)) else {
        return Vec::new();
    };
    let is_added_to = [".", " +="]
        .iter()
        .any(|after| made.module.text.contains(&format!("{}{after}", holder.name())));
    if !is_added_to || !matches!(made.kind(), Kind::List | Kind::Call | Kind::Binary) {
        return Vec::new();
    }
    let is_its_list = |list: Item| {
        LIST_KEYS.contains(&list.name())
            && list.child(0).is_some_and(|of| of.name() == holder.name())
    };
    let is_it = |item: Item| item.name() == holder.name() || is_its_list(item);
    let scope = holder.inside(Kind::Function).unwrap_or(made.module.root());
    let additions = scope.all().filter(|item| match item.kind() {
        Kind::Call => {
            matches!(item.name(), "append" | "extend" | "push" | "insert")
                && item.receiver().is_some_and(is_it)
        }
        Kind::Binary => item.name() == "+=" && item.child(0).is_some_and(is_it),
        Kind::Assign => item.child(0).is_some_and(is_its_list),
        _ => false,
    });
    additions.flat_map(|addition| addition.children().skip(1)).collect()
}

fn ready_made<'a>(name: &str, at: Item<'a>) -> Meaning<'a> {
    Meaning::Tool(Declared { options: vec![at], ..Declared::new(name, at, Form::ReadyMade) })
}

fn is_ready_made(name: &str) -> bool {
    vocabulary::ready_made(name).is_some()
}

/// What `entry`, which resolves to `item`, stands for in a list that `site` hands over.
pub fn meaning<'a>(
    registry: &Registry<'a, '_>,
    entry: Item<'a>,
    item: Item<'a>,
    site: Item<'a>,
) -> Meaning<'a> {
    let holder = entry.parent().map(Item::kind);
    let in_list = matches!(holder, Some(Kind::List | Kind::Call));
    let in_table =
        holder == Some(Kind::Field) && entry.parent().and_then(Item::parent) != Some(site);
    let is_plain_function = item.module.language == Language::Python && !item.name().is_empty();
    Meaning::Parts(match item.kind() {
        Kind::List | Kind::Spread | Kind::Binary => item.children().collect(),
        Kind::If => item.children().skip(1).collect(),
        Kind::Text if item.name() == BYPASS => return ready_made("Bash", item),
        Kind::Text if is_claude_options(site) && !item.name().starts_with("mcp__") => {
            return ready_made(item.name(), item);
        }
        Kind::Text | Kind::Constant => Vec::new(),
        Kind::Object => return object(registry, item, in_list),
        Kind::Function if in_list && is_plain_function => {
            return Meaning::Tool(Declared::new(item.name(), item, Form::Function));
        }
        Kind::Function => item.returns().collect(),
        Kind::Class if in_list => {
            return Meaning::Tool(Declared::new(item.name(), item, Form::Schema));
        }
        Kind::Import if in_list && is_ready_made(item.name()) => {
            return ready_made(item.name(), entry);
        }
        Kind::Call => return call(registry, item, in_list || in_table),
        // A comprehension stands for what it goes through.
        Kind::Other if item.child(1).is_some() => {
            item.child(1).and_then(|clause| clause.children().last()).into_iter().collect()
        }
        _ => return Meaning::Unknown,
    })
}

/// An object is a provider's tool, a bare schema, an MCP server or a table of tools.
fn object<'a>(registry: &Registry<'a, '_>, object: Item<'a>, in_list: bool) -> Meaning<'a> {
    let text = |key| object.field(&[key]).and_then(|value| registry.project.text(value));
    match (text("type"), text("name")) {
        (Some("mcp" | "stdio" | "sse" | "http"), _) => Meaning::Unknown,
        (Some("function" | "object"), _) => Meaning::Parts(Vec::new()),
        (Some(kind), name) if in_list => ready_made(name.unwrap_or(kind), object),
        (None, Some(name)) if object.field(&["schema", "parameters"]).is_some() => {
            Meaning::Tool(Declared {
                options: vec![object],
                ..Declared::new(name, object, Form::Schema)
            })
        }
        _ if object.field(&["type", "command", "url", "name"]).is_some() => Meaning::Unknown,
        _ => {
            let values = object.children().filter_map(Item::value);
            Meaning::Parts(values.filter(|value| !value.is(Kind::Text)).collect())
        }
    }
}

/// A call wraps or returns tools; as one entry, it may also make a library's tool.
fn call<'a>(registry: &Registry<'a, '_>, call: Item<'a>, is_entry: bool) -> Meaning<'a> {
    let (project, name) = (registry.project, call.name());
    let callee = project.callee(call);
    let is_tool = |item: &Item<'a>| {
        let item = project.resolve(*item);
        registry.index_of(item).is_some()
            || matches!(item.kind(), Kind::List | Kind::Spread)
            || (item.is(Kind::Function) && !item.name().is_empty())
    };
    let given: Vec<_> = call.arguments().chain(lists(call)).collect();
    let tools: Vec<_> = given.iter().copied().filter(is_tool).collect();
    let is_from_library = || {
        let first = call.path().split('.').next().and_then(|name| binding(call, name));
        first.is_some_and(|found| project.resolve(found).is(Kind::Import))
    };
    let is_single =
        is_ready_made(name) || (name.starts_with(char::is_uppercase) && !has_word(name, "mcp"));
    Meaning::Parts(match (callee, name) {
        (_, "list" | "values" | "tuple" | "sorted") if !given.is_empty() => given,
        _ if is_among(name, KEEPS_TOOLS) => call.receiver().into_iter().chain(tools).collect(),
        _ if asks::names_approval(name) => given,
        (Some(function), _) => function.returns().chain(tools).collect(),
        _ if lists(call).next().is_some() => lists(call).collect(),
        _ if !tools.is_empty() && !is_ready_made(name) => tools,
        _ if is_entry && is_single && is_from_library() => return ready_made(name, call),
        _ => return Meaning::Unknown,
    })
}
