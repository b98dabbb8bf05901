//! The ways in which frameworks declare a tool: a decorator, a call, a schema or a class.

use super::classes::{adopt_class, class, setting};
use super::shapes::{SCHEMA_KEYS, is_table_entry, is_tool_decorator};
use crate::source::project::Project;
use crate::source::tree::{Item, Kind, Language};
use crate::source::value::evaluate;

const NAME_KEYS: &[&str] = &["name", "name_override", "tool_name", "toolName", "id"];
#[rustfmt::skip]
const HANDLER_KEYS: &[&str] = &[
    "execute", "handler", "func", "fn", "function", "coroutine", "async_fn", "on_invoke_tool",
    "invoke", "run", "handle", "callback", "cb", "generate",
];
const MAX_NAME_BYTES: usize = 80;

/// A tool as its source declares it.
pub struct Declared<'a> {
    pub name: String,
    pub at: Item<'a>,
    pub form: Form,
    /// The calls, objects and classes that hold its settings.
    pub options: Vec<Item<'a>>,
    /// The code that a call to it runs.
    pub handlers: Vec<Item<'a>>,
    /// The agent, server or toolset that it is registered on.
    pub owner: Option<Item<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Function,
    Call,
    Schema,
    Class,
    /// Supplied by a library or a provider.
    ReadyMade,
}

impl<'a> Declared<'a> {
    pub fn new(name: &str, at: Item<'a>, form: Form) -> Self {
        let handlers = Some(at).filter(|at| at.is(Kind::Function)).into_iter().collect();
        Self { name: name.to_owned(), at, form, options: Vec::new(), handlers, owner: None }
    }

    pub fn lacks_code(&self) -> bool {
        let is_agent = matches!(self.at.name(), "as_tool" | "asTool");
        self.handlers.is_empty() && self.form != Form::ReadyMade && !is_agent
    }

    /// A provider's tool, such as `{type: "bash_20250124"}`, whose calls the project's own code runs.
    pub fn is_only_described(&self) -> bool {
        self.form == Form::ReadyMade && self.at.is(Kind::Object)
    }

    pub fn option(&self, keys: &[&str]) -> Option<Item<'a>> {
        self.options.iter().find_map(|holder| setting(*holder, keys))
    }

    pub fn description(&self, project: &'a Project) -> String {
        let given = self.option(&["description", "description_override"]);
        let in_order = || self.options.first()?.arguments().nth(1);
        let docstring = || self.handlers.first()?.docstring();
        let written = [given, in_order(), docstring()].into_iter().flatten();
        written
            .filter_map(|text| evaluate(project, text))
            .next()
            .map(|v| v.text)
            .unwrap_or_default()
    }
}

/// The tool that a candidate declares. Its name is empty if it is known only at run time.
pub fn read<'a>(project: &'a Project, item: Item<'a>) -> Option<Declared<'a>> {
    match item.kind() {
        _ if item.decorators().any(is_tool_decorator) => decorated(project, item),
        Kind::Call => called(project, item),
        Kind::Object => schema(project, item),
        _ => class(project, item),
    }
}

/// The name that `value` gives, if it is fixed.
pub fn fixed_name<'a>(project: &'a Project, value: Item<'a>) -> Option<String> {
    let given_to_base = || {
        let class = value
            .inside(Kind::Class)
            .filter(|_| matches!(&*value.path(), "self.name" | "this.name"))?;
        let call = class
            .all_of(Kind::Call)
            .find(|call| call.path().starts_with("super") && call.child(1).is_some())?;
        evaluate(project, call.field(&["name"]).or(call.arguments().next())?)
    };
    let name =
        given_to_base().or_else(|| evaluate(project, value)).filter(|name| !name.has_holes)?.text;
    (!name.is_empty() && name.len() <= MAX_NAME_BYTES).then_some(name)
}

