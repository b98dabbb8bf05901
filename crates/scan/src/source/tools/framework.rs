//! Which framework a tool is written for.

use super::declared::{Declared, Form};
use crate::source::tree::{Item, Kind};
use crate::words::has_word;

pub const MCP: &str = "mcp";
pub const VERCEL_AI: &str = "vercel-ai";

/// Each framework, and how the names of its modules start.
const MODULES: &[(&str, &[&str])] = &[
    ("claude-agent-sdk", &["claude_agent_sdk", "claude_code_sdk", "@anthropic-ai/claude-"]),
    ("openai-agents", &["agents", "@openai/agents"]),
    ("crewai", &["crewai"]),
    ("pydantic-ai", &["pydantic_ai"]),
    ("langchain", &["langchain", "langgraph", "deepagents", "@langchain/"]),
    (VERCEL_AI, &["ai", "@ai-sdk/"]),
    ("google-adk", &["google.adk"]),
    ("agno", &["agno", "phi"]),
    ("llamaindex", &["llama_index", "llamaindex"]),
    ("mastra", &["@mastra/"]),
    (MCP, &["mcp", "fastmcp", "@modelcontextprotocol/", "agents/mcp", "mcp-handler"]),
];

fn of_import(import: Item) -> Option<&'static str> {
    let module = import.child(0)?.name();
    let starts = |start: &&str| {
        let rest = module.strip_prefix(start);
        rest.is_some_and(|rest| {
            rest.is_empty()
                || start.ends_with(['/', '-'])
                || rest.starts_with(['.', '_'])
                || (rest.starts_with('/') && start.len() > 6)
        })
    };
    MODULES.iter().find(|(_, modules)| modules.iter().any(starts)).map(|(name, _)| *name)
}

/// By where its decorator, factory or server was imported from; failing that, by its file's
/// imports, and then by those of the files that `use` it.
pub fn of<'a>(tool: &Declared<'a>, used_at: impl Iterator<Item = Item<'a>>) -> &'static str {
    let makers = tool.owner.into_iter().chain(tool.options.first().copied());
    let by_maker = makers.into_iter().find_map(|maker| {
        let path = maker.path();
        let first = if maker.is(Kind::Import) { maker.name() } else { path.split('.').next()? };
        maker.module.bindings(first).filter(|found| found.is(Kind::Import)).find_map(of_import)
    });
    let on_server = tool.owner.is_some_and(|owner| {
        let name = owner.name().to_lowercase();
        name.contains("mcp") || name.ends_with("server")
    });
    let has_mcp_keys = tool.form == Form::Schema
        && tool.option(&["inputSchema", "annotations"]).is_some()
        && tool.option(&["execute"]).is_none();
    let has_hints =
        tool.option(&["annotations"]).is_some_and(|hints| hints.source().contains("Hint"));
    let by_file = |at: Item| at.module.root().all_of(Kind::Import).find_map(of_import);
    // `context.tool(name, {inputSchema}, …)`, with the SDK behind the project's own package.
    let on_own_wrapper = || {
        let mut modules = tool.at.module.root().all_of(Kind::Import).filter_map(|i| i.child(0));
        tool.owner.is_some()
            && tool.option(&["inputSchema"]).is_some()
            && modules.any(|m| has_word(m.name(), "mcp") && !has_word(m.name(), "client"))
    };
    let is_raw = tool.form == Form::Schema && !has_mcp_keys;
    by_maker
        .or((on_server || has_mcp_keys || has_hints).then_some(MCP))
        .or_else(|| {
            std::iter::once(tool.at)
                .chain(used_at)
                .find_map(by_file)
                .filter(|name| !is_raw || *name != "langchain")
        })
        .or((has_word(&tool.at.module.file, "mcp") || on_own_wrapper()).then_some(MCP))
        .unwrap_or(if is_raw { "schema" } else { "other" })
}
