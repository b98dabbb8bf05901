//! What a name refers to, within a file and through its imports.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::tree::{Item, Kind, Language, Module};
use crate::paths::{self, folders_above};
use crate::walk::Folder;

/// How many names and imports one look-up may pass through; it also ends cycles.
const MAX_HOPS: u8 = 12;
/// How many declarations of a name one look-up weighs in a scope.
const MAX_DECLARATIONS: usize = 500;
const MANIFESTS: &[&str] = &["package.json", "pyproject.toml", "setup.py", "requirements.txt"];
#[rustfmt::skip]
const SCRIPT_ENDINGS: &[&str] = &[
    ".ts", ".tsx", ".js", ".mjs", ".jsx", ".cjs", ".mts", "/index.ts", "/index.js", "/index.tsx", "",
];

/// The files of a folder, each parsed when an import first leads to it.
pub struct Project<'f> {
    pub folder: &'f Folder,
    modules: HashMap<&'f str, OnceLock<Option<Box<Module>>>>,
    /// The folders that hold a manifest.
    packages: HashSet<&'f str>,
}

impl<'f> Project<'f> {
    pub fn new(folder: &'f Folder) -> Self {
        let modules = folder.files.iter().map(|file| (file.name.as_str(), OnceLock::new()));
        let manifests = folder.files.iter().filter(|file| MANIFESTS.contains(&file.base_name()));
        let packages = manifests.filter_map(|file| folders_above(&file.name).next()).collect();
        Self { folder, modules: modules.collect(), packages }
    }

    pub fn module(&self, name: &str) -> Option<&Module> {
        let load = || {
            let file = self.folder.file(name)?;
            Module::read(file, Language::of(file)?, &file.read().ok()?).ok().map(Box::new)
        };
        self.modules.get(name)?.get_or_init(load).as_deref()
    }

    /// Takes a module that is already parsed.
    pub fn keep(&self, module: Module) {
        if let Some(slot) = self.modules.get(module.file.as_str()) {
            let _ = slot.set(Some(Box::new(module)));
        }
    }

    /// Whether two files have the same nearest manifest above them.
    pub fn same_package(&self, a: &str, b: &str) -> bool {
        let package = |file: &str| {
            folders_above(file).find(|folder| self.packages.contains(folder)).map(str::to_owned)
        };
        package(a) == package(b)
    }

    /// What `item` stands for, as far as names, members and imports can be followed.
    pub fn resolve<'a>(&'a self, item: Item<'a>) -> Item<'a> {
        self.follow(item, MAX_HOPS)
    }

    /// The project's own function that `call` runs.
    pub fn callee<'a>(&'a self, call: Item<'a>) -> Option<Item<'a>> {
        let callee = self.resolve(call.child(0).filter(|_| call.is(Kind::Call))?);
        callee.is(Kind::Function).then_some(callee)
    }

    /// The string that `item` stands for, if it is a plain one.
    pub fn text<'a>(&'a self, item: Item<'a>) -> Option<&'a str> {
        Some(self.resolve(item)).filter(|value| value.is(Kind::Text)).map(Item::name)
    }

    /// Every string in an expression, and in the constants that it names.
    pub fn texts<'a>(&'a self, expression: Item<'a>) -> Vec<&'a str> {
        let values = expression.all().map(|part| self.resolve(part));
        let values = values
            .filter(|value| !matches!(value.kind(), Kind::Function | Kind::Class | Kind::Block));
        values.flat_map(Item::all).filter_map(|part| self.text(part)).collect()
    }

    /// The `exec` of `const run = promisify(exec)`, given `run`.
    pub fn promisified<'a>(&'a self, name: Item<'a>) -> Option<Item<'a>> {
        Some(self.resolve(name)).filter(|made| made.name() == "promisify")?.arguments().next()
    }

    /// A call's path with its first name spelt as its library does: after
    /// `from os import remove as rm`, `rm(x)` gives `os.remove`.
    pub fn full_path(&self, item: Item) -> String {
        let path = item.path();
        let first = path.split('.').next().unwrap_or_default();
        let Some(import) = binding(item, first).filter(|found| found.is(Kind::Import)) else {
            return path;
        };
        let parts = import.children().map(Item::name).filter(|&part| part != "default");
        let origin = parts.collect::<Vec<_>>().join(".").replace('/', ".");
        format!("{}{}", origin.trim_start_matches("node:"), &path[first.len()..])
    }

    fn follow<'a>(&'a self, item: Item<'a>, hops: u8) -> Item<'a> {
        let Some(hops) = hops.checked_sub(1) else { return item };
        let next = match item.kind() {
            Kind::Name if matches!(item.name(), "self" | "this" | "cls") => {
                item.inside(Kind::Class)
            }
            Kind::Name => {
                binding(item, item.name()).or_else(|| self.starred(item.module, item.name(), hops))
            }
            Kind::Member => item.child(0).and_then(|object| {
                let owner = self.follow(object, hops);
                let is_enum_value = item.name() == "value" && owner.is(Kind::Text);
                if is_enum_value { Some(owner) } else { self.member_of(owner, item.name(), hops) }
            }),
            Kind::Assign | Kind::Field => item.value(),
            Kind::Import => self.imported(item, hops),
            _ => None,
        };
        next.map_or(item, |next| self.follow(next, hops))
    }

