//! One small tree for Python, JavaScript, YAML, JSON, TOML and env files, so that prompts and
//! tools are each found by one piece of logic, whatever they were written in.

mod builder;
mod code;
mod data;
mod escapes;
mod functions;
mod item;
mod python;
mod script;

use std::ops::Range;

use abatis_core::Result;

pub use self::functions::Slot;
pub use self::item::{Item, Key};
use super::syntax::{self, Source};
use crate::lines::Lines;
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
    /// A key, an annotation or a default with a call in it; that expression.
    Aside,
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
    lines: Lines,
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
        let language = if source.is_python() { Language::Python } else { Language::JavaScript };
        let mut builder = builder::Builder::new();
        builder.children(&source.tree.root());
        builder.finish(&source.file.name, language, source.tree.source())
    }

    pub fn root(&self) -> Item<'_> {
        Item { module: self, id: 0 }
    }

    /// The assignments, functions, classes, parameters and imports called `name`, in order.
    pub fn bindings(&self, name: &str) -> impl DoubleEndedIterator<Item = Item<'_>> + use<'_> {
        self.bindings_among(name, 0..u32::MAX)
    }

    fn bindings_among(
        &self,
        name: &str,
        ids: Range<u32>,
    ) -> impl DoubleEndedIterator<Item = Item<'_>> + use<'_> {
        let item = move |&id: &u32| Item { module: self, id };
        let place =
            |bound| self.bindings.partition_point(|id| (item(id).name(), *id) < (name, bound));
        self.bindings[place(ids.start)..place(ids.end)].iter().map(item)
    }
}

#[cfg(test)]
mod tests;
