//! One small tree for Python, JavaScript, YAML, JSON, TOML and env files, so that prompts and
//! tools are each found by one piece of logic, whatever they were written in.

mod builder;
mod data;
mod escapes;
mod python;
mod script;

use std::hash::{Hash, Hasher};
use std::ops::Range;

use abatis_core::{Place, Result};

use super::syntax::{self, Source};
use crate::walk::File;

/// What an [`Item`] is. Each comment gives its name, then its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Statements; the root of a file is one.
    Block,
    /// The identifier.
    Name,
    /// The attribute or literal key; the object.
    Member,
    /// No name; the object, then the key.
    Index,
    /// The string's value.
    Text,
    /// `Text` and `Hole` in turn.
    Template,
    /// As written; the expression.
    Hole,
    /// `true`, `false`, `null` or a number.
    Constant,
    /// The callee's last name; the callee, then the arguments.
    Call,
    /// A keyword argument or an entry of an object: its key; the value.
    Field,
    Object,
    List,
    Spread,
    /// The target's last name; the target, then the value.
    Assign,
    /// Its name, if any; `Decorator`s, `Param`s, then a `Block`.
    Function,
    /// Its name; `Decorator`s, the bases, then a `Block`.
    Class,
    Decorator,
    /// A parameter or a declared field: its name; its default and `Type`, if given.
    Param,
    /// The name of an annotated type.
    Type,
    /// A statement or an expression: the test, then each branch.
    If,
    /// The subject, then `Case`s.
    Switch,
    /// The label, if any, then a `Block`.
    Case,
    /// A `Block`, then `Catch`es.
    Try,
    Catch,
    Return,
    Raise,
    /// `break` or `continue`.
    Jump,
    /// The operator, with `and`, `or`, `==` and `!=` spelt so in every language; the operands.
    Binary,
    Not,
    /// The local name, or `*`; the module as `Text`, then the `Name` there unless it is taken whole.
    Import,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    Yaml,
    Json,
    Toml,
    Env,
}

impl Language {
    pub fn of(file: &File) -> Option<Self> {
        let base = file.base_name();
        Some(match file.extension().as_str() {
            "py" => Self::Python,
            _ if syntax::language(file).is_some() => Self::JavaScript,
            "yaml" | "yml" => Self::Yaml,
            "json" | "jsonc" | "json5" => Self::Json,
            "toml" => Self::Toml,
            "env" => Self::Env,
            _ if base.starts_with(".env") || base.starts_with("env.") => Self::Env,
            _ => return None,
        })
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript)
    }
}

/// The items of one file, parents before their children.
pub struct Module {
    pub file: String,
    pub language: Language,
    pub text: String,
    nodes: Vec<Node>,
    /// Every node's name, end to end.
    names: String,
    line_starts: Vec<u32>,
    /// The nodes that give a name its meaning, in order of name.
    bindings: Vec<u32>,
}

struct Node {
    kind: Kind,
    name: Range<u32>,
    span: Range<u32>,
    parent: u32,
    /// The first node after this one's descendants.
    end: u32,
}

impl Module {
    pub fn read(file: &File, language: Language, text: &str) -> Result<Self> {
        if language.is_code() {
            return Self::of_source(&Source::parse(file, text)?);
        }
        data::lower(language, text)?.finish(&file.name, language, text)
    }

    pub fn of_source(source: &Source) -> Result<Self> {
        let root = source.tree.root();
        let (builder, language) = match source.is_python() {
            true => (python::lower(&root), Language::Python),
            false => (script::lower(&root), Language::JavaScript),
        };
        builder.finish(&source.file.name, language, source.tree.source())
    }

    pub fn root(&self) -> Item<'_> {
        Item { module: self, id: 0 }
    }

    /// The assignments, functions, classes, parameters and imports called `name`, in order.
    pub fn bindings(&self, name: &str) -> impl DoubleEndedIterator<Item = Item<'_>> + use<'_> {
        let item = move |&id: &u32| Item { module: self, id };
        let from = &self.bindings[self.bindings.partition_point(|id| item(id).name() < name)..];
        from[..from.partition_point(|id| item(id).name() == name)].iter().map(item)
    }
}

/// A place in a [`Module`].
#[derive(Clone, Copy)]
pub struct Item<'m> {
    pub module: &'m Module,
    id: u32,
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
        self.module.line_starts.partition_point(|&start| start <= self.node().span.start)
    }

    pub fn place(self) -> Place {
        let line = self.line();
        let from_start = &self.module.text[self.module.line_starts[line - 1] as usize..];
        let snippet = from_start.lines().next().unwrap_or_default().trim().to_owned();
        Place { file: self.module.file.clone(), line, event: None, snippet }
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

    /// What an assignment, field, parameter or `return` holds.
    pub fn value(self) -> Option<Self> {
        match self.kind() {
            Kind::Assign => self.child(1),
            Kind::Field | Kind::Param | Kind::Return | Kind::Spread | Kind::Decorator => {
                self.children().find(|child| !child.is(Kind::Type))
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

    /// A function's own `return` values.
    pub fn returns(self) -> impl DoubleEndedIterator<Item = Self> {
        let own = move |item: &Self| item.inside(Kind::Function) == Some(self);
        self.all_of(Kind::Return).filter(own).filter_map(Self::value)
    }

    pub fn decorators(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is(Kind::Decorator)).filter_map(Self::value)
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

#[cfg(test)]
mod tests;