    fn member_of<'a>(&'a self, owner: Item<'a>, name: &str, hops: u8) -> Option<Item<'a>> {
        let hops = hops.checked_sub(1)?;
        let of = |item| self.member_of(self.follow(item, hops), name, hops / 2);
        match owner.kind() {
            Kind::Block => self.exported(owner.module, name, hops),
            Kind::Object => owner.fields().find(|field| field.name() == name),
            Kind::Class => class_member(owner, name)
                .or_else(|| owner.children().filter(|base| !base.is(Kind::Block)).find_map(of)),
            // `Schema.parse({…})` and `Object.freeze({…})` give back what they are given.
            Kind::Call if matches!(owner.name(), "parse" | "freeze") => {
                of(owner.arguments().next()?)
            }
            Kind::Call => {
                let callee = self.follow(owner.child(0)?, hops);
                let made =
                    if callee.is(Kind::Function) { callee.returns().next_back()? } else { callee };
                of(made)
            }
            Kind::Param => {
                let written = owner.declared_type()?;
                let mut names = written.split(|c: char| !c.is_alphanumeric() && c != '_');
                names.find_map(|class| of(binding(owner, class)?))
            }
            _ => None,
        }
    }

    fn exported<'a>(&'a self, module: &'a Module, name: &str, hops: u8) -> Option<Item<'a>> {
        let top_level = module.bindings(name).rfind(|found| scope(*found).is_none());
        top_level.or_else(|| self.starred(module, name, hops))
    }

    /// `name` as one of a module's `import *` or `export *` lines provides it.
    fn starred<'a>(&'a self, module: &'a Module, name: &str, hops: u8) -> Option<Item<'a>> {
        let hops = (hops / 2).checked_sub(1)?;
        let mut sources = module.bindings("*").filter_map(|import| self.source_of(import, ""));
        sources.find_map(|source| self.exported(source, name, hops + 1))
    }

    fn imported<'a>(&'a self, import: Item<'a>, hops: u8) -> Option<Item<'a>> {
        let module = self.source_of(import, "");
        let Some(original) = import.child(1).map(Item::name) else { return Some(module?.root()) };
        let exported = module.and_then(|module| self.exported(module, original, hops));
        exported.filter(|found| *found != import).or_else(|| match import.module.language {
            Language::Python => Some(self.source_of(import, original)?.root()),
            _ => module.filter(|_| original == "default").map(Module::root),
        })
    }

    /// The file that `import` names, or its Python `submodule`.
    pub fn source_of(&self, import: Item, submodule: &str) -> Option<&Module> {
        let (from, written) = (import.module.file.as_str(), import.child(0)?.name());
        let (path, endings) = match import.module.language {
            Language::Python => {
                let dots = written.len() - written.trim_start_matches('.').len();
                let up =
                    if dots == 0 { String::new() } else { format!("./{}", "../".repeat(dots - 1)) };
                let path = format!("{up}{}/{submodule}", written[dots..].replace('.', "/"));
                (path, &[".py", "/__init__.py"][..])
            }
            _ => {
                let path = written.trim_start_matches("@/").trim_start_matches("~/");
                (path.trim_end_matches(".js").trim_end_matches(".mjs").to_owned(), SCRIPT_ENDINGS)
            }
        };
        // A path that is not relative starts at some folder above the file, or at its `src`.
        let starts =
            folders_above(from).flat_map(|folder| [folder.to_owned(), format!("{folder}/src")]);
        let starts = starts.take(if path.starts_with('.') { 1 } else { usize::MAX });
        let mut names = starts.map(|start| paths::join(&start, &path)).flat_map(|stem| {
            endings.iter().map(move |end| format!("{stem}{end}").trim_start_matches('/').to_owned())
        });
        names.find_map(|name| (name != from).then(|| self.module(&name)).flatten())
    }
}

/// The function or class that `item` is declared in.
fn scope(item: Item) -> Option<Item> {
    item.ancestors().find(|outer| outer.is(Kind::Function) || outer.is(Kind::Class))
}

fn assigns_member(item: Item) -> bool {
    item.is(Kind::Assign) && item.child(0).is_some_and(|target| target.is(Kind::Member))
}

/// The declaration that `name` means where `at` stands: in the nearest scope, the last before it.
pub fn binding<'m>(at: Item<'m>, name: &str) -> Option<Item<'m>> {
    let innermost = scope(at);
    let scopes = std::iter::successors(Some(innermost), |inner| inner.map(scope));
    // A class's attributes are not in scope inside its methods.
    let mut scopes =
        scopes.filter(|outer| outer.is_none_or(|o| o.is(Kind::Function)) || *outer == innermost);
    scopes.find_map(|outer| {
        let declares = |found: &Item<'m>| {
            let is_method = found.parent().is_some_and(|parent| parent.is(Kind::Field));
            let is_being_set = found.is(Kind::Assign) && found.contains(at) && outer == innermost;
            scope(*found) == outer && !assigns_member(*found) && !is_method && !is_being_set
        };
        let within = outer.unwrap_or(at.module.root());
        let nearest = |before| within.bindings(name, before).rev().take(MAX_DECLARATIONS);
        let earlier = nearest(Some(at)).filter(|found| found.precedes(at));
        earlier.chain(nearest(None)).find(declares)
    })
}

/// A method, a class attribute or something assigned to `self`.
fn class_member<'m>(class: Item<'m>, name: &str) -> Option<Item<'m>> {
    let members = class.module.bindings(name).filter(|found| {
        let on_self = || {
            let object = found.child(0).and_then(|target| target.child(0));
            assigns_member(*found) && object.is_some_and(Item::is_self)
        };
        let in_constructor = || scope(*found).is_some_and(|outer| outer.name() == "constructor");
        found.inside(Kind::Class) == Some(class)
            && (scope(*found) == Some(class)
                || on_self()
                || (found.is(Kind::Param) && in_constructor()))
    });
    let says_nothing = |found: &Item| {
        found.is(Kind::Param) || found.value().is_some_and(|value| value.name() == "null")
    };
    members.min_by_key(says_nothing)
}
