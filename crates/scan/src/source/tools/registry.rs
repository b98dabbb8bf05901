//! Every declared tool once, and which agents are given it.

use std::collections::{HashMap, HashSet};

use super::declared::{self, Declared, Form};
use super::entries::{self, LIST_KEYS, Meaning, added_later, is_agent, is_named_list, lists};
use super::shapes::is_candidate;
use super::{Unresolved, asks};
use crate::source::project::Project;
use crate::source::tree::{Item, Kind, Language, Module};
use crate::words::has_word;

const MAX_DEPTH: usize = 12;
/// How many of the latest tools a ready-made one is compared with.
const MAX_TWINS: usize = 64;
const REMOTE: &str = "the tools of an MCP server";
const DYNAMIC: &str = "tools that are chosen at run time";

/// A call or request that hands tools to a model.
pub struct Site<'a> {
    pub at: Item<'a>,
    /// Indexes of [`Registry::tools`].
    pub tools: Vec<usize>,
}

pub struct Registry<'a, 'f> {
    pub project: &'a Project<'f>,
    pub tools: Vec<Declared<'a>>,
    pub sites: Vec<Site<'a>>,
    pub unresolved: Vec<Unresolved>,
    /// Each tool that passes through an approval wrapper, and that call.
    pub wrapped: HashMap<usize, Item<'a>>,
    by_item: HashMap<Item<'a>, usize>,
    by_owner: HashMap<Item<'a>, Vec<usize>>,
    /// What the list being read has led to so far.
    seen: HashSet<Item<'a>>,
}

