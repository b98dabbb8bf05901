//! A program's arguments, sorted into options and operands, and matched against patterns.

use std::borrow::Cow;

use super::table::{Row, Verb};
use crate::text::listed;

/// Subcommands come early and are short, so other operands are not searched for them.
const MAX_SEARCHED: usize = 12;
const MAX_SUBCOMMAND: usize = 256;
pub(super) const MAX_CLUSTER: usize = 12;
/// Options that take no value in nearly any program.
const FLAGS: &str = "-y -q --verbose --debug --quiet --yes --force --json --raw --no-*";

pub(super) struct Call<'a> {
    pub program: &'a str,
    pub row: Row,
    pub words: &'a [String],
    options: Vec<Switch<'a>>,
    operands: Vec<Operand<'a>>,
    /// How many operands the matched pattern took.
    taken: usize,
    /// The index of the word after `--`.
    after_dashes: Option<usize>,
    /// The words that the pattern matched, to name the action by.
    matched: Vec<String>,
}

struct Switch<'a> {
    name: Cow<'a, str>,
    role: Option<Verb>,
    /// For an option that the row does not list, whatever follows it.
    value: Option<&'a str>,
    index: usize,
}

struct Operand<'a> {
    text: &'a str,
    index: usize,
    /// It follows an option that the row does not list, and may be that option's value.
    doubtful: bool,
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

fn name_and_value(option: &str) -> (&str, Option<&str>) {
    option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)))
}

impl<'a> Call<'a> {
    pub fn new(program: &'a str, row: Row, words: &'a [String]) -> Self {
        let (options, operands, taken, after_dashes, matched) = Default::default();
        let mut call =
            Self { program, row, words, options, operands, taken, after_dashes, matched };
        let (mut index, mut doubtful) = (0, false);
        while let Some(word) = words.get(index) {
            if call.after_dashes.is_some() || !is_option(word) {
                call.operands.push(Operand { text: word, index, doubtful });
                doubtful = false;
            } else if word == "--" {
                (call.after_dashes, doubtful) = (Some(index + 1), false);
            } else {
                let takes_next = call.read_option(index);
                let unlisted = call.options.last().is_some_and(|last| last.role.is_none());
                doubtful = unlisted && !word.contains('=');
                // One letter may take a value in one subcommand and none in another.
                let is_long_option =
                    words.get(index + 1).is_some_and(|next| next.starts_with("--"));
                index += usize::from(takes_next && !is_long_option);
            }
            index += 1;
        }
        call
    }

    /// Reads `--name=value`, `-name` or a cluster. True if the next word is its value.
    fn read_option(&mut self, index: usize) -> bool {
        let word = self.words[index].as_str();
        let next = self.words.get(index + 1).map(String::as_str);
        let (name, inline) = name_and_value(word);
        // In `cut -d=`, the sign is the value.
        let inline = if word.len() == 3 { inline.map(|_| "=") } else { inline };
        let name = &name[..name.floor_char_boundary(MAX_SUBCOMMAND)];
        let role = self.row.role(name);
        let value = inline.or(next.filter(|next| role.is_some() || !is_option(next)));
        self.options.push(Switch { name: name.into(), role, value, index });
        if role.is_some() || word.starts_with("--") || word.len() == 2 {
            return role.is_some() && inline.is_none();
        }
        let before = self.options.len();
        let letters = word.char_indices().skip(1).take(MAX_CLUSTER);
        for (at, letter) in letters.take_while(|(_, letter)| letter.is_ascii_alphanumeric()) {
            let name = format!("-{letter}");
            let (role, rest) = (self.row.role(&name), &word[at + 1..]);
            let value = if rest.is_empty() { next } else { role.map(|_| rest) };
            self.options.push(Switch { name: name.into(), role, value, index });
            if role.is_some() {
                return rest.is_empty();
            }
        }
        // `-name=value` is one long option, and its letters mean nothing.
        if inline.is_some() {
            self.options.truncate(before);
        }
        false
    }

