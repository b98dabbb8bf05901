//! A place in a module, and the ways to move from it.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use abatis_core::Place;

use super::{Kind, Module, Node};

/// A place in a [`Module`].
#[derive(Clone, Copy)]
pub struct Item<'m> {
    pub module: &'m Module,
    pub(super) id: u32,
}

/// Names an item after its module is gone.
pub type Key = (String, u32);

impl PartialEq for Item<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.shares_file(*other)
    }
}

impl Eq for Item<'_> {}

impl Hash for Item<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.id, self.module.text.len()).hash(state);
    }
}

impl<'m> Item<'m> {
    fn node(self) -> &'m Node {
        &self.module.nodes[self.id as usize]
    }

    fn at(self, id: u32) -> Self {
        Self { id, ..self }
    }

    fn shares_file(self, other: Self) -> bool {
        std::ptr::eq(self.module, other.module) || self.module.file == other.module.file
    }

    pub fn key(self) -> Key {
        (self.module.file.clone(), self.id)
    }

    /// Its position in [`Self::all`] of the root.
    pub fn index(self) -> usize {
        self.id as usize
    }

    pub fn kind(self) -> Kind {
        self.node().kind
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub fn name(self) -> &'m str {
        let name = &self.node().name;
        &self.module.names[name.start as usize..name.end as usize]
    }

    pub fn span(self) -> Range<usize> {
        self.node().span.start as usize..self.node().span.end as usize
    }

    /// The item as written.
    pub fn source(self) -> &'m str {
        self.module.text.get(self.span()).unwrap_or_default()
    }

    pub fn line(self) -> usize {
        self.module.lines.at(self.span().start) + 1
    }

    pub fn place(self) -> Place {
        let from_start = &self.module.text[self.module.lines.start(self.span().start)..];
        let snippet = from_start.lines().next().unwrap_or_default().trim().to_owned();
        Place { file: self.module.file.clone(), line: self.line(), event: None, snippet }
    }

    pub fn parent(self) -> Option<Self> {
        (self.id != 0).then(|| self.at(self.node().parent))
    }

    /// Nearest first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |item| item.parent())
    }

    /// The nearest ancestor of this kind.
    pub fn inside(self, kind: Kind) -> Option<Self> {
        self.ancestors().find(|item| item.is(kind))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |id: u32| (id < self.node().end).then(|| self.at(id));
        std::iter::successors(within(self.id + 1), move |child| within(child.node().end))
    }

    pub fn child(self, index: usize) -> Option<Self> {
        self.children().nth(index)
    }

    /// This item and everything in it, in the order written.
    pub fn all(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.id..self.node().end).map(move |id| self.at(id))
    }

    pub fn all_of(self, kind: Kind) -> impl DoubleEndedIterator<Item = Self> {
        self.all().filter(move |item| item.is(kind))
    }

    pub fn contains(self, other: Self) -> bool {
        (self.id..self.node().end).contains(&other.id) && self.shares_file(other)
    }

    /// Whether this item ends before `other`, in the same file, starts.
    pub fn precedes(self, other: Self) -> bool {
        self.node().end <= other.id
    }

    /// The [`Module::bindings`] of `name` inside this item; with `before`, only those ahead of that.
    pub fn bindings(
        self,
        name: &str,
        before: Option<Self>,
    ) -> impl DoubleEndedIterator<Item = Self> + use<'m> {
        let end = before.map_or(self.node().end, |at| at.id.clamp(self.id, self.node().end));
        self.module.bindings_among(name, self.id..end)
    }

    pub fn is_self(self) -> bool {
        self.is(Kind::Name) && matches!(self.name(), "self" | "this")
    }

    /// Whether its parent calls it.
    pub fn is_callee(self) -> bool {
        self.parent().is_some_and(|call| call.is(Kind::Call) && call.child(0) == Some(self))
    }

    /// The expression in a template's hole; anything else is itself.
    pub fn without_hole(self) -> Self {
        self.child(0).filter(|_| self.is(Kind::Hole)).unwrap_or(self)
    }

    /// The target of a `for … in` or `for … of`, and what it goes through.
    pub fn iteration(self) -> Option<(Self, Self)> {
        let (target, over) = (self.child(0).filter(|_| self.is(Kind::Other))?, self.child(1)?);
        let between = self.module.text.get(target.span().end..over.span().start)?;
        let keyword = between.split([' ', '\n', '(']).find(|word| !word.is_empty())?;
        matches!(keyword, "in" | "of").then_some((target, over))
    }

    /// What an assignment, field, parameter or `return` holds.
    pub fn value(self) -> Option<Self> {
        match self.kind() {
            Kind::Assign => self.child(1),
            Kind::Field | Kind::Param | Kind::Return | Kind::Spread | Kind::Decorator => {
                self.children().find(|child| !matches!(child.kind(), Kind::Type | Kind::Aside))
            }
            _ => None,
        }
    }

    /// A call's arguments that have no keyword.
    pub fn arguments(self) -> impl Iterator<Item = Self> {
        self.children().skip(1).filter(move |child| self.is(Kind::Call) && !child.is(Kind::Field))
    }

    /// What a method is called on.
    pub fn receiver(self) -> Option<Self> {
        self.child(0).filter(|callee| callee.is(Kind::Member))?.child(0)
    }

    /// An object's entries, or a call's keyword arguments and the entries of its option objects.
    pub fn fields(self) -> impl Iterator<Item = Self> {
        let options = self.arguments().filter(|argument| argument.is(Kind::Object));
        self.children().chain(options.flat_map(Self::children)).filter(|item| item.is(Kind::Field))
    }

    /// The value of the first field whose key is one of `keys`.
    pub fn field(self, keys: &[&str]) -> Option<Self> {
        self.fields().find(|field| keys.contains(&field.name()))?.value()
    }

    /// `a.b.c` for a name, a member or a call of one. A call along the way is left out.
    pub fn path(self) -> String {
        let base = || self.child(0).map(Self::path).unwrap_or_default();
        match self.kind() {
            Kind::Name => self.name().to_owned(),
            Kind::Member => format!("{}.{}", base(), self.name()),
            Kind::Call | Kind::Index => base(),
            _ => String::new(),
        }
    }
}
