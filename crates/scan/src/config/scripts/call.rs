//! A call in a script.

use super::signs::TAKES_LINE;
use crate::config::commands;
use crate::pattern::Pattern;
use crate::source::project::Project;
use crate::source::spellings::Spellings;
use crate::source::tree::{Item, Kind};
use crate::source::value::evaluate;
use crate::words::is_among;

pub struct Call<'m> {
    pub item: Item<'m>,
    project: &'m Project<'m>,
    names: Spellings,
}

impl<'m> Call<'m> {
    pub fn of(project: &'m Project, item: Item<'m>) -> Option<Self> {
        let calls_a_result = || item.child(0).is_some_and(|callee| callee.is(Kind::Call));
        (item.is(Kind::Call) && !calls_a_result()).then(|| Self {
            item,
            project,
            names: Spellings::of(project, item),
        })
    }

    /// Whether any of its names is one of `functions`.
    pub fn is(&self, functions: &Pattern) -> bool {
        self.names.iter().any(|name| functions.is_in(name))
    }

    /// Its arguments as written, from the opening bracket on.
    pub fn written_arguments(&self) -> &'m str {
        let callee_end = self.item.child(0).map_or(0, |callee| callee.span().end);
        let rest = self.item.module.text.get(callee_end..self.item.span().end).unwrap_or_default();
        rest.find('(').map_or(rest, |bracket| &rest[bracket..])
    }

    /// The command line that its first arguments make: a string, a list, or a program and a list.
    pub fn command(&self) -> String {
        let given: Vec<_> =
            self.item.arguments().take(2).map(|a| self.project.resolve(a)).collect();
        let words: Vec<_> = match given[..] {
            [list, ..] if list.is(Kind::List) => list.children().collect(),
            [program, list] if list.is(Kind::List) => {
                [program].into_iter().chain(list.children()).collect()
            }
            _ => return self.argument(0).unwrap_or_default(),
        };
        let words: Vec<_> = words.into_iter().map(|word| self.word(word)).collect();
        commands::join(words.iter().map(String::as_str))
    }

    /// The value that a shell is given as its whole line, unless the script puts it together itself.
    pub fn unknown_line(&self) -> Option<Item<'m>> {
        let asks_for_shell = self.item.field(&["shell"]).is_some_and(|flag| flag.name() == "true");
        let line =
            self.item.arguments().next().filter(|_| asks_for_shell || self.is(&TAKES_LINE))?;
        let value = self.project.resolve(line);
        let is_built =
            is_among(value.name(), "join format replace") || self.project.callee(value).is_some();
        (matches!(value.kind(), Kind::Call | Kind::Member | Kind::Index) && !is_built)
            .then_some(line)
    }

    /// An argument as a word of a command.
    pub fn argument(&self, position: usize) -> Option<String> {
        self.item.arguments().nth(position).map(|given| self.word(given))
    }

    /// A string's text, or a shell variable in place of any other value.
    fn word(&self, value: Item<'m>) -> String {
        match evaluate(self.project, value) {
            Some(known) => known.text,
            None if value.is(Kind::Name) => format!("${}", value.name()),
            None => "$_".to_owned(),
        }
    }
}