    /// Whether one of the listed options is present.
    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|option| listed(names, &option.name))
    }

    /// The values of the listed options.
    pub fn values_of(&self, names: &str) -> Vec<&'a str> {
        self.options.iter().filter(|o| listed(names, &o.name)).filter_map(|o| o.value).collect()
    }

    /// The values of the options that the row gives this role.
    pub fn values(&self, role: Verb) -> Vec<&'a str> {
        self.options.iter().filter(|o| o.role == Some(role)).filter_map(|o| o.value).collect()
    }

    /// The operands after those that the pattern took.
    pub fn operands(&self) -> Vec<&'a str> {
        self.operands[self.taken..].iter().map(|operand| operand.text).collect()
    }

    /// The last operand that the pattern took.
    pub fn subject(&self) -> &'a str {
        self.operands[..self.taken].last().map_or("", |operand| operand.text)
    }

    /// The operands, and the files that options name.
    pub fn files(&self) -> Vec<&'a str> {
        [self.operands(), self.values(Verb::Inputs)].concat()
    }

    /// Every value and operand, with the option that it does or may belong to.
    pub fn labelled(&self) -> Vec<(&str, &'a str)> {
        let owns_value = |o: &&Switch<'_>| o.role.is_some() || self.words[o.index].contains('=');
        let values =
            self.options.iter().filter(owns_value).filter_map(|o| Some((&*o.name, o.value?)));
        let operands = self.operands.iter().map(|operand| {
            let option = if operand.doubtful { self.words[operand.index - 1].as_str() } else { "" };
            (option, operand.text)
        });
        values.chain(operands).collect()
    }

    /// Splits off the words from the first free operand on: another command, options and all.
    pub fn split_command(&mut self) -> &'a [String] {
        self.split_at(self.first_free())
    }

    /// Splits off the value of the first option with this role, and all that follows it.
    pub fn split_at_option(&mut self, role: Verb) -> Option<(&'a str, &'a [String])> {
        let option =
            self.options.iter().find(|o| o.role == Some(role) && o.index < self.first_free())?;
        let (value, index) = (option.value?, option.index);
        let is_separate = self.words.get(index + 1).is_some_and(|next| next == value);
        Some((value, self.split_at(index + 1 + usize::from(is_separate))))
    }

    fn first_free(&self) -> usize {
        self.operands.get(self.taken).map_or(self.words.len(), |first| first.index)
    }

    fn split_at(&mut self, start: usize) -> &'a [String] {
        let (own, command) = self.words.split_at(start);
        self.words = own;
        self.options.retain(|option| option.index < start);
        self.operands.retain(|operand| operand.index < start);
        self.taken = self.taken.min(self.operands.len());
        command
    }

    /// The program with the words that made its rule match, such as `git reset --hard`.
    pub fn action(&self) -> String {
        [&[self.program.to_owned()], self.matched.as_slice()].concat().join(" ")
    }

    /// The leading operands that pass `is_name`, without those that may be an option's value.
    pub fn subcommands(&self, most: usize, is_name: fn(&str) -> bool) -> Vec<&'a str> {
        let is_certain = |operand: &&Operand<'_>| {
            !operand.doubtful || listed(FLAGS, &self.words[operand.index - 1])
        };
        let certain = self.operands[self.taken..].iter().filter(is_certain).take(most);
        certain.map(|operand| operand.text).take_while(|text| is_name(text)).collect()
    }

    pub fn name_action(&mut self, words: &[&str]) {
        self.matched = words.iter().map(|&word| word.to_owned()).collect();
    }

    /// Whether any line of the row with this verb matches.
    pub fn is(&self, verb: Verb) -> bool {
        self.row.patterns(verb).any(|pattern| self.matches(pattern).is_some())
    }

    /// The verb of the first line of `row` that matches. Its pattern's operands are then taken.
    pub fn decide(&mut self, row: Row) -> Option<Verb> {
        let (rule, taken) =
            row.actions().find_map(|rule| Some((rule, self.matches(rule.pattern())?)))?;
        self.taken = taken;
        let operands = self.operands[..taken].iter().map(|operand| operand.text.to_owned());
        let wanted = rule.pattern().split(' ').filter(|term| is_option(term));
        let options = wanted.filter_map(|term| Some(self.option(term)?.name.to_string()));
        self.matched = operands.chain(options).collect();
        Some(rule.verb)
    }

    /// How many operands `pattern` takes, if it matches.
    fn matches(&self, pattern: &str) -> Option<usize> {
        let (mut taken, mut skipping) = (0, false);
        for term in pattern.split_ascii_whitespace() {
            match term {
                ".." => skipping = true,
                "$" if self.operands[taken..].iter().all(|operand| operand.doubtful) => {}
                "$" => return None,
                "--" => {
                    let start = self.after_dashes.filter(|&start| start < self.words.len())?;
                    taken = taken.max(self.operands.len() - (self.words.len() - start));
                }
                _ if is_option(term) => drop(self.option(term)?),
                _ if term.starts_with('!') => {
                    if self.option(&term[1..]).is_some()
                        || self.find_operand(&term[1..], 0, true).is_some()
                    {
                        return None;
                    }
                }
                _ => {
                    taken = self.find_operand(term, taken, skipping)? + 1;
                    skipping = false;
                }
            }
        }
        Some(taken)
    }

    fn find_operand(&self, choices: &str, from: usize, skipping: bool) -> Option<usize> {
        for (position, operand) in self.operands.iter().enumerate().take(MAX_SEARCHED).skip(from) {
            if choices == "*"
                || operand.text.len() <= MAX_SUBCOMMAND && listed(choices, operand.text)
            {
                return Some(position);
            }
            if !skipping && !operand.doubtful {
                break;
            }
        }
        None
    }

    /// The first option that matches a term such as `-f|--output=json`.
    fn option(&self, term: &str) -> Option<&Switch<'a>> {
        term.split('|').filter(|choice| is_option(choice)).find_map(|choice| {
            let (name, value) = name_and_value(choice);
            let has_value = |option: &Switch<'_>| {
                value.is_none_or(|wanted| option.value.is_some_and(|given| listed(wanted, given)))
            };
            self.options.iter().find(|option| listed(name, &option.name) && has_value(option))
        })
    }
}
