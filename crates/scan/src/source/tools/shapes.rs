//! Which decorators, calls, objects and classes look like the declaration of a tool.

use super::classes::bases;
use crate::source::tree::{Item, Kind};
use crate::words::{has_word, is_among, words_of};

pub const SCHEMA_KEYS: &[&str] = &[
    "parameters",
    "input_schema",
    "inputSchema",
    "args_schema",
    "params_json_schema",
    "paramsSchema",
    "parametersJsonSchema",
    "parameter_definitions",
];
/// A call or decorator with one of these uses a tool, or is about one.
const USES: &str = "call get list find is has run execute invoke remove handle on before \
    after render format parse check log track update disable mock";

/// Whether `item` has the shape of a declaration, going by its own file alone.
pub fn is_candidate(item: Item) -> bool {
    match item.kind() {
        Kind::Function => item.decorators().any(is_tool_decorator),
        Kind::Call => makes_tool(item),
        Kind::Object => is_schema(item),
        Kind::Class => {
            item.decorators().any(is_tool_decorator)
                || bases(item).any(|base| has_word(base.name(), "tool tools"))
        }
        _ => false,
    }
}

fn names_tool(name: &str) -> bool {
    let is_tool = name.ends_with("ool") || name.ends_with("tool_plain");
    is_tool && has_word(name, "tool") && !is_among(&words_of(name)[0], USES)
}

pub fn is_tool_decorator(decorator: Item) -> bool {
    let on_registry = || {
        decorator
            .receiver()
            .is_some_and(|r| matches!(r.name(), "controller" | "tools" | "registry"))
    };
    match decorator.name() {
        "kernel_function" | "ai_function" | "register_for_llm" | "ai_callable" => true,
        "action" => on_registry(),
        name => names_tool(name) && !has_word(name, "require requires with trace traced"),
    }
}

fn makes_tool(call: Item) -> bool {
    let makes = match call.name() {
        "from_function" | "from_defaults" | "from_schema" | "from" | "define" => {
            call.receiver().is_some_and(|class| class.name().ends_with("Tool"))
        }
        "FunctionDeclaration"
        | "FunctionDefinition"
        | "FunctionSchema"
        | "ToolDefinition"
        | "ToolSpec"
        | "registerToolTask"
        | "zodFunction"
        | "register_function"
        | "add_function"
        | "useCopilotAction" => true,
        name => names_tool(name),
    };
    let is_decorator = call.parent().is_some_and(|parent| parent.is(Kind::Decorator));

    makes && !is_decorator && !call.is_callee() && call.child(1).is_some()
}

/// The value in `TOOLS = {read_file: {…, run: (…) => …}}`, whatever its other keys are called.
pub fn is_table_entry(object: Item) -> bool {
    let mut outer = object.ancestors();
    let is_keyed = outer.next().is_some_and(|key| key.is(Kind::Field) && !key.name().is_empty());
    let code = || object.field(&["run", "execute", "handler", "fn", "func", "function"]);
    is_keyed
        && outer.nth(1).is_some_and(|to| to.is(Kind::Assign) && has_word(to.name(), "tools"))
        && code().is_some_and(|code| matches!(code.kind(), Kind::Function | Kind::Name))
}

fn is_schema(object: Item) -> bool {
    let has = |keys: &[&str]| object.field(keys).is_some();
    if is_table_entry(object) {
        return true;
    } else if !has(&["name", "description"]) {
        return false;
    }
    let is_function = || {
        object.field(&["type"]).is_some_and(|kind| kind.name() == "function")
            || object.parent().is_some_and(|parent| parent.name() == "function")
    };
    let is_json_schema = |schema: Item| schema.field(&["properties"]).is_some();
    if !object.module.language.is_code() {
        return has(&["name"])
            && has(&["description"])
            && object.field(SCHEMA_KEYS).is_some_and(is_json_schema);
    }
    let holder = object.ancestors().find(|outer| outer.is(Kind::Assign) || outer.is(Kind::Field));
    let among_tools = || {
        has_word(&object.module.file, "tool tools")
            || holder.is_some_and(|holder| has_word(holder.name(), "tool tools"))
    };
    let runs = has(&["execute", "handler"]);
    let takes_input = object.field(SCHEMA_KEYS).is_some_and(|schema| {
        !has(&["parameters"]) || is_json_schema(schema) || runs || is_function() || among_tools()
    });
    match (has(&["name"]), has(&["description"])) {
        (true, true) => {
            takes_input || is_function() || ((runs || has(&["schema"])) && among_tools())
        }
        (true, false) => {
            takes_input && (is_function() || among_tools() || has(&["input_schema", "inputSchema"]))
        }
        (false, true) => {
            takes_input
                && object.parent().is_some_and(|p| !p.name().is_empty())
                && (runs || among_tools())
        }
        (false, false) => false,
    }
}