fn decorated<'a>(project: &'a Project, function: Item<'a>) -> Option<Declared<'a>> {
    let decorator = function.decorators().find(|d| is_tool_decorator(*d))?;
    let first = decorator.arguments().next().filter(|_| decorator.name() != "action");
    let given = decorator.field(NAME_KEYS).or(first).and_then(|name| fixed_name(project, name));
    let callee = if decorator.is(Kind::Call) { decorator.child(0)? } else { decorator };
    Some(Declared {
        options: vec![decorator],
        owner: callee.child(0).map(|owner| project.resolve(owner)),
        ..Declared::new(given.as_deref().unwrap_or(function.name()), function, Form::Function)
    })
}

/// `holder`, with the objects that it is given or that are spread into it.
fn options_of<'a>(project: &'a Project, holder: Item<'a>) -> Vec<Item<'a>> {
    let mut options = vec![holder];
    // `mcp.tool(name=…)(function)`.
    options.extend(holder.child(0).filter(|callee| holder.is(Kind::Call) && callee.is(Kind::Call)));
    options.extend(holder.arguments().map(|a| project.resolve(a)).filter(|a| a.is(Kind::Object)));
    let spread =
        options.iter().flat_map(|option| option.children()).filter(|part| part.is(Kind::Spread));
    let nested =
        options.iter().filter_map(|option| option.field(&["schema", "definition", "function"]));
    let inner = spread.filter_map(Item::value).chain(nested).map(|inner| project.resolve(inner));
    let inner: Vec<_> = inner.filter(|inner| inner.is(Kind::Object)).collect();
    [options, inner].concat()
}

fn called<'a>(project: &'a Project, call: Item<'a>) -> Option<Declared<'a>> {
    let mut tool =
        Declared { options: options_of(project, call), ..Declared::new("", call, Form::Call) };
    let maker = call.child(0).filter(|callee| callee.is(Kind::Call)).unwrap_or(call);
    tool.owner = maker.receiver().map(|owner| project.resolve(owner));
    let keyed = tool.option(HANDLER_KEYS).filter(|handler| !handler.is(Kind::Object));
    tool.handlers = keyed.or_else(|| code_argument(project, call)).into_iter().collect();
    let leading = maker.arguments().next().filter(|first| {
        call.arguments().count() + usize::from(maker != call) > 1
            && !matches!(project.resolve(*first).kind(), Kind::Function | Kind::Object)
    });
    if tool.handlers.is_empty() {
        adopt_class(&mut tool);
    }
    let written = tool.option(NAME_KEYS).or(leading);
    if !declares(project, &tool, written.is_some()) {
        return None;
    }
    let function = tool.handlers.first().map(|handler| project.resolve(*handler));
    let function = function.filter(|code| {
        matches!(code.kind(), Kind::Function | Kind::Class)
            && code.module.language == Language::Python
    });
    if let Some(name) = written {
        tool.name = fixed_name(project, name).unwrap_or_default();
        let holder = name.parent().and_then(Item::parent).filter(|holder| holder.is(Kind::Object));
        tool.at = holder.filter(|holder| !call.contains(*holder)).unwrap_or(call);
    } else if let Some(function) = function.filter(|function| !function.name().is_empty()) {
        (tool.name, tool.at) =
            (renamed(project, call).unwrap_or(function.name()).to_owned(), function);
    } else if tool.option(&["description"]).is_some_and(|text| !is_passed_on(project, text)) {
        tool.name = holder_name(call)?.to_owned();
    }
    Some(tool)
}

/// Whether a description comes from another tool, as it does in a wrapper.
fn is_passed_on<'a>(project: &'a Project, description: Item<'a>) -> bool {
    let owner = description
        .all_of(Kind::Member)
        .find(|part| part.name() == "description")
        .and_then(|part| part.child(0));
    let is_given =
        |value: Item<'a>| matches!(project.resolve(value).kind(), Kind::Param | Kind::Name);
    project.resolve(description).is(Kind::Param) || owner.is_some_and(is_given)
}

