//! Which variable a name means at a place in a script, whichever statement last set it.

use rustc_hash::FxHashSet as HashSet;

use crate::source::tree::{Item, Kind, Language, Module};

/// What can hold a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder<'m> {
    /// A name, and the function that declares it; `None` for a global.
    Variable(&'m str, Option<Item<'m>>),
    /// The `key` of `self.key` or `this.key`, in any class.
    Attribute(&'m str),
    /// What the script's function of this name returns.
    Result(&'m str),
}

/// Each function, with each name that it declares.
pub struct Scopes<'m>(HashSet<(Item<'m>, &'m str)>);

impl<'m> Scopes<'m> {
    pub fn of(module: &'m Module) -> Self {
        let (mut declared, mut shared) = (HashSet::default(), HashSet::default());
        for item in module.root().all() {
            let (list, target) = match item.kind() {
                Kind::Param => (&mut declared, Some(item)),
                Kind::Assign if declares(item) => (&mut declared, item.child(0)),
                Kind::Other if is_sharing(item) => (&mut shared, Some(item)),
                _ => (&mut declared, item.iteration().map(|(target, _)| target)),
            };
            let target = target.filter(|target| !is_part(*target));
            if let Some((target, function)) =
                target.and_then(|t| Some((t, item.inside(Kind::Function)?)))
            {
                list.extend(names(target).map(|name| (function, name.name())));
            }
        }
        Self(&declared - &shared)
    }

    /// What a name, a parameter or `self.key` stands for.
    pub fn holder(&self, item: Item<'m>) -> Holder<'m> {
        if is_own_attribute(item) {
            return Holder::Attribute(item.name());
        }
        let mut functions = item.ancestors().filter(|outer| outer.is(Kind::Function));
        Holder::Variable(item.name(), functions.find(|&f| self.0.contains(&(f, item.name()))))
    }
}

pub fn is_own_attribute(item: Item) -> bool {
    item.is(Kind::Member) && item.child(0).is_some_and(Item::is_self)
}

/// What setting `target` changes: `a, b` is both, and `a[k]` or `a.k` is `a`.
pub fn names(target: Item<'_>) -> impl Iterator<Item = Item<'_>> {
    let is_name = |item: &Item| {
        matches!(item.kind(), Kind::Name | Kind::Param | Kind::Import) || is_own_attribute(*item)
    };
    let is_single = is_part(target) || matches!(target.kind(), Kind::Param | Kind::Import);
    let names = target.all().filter(is_name).take(if is_single { 1 } else { usize::MAX });
    names.filter(|name| !name.is_self() && !matches!(name.name(), "os" | "process"))
}

fn is_part(target: Item) -> bool {
    matches!(target.kind(), Kind::Member | Kind::Index)
}

/// In JavaScript a bare `name = value` sets a variable from further out.
fn declares(assignment: Item) -> bool {
    let before = assignment.module.text[..assignment.span().start].trim_end();
    assignment.module.language == Language::Python
        || ["const", "let", "var", ","].iter().any(|word| before.ends_with(word))
}

fn is_sharing(statement: Item) -> bool {
    ["global ", "nonlocal "].iter().any(|word| statement.source().starts_with(word))
}
