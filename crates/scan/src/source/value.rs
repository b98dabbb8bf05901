//! The text that an expression gives, as far as it can be told without running it.

use crate::source::project::Project;
use crate::source::tree::{Item, Kind, Language};

/// Constants may be built from each other; this bounds the work and the size.
const MAX_STEPS: usize = 2_000;
const MAX_DEPTH: usize = 40;
const MAX_BYTES: usize = 2 << 20;

const TRIMS: &[&str] = &["strip", "trim", "lstrip", "trimStart", "rstrip", "trimEnd"];
const DEDENTS: &[&str] = &["dedent", "cleandoc", "stripIndent", "stripIndents", "outdent"];
/// Methods that fill in a template's variables, which are kept as written.
const FILLS: &[&str] = &["format", "format_map", "replace", "replaceAll", "substitute", "render"];

#[derive(Default)]
pub struct Value {
    pub text: String,
    /// Part of the text is an expression, kept as written.
    pub has_holes: bool,
}

/// `None` unless `item` is a string with some literal text in it.
pub fn evaluate<'a>(project: &'a Project, item: Item<'a>) -> Option<Value> {
    let mut reader = Reader { project, steps: 0, has_holes: false };
    let text = reader.read(item, 0)?;
    Some(Value { text, has_holes: reader.has_holes })
}

/// The template that a call such as `template.format(…)` fills in.
pub fn filled(call: Item) -> Option<Item> {
    call.receiver().filter(|_| call.is(Kind::Call) && FILLS.contains(&call.name()))
}

/// Whether a call only tidies or joins the text that it is given.
pub fn tidies(call: Item) -> bool {
    let name = call.name();
    call.is(Kind::Call) && (TRIMS.contains(&name) || DEDENTS.contains(&name) || name == "join")
}

struct Reader<'a, 'f> {
    project: &'a Project<'f>,
    steps: usize,
    has_holes: bool,
}

impl<'a> Reader<'a, '_> {
    fn read(&mut self, item: Item<'a>, depth: usize) -> Option<String> {
        self.steps += 1;
        if self.steps > MAX_STEPS || depth > MAX_DEPTH {
            return None;
        }
        let item = self.project.resolve(item);
        match item.kind() {
            Kind::Text => Some(item.name().to_owned()),
            Kind::Template => self.join(item.children(), "", depth),
            Kind::Binary if item.name() == "+" => self.join(operands(item).into_iter(), "", depth),
            Kind::List => self.join(item.children(), "\n", depth),
            Kind::Call => self.call(item, depth + 1),
            _ => None,
        }
    }

    fn call(&mut self, call: Item<'a>, depth: usize) -> Option<String> {
        let first = call.arguments().next();
        if DEDENTS.contains(&call.name()) {
            let text = self.read(first?, depth)?;
            let keeps_ends = call.name() == "dedent" && call.module.language == Language::Python;
            return Some(if keeps_ends { dedent(&text) } else { clean(&text) });
        }
        let receiver = call.receiver()?;
        match call.name() {
            "strip" | "trim" => Some(self.read(receiver, depth)?.trim().to_owned()),
            "lstrip" | "trimStart" => Some(self.read(receiver, depth)?.trim_start().to_owned()),
            "rstrip" | "trimEnd" => Some(self.read(receiver, depth)?.trim_end().to_owned()),
            "join" => {
                let (list, separator) = match call.module.language {
                    Language::Python => (first?, self.project.text(receiver)?),
                    _ => (receiver, first.map_or(Some(","), |given| self.project.text(given))?),
                };
                let list = Some(self.project.resolve(list)).filter(|list| list.is(Kind::List))?;
                self.join(list.children(), separator, depth)
            }
            _ => self.read(filled(call)?, depth),
        }
    }

    fn join(
        &mut self,
        parts: impl Iterator<Item = Item<'a>>,
        separator: &str,
        depth: usize,
    ) -> Option<String> {
        let (mut pieces, mut any_text, mut size) = (Vec::new(), false, 0);
        for part in parts {
            let inner = part.without_hole();
            let known = if self.is_fixed(inner) { self.read(inner, depth + 1) } else { None };
            any_text |= known.is_some();
            self.has_holes |= known.is_none();
            let piece = known.unwrap_or_else(|| as_hole(part));
            size += piece.len();
            if size > MAX_BYTES {
                return None;
            }
            pieces.push(piece);
        }
        any_text.then(|| pieces.join(separator))
    }

    /// A variable that starts empty, is a list or is set twice is no simple constant.
    fn is_fixed(&self, part: Item<'a>) -> bool {
        let value = self.project.resolve(part);
        let holder = value.parent().filter(|parent| parent.is(Kind::Assign));
        let is_reset = holder.is_some_and(|holder| {
            let same_scope =
                |other: &Item| other.inside(Kind::Function) == holder.inside(Kind::Function);
            value.module.bindings(holder.name()).filter(same_scope).count() > 1
        });
        let is_empty = value.is(Kind::Text) && value.name().is_empty();
        value == part || !(is_reset || is_empty || value.is(Kind::List))
    }
}

/// The operands of `a + b + c`, which nests to the left.
fn operands(sum: Item) -> Vec<Item> {
    let is_sum = |item: &Item| item.is(Kind::Binary) && item.name() == "+";
    let sums: Vec<_> = std::iter::successors(Some(sum), |s| s.child(0).filter(is_sum)).collect();
    let levels = sums.into_iter().rev().enumerate();
    levels.flat_map(|(level, sum)| sum.children().skip(level.min(1))).collect()
}

fn as_hole(part: Item) -> String {
    match (part.kind(), part.module.language) {
        (Kind::Hole, _) => part.name().to_owned(),
        (_, Language::JavaScript) => format!("${{{}}}", part.source()),
        _ => format!("{{{}}}", part.source()),
    }
}

/// As Python's `textwrap.dedent`.
fn dedent(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let written = text.split('\n').filter(|line| !line.trim().is_empty());
    let margin = written.map(indent).min().unwrap_or(0);
    let lines =
        text.split('\n').map(|line| if line.trim().is_empty() { "" } else { &line[margin..] });
    lines.collect::<Vec<_>>().join("\n")
}

/// As Python's `inspect.cleandoc` and JavaScript's `dedent`: the first line sets no margin.
fn clean(text: &str) -> String {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    format!("{first}\n{}", dedent(rest)).trim().to_owned()
}