impl<'a, 'f> Registry<'a, 'f> {
    pub fn read(project: &'a Project<'f>, modules: &[&'a Module]) -> Self {
        let mut registry = Self {
            project,
            tools: Vec::new(),
            sites: Vec::new(),
            unresolved: Vec::new(),
            wrapped: HashMap::new(),
            by_item: HashMap::new(),
            by_owner: HashMap::new(),
            seen: HashSet::new(),
        };
        let items = || modules.iter().flat_map(|module| module.root().all());
        let mut candidates: Vec<_> = items().filter(|item| is_candidate(*item)).collect();
        // What refers to a declaration comes after it, and a bare object may be part of any.
        candidates.sort_by_key(|item| (item.is(Kind::Object), item.is(Kind::Call)));
        let names: Vec<_> =
            candidates.iter().filter_map(|item| declared::name_parameter(project, *item)).collect();
        for item in candidates {
            let is_taken = item.is(Kind::Object) && registry.by_item.contains_key(&item);
            if let Some(tool) = declared::read(project, item).filter(|_| !is_taken) {
                registry.declare(item, tool);
            }
        }
        let helpers: HashMap<_, _> = names
            .into_iter()
            .filter_map(|name| Some((name.parent()?.function_name(), name)))
            .collect();
        for call in items().filter(|item| item.is(Kind::Call) && !helpers.is_empty()) {
            let name = helpers.get(call.name()).filter(|_| !registry.by_item.contains_key(&call));
            if let Some(tool) = name.and_then(|name| declared::built(project, call, *name)) {
                registry.declare(call, tool);
            }
        }
        for item in items().filter(|item| item.module.language.is_code()) {
            if lists(item).next().is_some()
                || (item.is(Kind::Call) && item.name().ends_with("Agent"))
            {
                registry.add_site(item);
            } else if let Some(list) = item.value().filter(|_| is_named_list(item)) {
                registry.gather(list, item, 0);
            }
        }
        registry
    }

    /// The tool that a function, class, object or call declares or builds.
    pub fn index_of(&self, item: Item<'a>) -> Option<usize> {
        let class = || {
            self.by_item.get(&self.project.resolve(item.child(0).filter(|_| item.is(Kind::Call))?))
        };
        self.by_item.get(&item).or_else(class).copied()
    }

    /// Two declarations that share a function, an object or a class are one tool.
    fn declare(&mut self, item: Item<'a>, tool: Declared<'a>) -> Option<usize> {
        let is_own = |option: &Item| {
            option.field(&["name", "description"]).is_some() || option.is(Kind::Class)
        };
        let parts: Vec<_> =
            tool.options.iter().copied().filter(is_own).chain([item, tool.at]).collect();
        let mut earlier = parts.iter().filter_map(|part| self.by_item.get(part).copied());
        let same = |index: &usize| {
            let known = &self.tools[*index];
            tool.name.is_empty()
                || known.name == tool.name
                || known.form == Form::Class
                || known.at == tool.at
        };
        let (owner, index) = (tool.owner, earlier.find(same));
        let index = match index {
            Some(index) => {
                let known = &mut self.tools[index];
                if known.form == Form::Class && !tool.name.is_empty() {
                    known.name = tool.name;
                }
                known.options.extend(tool.options);
                known.handlers.extend(tool.handlers);
                known.handlers.dedup();
                index
            }
            None if tool.name.is_empty() => {
                self.give_up(item, "a tool whose name is set at run time");
                return None;
            }
            None => {
                self.tools.push(tool);
                self.tools.len() - 1
            }
        };
        for part in parts {
            self.by_item.entry(part).or_insert(index);
        }
        if let Some(owner) = owner {
            self.by_owner.entry(owner).or_default().push(index);
        }
        Some(index)
    }

    /// The same ready-made tool, written the same way earlier in its file.
    fn twin(&self, tool: &Declared<'a>) -> Option<usize> {
        let is_twin = |other: &Declared| {
            other.form == Form::ReadyMade
                && other.at.module.file == tool.at.module.file
                && other.name == tool.name
                && (other.at.is(Kind::Text) || other.at.source() == tool.at.source())
        };
        let mut recent = self.tools.iter().enumerate().rev().take(MAX_TWINS);
        recent.find(|(_, other)| is_twin(other)).map(|(index, _)| index)
    }

    /// In `tools: {weather: weatherTool}`, the key is the name that the model sees.
    fn name_by_key(&mut self, entry: Item<'a>, found: &[usize]) {
        let key =
            entry.parent().filter(|key| key.is(Kind::Field) && !LIST_KEYS.contains(&key.name()));
        if let (Some(key), &[index]) = (key, found) {
            let tool = &mut self.tools[index];
            if tool.at.module.language == Language::JavaScript
                && tool.option(&["name", "id"]).is_none()
                && tool.option(&["inputSchema", "parameters"]).is_some()
                && tool.owner.is_none()
            {
                key.name().clone_into(&mut tool.name);
            }
        }
    }

    fn give_up(&mut self, at: Item, what: &str) {
        self.unresolved.push(Unresolved { place: at.place(), what: what.to_owned() });
    }

    fn add_site(&mut self, at: Item<'a>) {
        self.seen.clear();
        let mut tools = self.by_owner.get(&at).cloned().unwrap_or_default();
        for list in lists(at).chain(added_later(at)) {
            tools.extend(self.gather(list, at, 0));
        }
        tools.sort_unstable();
        tools.dedup();
        if !tools.is_empty() {
            self.sites.push(Site { at, tools });
        }
    }

    /// The tools that an entry of a list stands for.
    fn gather(&mut self, entry: Item<'a>, site: Item<'a>, depth: usize) -> Vec<usize> {
        let item = self.project.resolve(entry);
        if let Some(index) = self.index_of(item) {
            return vec![index];
        }
        if depth > MAX_DEPTH || !self.seen.insert(item) {
            return Vec::new();
        }
        let mut found = self.by_owner.get(&item).cloned().unwrap_or_default();
        let mut parts = added_later(item);
        match entries::meaning(self, entry, item, site) {
            Meaning::Parts(inner) => parts.extend(inner),
            Meaning::Tool(tool) => {
                found.extend(self.twin(&tool).or_else(|| self.declare(tool.at, tool)))
            }
            Meaning::Unknown if found.is_empty() && is_agent(site) => {
                let is_remote = has_word(entry.source(), "mcp") || has_word(item.name(), "mcp");
                self.give_up(entry, if is_remote { REMOTE } else { DYNAMIC });
            }
            Meaning::Unknown => {}
        }
        for part in parts {
            let tools = self.gather(part, site, depth + 1);
            self.name_by_key(part, &tools);
            found.extend(tools);
        }
        if item.is(Kind::Call) && asks::names_approval(item.name()) {
            self.wrapped.extend(found.iter().map(|&index| (index, item)));
        }
        found
    }
}
