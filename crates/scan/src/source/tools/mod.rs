//! Every tool that a model can call, with its side effects and its approval gate.

mod asks;
mod calls;
mod classes;
mod conduct;
mod declared;
mod dispatch;
mod effects;
mod entries;
mod expected;
mod findings;
mod framework;
mod gates;
mod graph;
mod handlers;
mod inventory;
mod oversight;
mod registry;
mod shapes;
mod survey;
#[cfg(test)]
mod tests;
mod trifecta;
mod vocabulary;

use std::sync::{LazyLock, Mutex, PoisonError};

use regex::Regex;

pub(crate) use self::declared::Declared;
pub use self::expected::{Asks, Expected};
pub(crate) use self::findings::RULES;
pub use self::inventory::*;

use super::project::Project;
use super::tree::{Language, Module};
use super::unread;
use crate::paths::is_test;
use crate::pattern::regex;
use crate::walk::{File, Folder, with_workers};
use crate::words::has_word;

/// Code without one of these declares no tool, hands none over and oversees none.
static CODE_CUE: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"(?-u)[tT]ool(?:_plain)?[(<]|@[\w.]*(?:tool|_function|_callable|for_llm|\.action)\b|Tool[)\[,.<]|Tool \{"#,
        r#"|(?:[tT]ools|TOOLS)["']?(?: ?=|: [\[{\w]|\(|,\s*\n| \})|ToolNode|bypassPermissions|interrupt_?[bB]efore|toolsets|functions=|mcp_servers="#,
        r#"|input_schema|[iI]nputSchema|["']function["']|FunctionDe[cf]|useCopilotAction|parameters["']?: *[{z]"#,
        r"|CallToolRequest|tool_calls?\b|toolCalls?\b|tool_use\b|tool_name\b",
    ))
});

/// Reads a folder's tools.
pub fn inventory(folder: &Folder, expected: &Expected) -> Inventory {
    let collector = Collector::new(folder);
    let scan = folder.scan(Collector::reads, |file, text| {
        if let Some(language) =
            Language::of(file).filter(|language| Collector::needs(*language, text))
        {
            collector.add(Module::read(file, language, text)?);
        }
        Ok(())
    });
    let mut inventory = collector.finish(expected, |_, _, _| ()).0;
    inventory.findings.extend(unread::findings(folder, &scan.skipped));
    Inventory { read: scan.results.len(), skipped: scan.skipped, ..inventory }
}

/// Takes files one by one, so that a scan which parses them for other ends parses each only once.
pub(super) struct Collector<'f> {
    project: Project<'f>,
    kept: Mutex<Vec<String>>,
}

impl<'f> Collector<'f> {
    pub fn new(folder: &'f Folder) -> Self {
        Self { project: Project::new(folder), kept: Mutex::default() }
    }

    /// Whether a file of this name can hold a product's tools.
    pub fn reads(file: &File) -> bool {
        let may_hold = |language: Language| {
            language.is_code()
                || (matches!(language, Language::Json | Language::Yaml)
                    && has_word(&file.name, "tool tools function functions assistant agent"))
        };
        !file.linked && !is_test(&file.name) && Language::of(file).is_some_and(may_hold)
    }

    /// Whether a file with this text is worth parsing.
    pub fn needs(language: Language, text: &str) -> bool {
        if language.is_code() { CODE_CUE.is_match(text) } else { text.contains("properties") }
    }

    pub fn project(&self) -> &Project<'f> {
        &self.project
    }

    /// Hands `module` back if it has nothing to do with tools.
    pub fn add(&self, module: Module) -> Option<Module> {
        let matters = module.root().all().any(|item| {
            shapes::is_candidate(item)
                || entries::lists(item).next().is_some()
                || dispatch::asks_about_calls(item)
                || entries::is_named_list(item)
                || graph::is_pause(item)
        });
        if matters || module.text.contains("CallToolRequest") || module.text.contains("call_tool()")
        {
            self.kept.lock().unwrap_or_else(PoisonError::into_inner).push(module.file.clone());
            self.project.keep(module);
            return None;
        }
        Some(module)
    }

    /// The inventory, without its count of files read and skipped, and what `then`
    /// makes of the tools while their code is still parsed.
    pub fn finish<T: Send>(
        self,
        expected: &Expected,
        then: impl for<'a> FnOnce(&'a Project<'a>, &'a [Declared<'a>], &'a Inventory) -> T + Send,
    ) -> (Inventory, T) {
        let mut kept = self.kept.into_inner().unwrap_or_else(PoisonError::into_inner);
        kept.sort_unstable();
        let modules: Vec<_> = kept.iter().filter_map(|name| self.project.module(name)).collect();
        with_workers(|| {
            let (inventory, declared) = survey::run(&self.project, &modules, expected);
            let made = then(&self.project, &declared, &inventory);
            (inventory, made)
        })
    }
}
