//! Whether a place in code has a [`Shape`].

use super::format::{Family, Shape};
use super::names::{CallPath, Glob, any_fits, any_spelling_fits};
use crate::source::project::Project;
use crate::source::spellings::Spellings;
use crate::source::tree::{Item, Kind, Language};

impl Shape {
    pub fn is_for(&self, language: Language) -> bool {
        self.language.is_none_or(|own| (own == Family::Python) == (language == Language::Python))
    }

    /// Goes by the last name as written, which costs little and misses only a renamed import.
    pub fn fits<'a>(&self, project: &'a Project, item: Item<'a>) -> bool {
        let named = |listed: &[CallPath], item: Item<'a>| {
            listed.iter().any(|path| path.may_end_in(item.name()))
                && any_spelling_fits(listed, &Spellings::of(project, item))
        };
        self.is_for(item.module.language)
            && match item.kind() {
                Kind::Call => named(&self.call, item) && self.has_settings(project, item),
                Kind::Member => named(&self.member, item),
                Kind::Function => item.decorators().any(|given| named(&self.decorator, given)),
                Kind::Field | Kind::Assign | Kind::Param => self.fits_key(project, item),
                _ => false,
            }
    }

    pub fn fits_call<'a>(&self, project: &'a Project, call: Item<'a>, names: &Spellings) -> bool {
        self.is_for(call.module.language)
            && any_spelling_fits(&self.call, names)
            && self.has_settings(project, call)
    }

    pub fn takes_assignment_to(&self, key: &str) -> bool {
        self.with.is_empty() && any_fits(&self.key, key)
    }

    fn fits_key<'a>(&self, project: &'a Project, item: Item<'a>) -> bool {
        any_fits(&self.key, item.name())
            && (self.is.is_empty() || item.value().is_some_and(|v| is_one_of(project, v, &self.is)))
            && item.parent().is_some_and(|holder| self.has_settings(project, holder))
    }

    fn has_settings<'a>(&self, project: &'a Project, holder: Item<'a>) -> bool {
        let has = |(key, values): (&String, &Vec<Glob>)| {
            argument(holder, key).is_some_and(|given| is_one_of(project, given, values))
        };
        self.with.iter().all(has) && self.without.iter().all(|key| argument(holder, key).is_none())
    }

    /// The arguments of `call` that this shape of a sink takes.
    pub fn taken<'a>(&self, call: Item<'a>) -> Vec<Item<'a>> {
        if self.take.is_empty() {
            return call.arguments().take(1).collect();
        }
        self.take.iter().filter_map(|key| argument(call, key)).collect()
    }
}

fn argument<'a>(holder: Item<'a>, key: &str) -> Option<Item<'a>> {
    match key.parse() {
        Ok(position) => holder.arguments().nth(position),
        Err(_) if key == "receiver" => holder.receiver(),
        Err(_) => holder.field(&[key]),
    }
}

/// Whether `value`, or the default that it falls back on, is one of `listed`.
fn is_one_of<'a>(project: &'a Project, value: Item<'a>, listed: &[Glob]) -> bool {
    let value = project.resolve(value);
    let default = match (value.kind(), value.name()) {
        (Kind::Binary, "or") => value.child(1),
        (Kind::Call, "getenv" | "get") => value.arguments().nth(1),
        _ => None,
    };
    let value = default.map_or(value, |default| project.resolve(default));
    let is_literal = value.is(Kind::Text) || value.is(Kind::Constant);
    any_fits(listed, if is_literal { value.name() } else { value.source() })
}
