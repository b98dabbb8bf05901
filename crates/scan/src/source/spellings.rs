//! The dotted paths that a call or a member goes by.

use super::project::Project;
use super::tree::{Item, Kind};

pub struct Spellings(Vec<String>);

impl Spellings {
    /// As written, as its library spells it, and by what made it: after `s = requests.Session()`,
    /// `s.get(…)` is also `requests.Session.get`.
    pub fn of<'a>(project: &'a Project, item: Item<'a>) -> Self {
        let callee = if item.is(Kind::Call) { item.child(0).unwrap_or(item) } else { item };
        let by_maker = if callee.is(Kind::Name) {
            project.promisified(callee).map(|function| project.full_path(function))
        } else {
            let class = callee.child(0).and_then(|owner| class_of(project, owner));
            class.map(|class| format!("{class}.{}", item.name()))
        };
        let mut paths: Vec<_> =
            [item.path(), project.full_path(item)].into_iter().chain(by_maker).collect();
        paths.dedup();
        Self(paths)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

/// What made `value`, its declared type, or the module in `require("os")` or `__import__("os")`.
fn class_of<'a>(project: &'a Project, value: Item<'a>) -> Option<String> {
    let made = project.resolve(value);
    match (made.kind(), made.name()) {
        (Kind::Call, "require" | "__import__" | "import_module") => {
            Some(project.text(made.arguments().next()?)?.trim_start_matches("node:").to_owned())
        }
        (Kind::Call, _) => Some(project.full_path(made)),
        _ => made.declared_type().map(str::to_owned),
    }
}
