//! Tools that are written as classes.

use super::declared::{Declared, Form, fixed_name};
use super::shapes::is_candidate;
use crate::source::project::Project;
use crate::source::tree::{Item, Kind};
use crate::words::{has_word, is_among};

const MAX_BASES: usize = 8;

const RUN_METHODS: &str = "_run _arun run arun run_async execute _execute __call__ _call call \
    forward invoke _invoke handle handler apply run_tool execute_tool";

/// A field of a call or an object, or an attribute of a class.
pub fn setting<'a>(holder: Item<'a>, keys: &[&str]) -> Option<Item<'a>> {
    if !holder.is(Kind::Class) {
        return keys.iter().find_map(|key| holder.field(&[key]));
    }
    let members = holder.body()?.children().filter(|member| keys.contains(&member.name()));
    let attribute = members.filter_map(|m| m.value().or_else(|| m.returns().next())).next();
    let given_to_base = || {
        let mut calls = holder.all_of(Kind::Call).filter(|c| c.path().starts_with("super"));
        calls.find_map(|call| call.field(keys))
    };
    let on_self = || {
        let mut assigned = holder.all_of(Kind::Assign).filter(|a| keys.contains(&a.name()));
        assigned
            .find(|a| a.source().starts_with("self.") || a.source().starts_with("this."))?
            .value()
    };
    let value = attribute.or_else(given_to_base).or_else(on_self)?;
    // Pydantic's `Field(default=…)`.
    Some(if value.name() == "Field" {
        value.field(&["default"]).or(value.arguments().next())?
    } else {
        value
    })
}

pub fn bases(class: Item<'_>) -> impl Iterator<Item = Item<'_>> {
    let bases =
        class.children().filter(|c| matches!(c.kind(), Kind::Name | Kind::Member | Kind::Index));
    bases.map(|base| base.child(0).filter(|_| base.is(Kind::Index)).unwrap_or(base))
}

/// `class`, then the bases above it, as far as the project defines them.
fn lineage<'a>(project: &'a Project, class: Item<'a>) -> Vec<Item<'a>> {
    let mut line = vec![class];
    for next in 0..MAX_BASES {
        let Some(&class) = line.get(next) else { break };
        line.extend(
            bases(class).map(|base| project.resolve(base)).filter(|base| base.is(Kind::Class)),
        );
    }
    line
}

/// A class may describe itself, as in `def schema(self): return {"name": self.name, …}`.
pub fn adopt_class(tool: &mut Declared) {
    let is_single = |class: &Item| {
        class.all().filter(|item| item.kind() == tool.at.kind() && is_candidate(*item)).count() <= 2
    };
    if let Some(class) = tool
        .at
        .inside(Kind::Class)
        .filter(|class| has_word(class.name(), "tool function"))
        .filter(is_single)
    {
        tool.options.push(class);
        tool.handlers.extend(run_methods(class));
    }
}

fn run_methods(class: Item<'_>) -> impl Iterator<Item = Item<'_>> {
    let members = class.body().into_iter().flat_map(Item::children);
    members.filter(|member| is_among(member.name(), RUN_METHODS))
}

pub fn class<'a>(project: &'a Project, class: Item<'a>) -> Option<Declared<'a>> {
    let line = lineage(project, class);
    let is_tool = |base: Item| base.name().ends_with("Tool") || base.name().ends_with("ToolBase");
    if !line.iter().flat_map(|class| bases(*class)).any(is_tool) {
        return None;
    }
    let mut tool = Declared { options: vec![class], ..Declared::new("", class, Form::Class) };
    let mut runs = line.iter().map(|class| run_methods(*class).collect::<Vec<_>>());
    tool.handlers = runs.find(|methods| !methods.is_empty()).unwrap_or_default();
    let is_base = has_word(class.name(), "base abstract") || class.name().starts_with('_');
    let is_described = tool.option(&["description"]).is_some();
    tool.name = match tool.option(&["name", "Name", "NAME", "tool_name"]) {
        Some(name) => fixed_name(project, name)?,
        None if !is_base && (is_described || run_methods(class).next().is_some()) => {
            class.name().to_owned()
        }
        None => return None,
    };
    Some(tool)
}