/// The last argument that is a function, or a wrapper around one.
fn code_argument<'a>(project: &'a Project, call: Item<'a>) -> Option<Item<'a>> {
    let takes_model = call.name() == "tool" && call.arguments().count() == 1;
    let is_code = |item: Item<'a>| match project.resolve(item).kind() {
        Kind::Class => takes_model,
        kind => kind == Kind::Function,
    };
    let wraps = |last: &Item<'a>| {
        call.arguments().count() > 2 && last.is(Kind::Call) && last.all().any(is_code)
    };
    call.arguments()
        .filter(|given| is_code(*given))
        .last()
        .or_else(|| call.arguments().last().filter(wraps))
}

/// Whether a call makes a tool, as against setting up a ready-made one or passing one along.
fn declares<'a>(project: &'a Project, tool: &Declared<'a>, is_named: bool) -> bool {
    let call = tool.at;
    let callee = call.child(0).map(|callee| project.resolve(callee).kind());
    let is_own_helper = matches!(callee, Some(Kind::Function | Kind::Class));
    let is_described =
        tool.option(&["description", "tool_description", "toolDescription"]).is_some();
    let has_schema = tool.option(SCHEMA_KEYS).is_some();
    let registers = matches!(call.name(), "registerTool" | "add_tool" | "asTool" | "as_tool")
        || (call.name() == "tool" && !is_own_helper);
    match tool.handlers.is_empty() {
        true => has_schema || (is_named && (is_described || registers)),
        false => is_named || is_described || has_schema || !is_own_helper,
    }
}

/// The name given afterwards, as in `search = tool(f)` and then `search.name = "Search"`.
fn renamed<'a>(project: &'a Project, call: Item<'a>) -> Option<&'a str> {
    let is_for_call = |set: &Item<'a>| {
        set.child(0).and_then(|to| to.child(0)).is_some_and(|of| project.resolve(of) == call)
    };
    project.text(call.module.bindings("name").find(is_for_call)?.value()?)
}

/// The key, variable or function that a tool with no name of its own goes by.
fn holder_name(tool: Item<'_>) -> Option<&str> {
    let holds = |outer: &Item| matches!(outer.kind(), Kind::Field | Kind::Assign | Kind::Function);
    tool.ancestors().filter(holds).map(Item::name).find(|name| !name.is_empty())
}

/// The parameter that gives a schema its name, if a helper such as `schema(name, …)` builds it.
pub fn name_parameter<'a>(project: &'a Project, object: Item<'a>) -> Option<Item<'a>> {
    let name = object.field(&["name"]).filter(|_| object.is(Kind::Object))?;
    Some(project.resolve(name)).filter(|name| name.is(Kind::Param))
}

/// The tool that `call` declares, if it calls the helper that has the parameter `name`.
pub fn built<'a>(project: &'a Project, call: Item<'a>, name: Item<'a>) -> Option<Declared<'a>> {
    let is_helper = project.callee(call).is_some_and(|callee| name.parent() == Some(callee));
    let given = fixed_name(project, call.argument_for(name).filter(|_| is_helper)?)?;
    Some(Declared {
        options: options_of(project, call),
        handlers: code_argument(project, call).into_iter().collect(),
        ..Declared::new(&given, call, Form::Schema)
    })
}

fn schema<'a>(project: &'a Project, object: Item<'a>) -> Option<Declared<'a>> {
    let mut tool = Declared {
        options: options_of(project, object),
        ..Declared::new("", object, Form::Schema)
    };
    // `{schema: {name, …}, handler}` and `{type: "function", function: {name, …}}`.
    let outer = object
        .parent()
        .filter(|p| matches!(p.name(), "schema" | "definition" | "function" | "tool"));
    tool.options.extend(outer.and_then(Item::parent).filter(|outer| outer.is(Kind::Object)));
    tool.handlers = tool
        .option(HANDLER_KEYS)
        .filter(|h| !matches!(h.kind(), Kind::Object | Kind::Text))
        .into_iter()
        .collect();
    adopt_class(&mut tool);
    tool.name = match object.field(&["name"]) {
        Some(name) => fixed_name(project, name)?,
        None if is_table_entry(object) => holder_name(object)?.to_owned(),
        None if is_passed_on(project, object.field(&["description"])?) => return None,
        None => holder_name(object)?.to_owned(),
    };
    Some(tool)
}
