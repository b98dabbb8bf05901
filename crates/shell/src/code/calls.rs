//! What the standard libraries' functions do with data.

use super::library::{BARE_CALLS, FETCHERS, Function, NO_CHECKS, function};
use super::tokens::{Dialect, Token};
use super::{Code, NAMED, is_word};
use crate::destination::split_scheme;
use crate::programs::http::Message;
use crate::shell::holes::{has_holes, only_holes};
use crate::syntax::is_name;
use crate::{Source, WriteMode};

impl<'a> Code<'_, 'a> {
    /// Evaluates `print a, b` and its like, if that is what `tokens` hold.
    pub(super) fn bare_call(&mut self, tokens: &[Token<'a>]) -> Option<String> {
        let [Token::Name(name), arguments @ ..] = tokens else { return None };
        if let [
            Token::Name("do"),
            Token::Name("shell"),
            Token::Name("script"),
            Token::Text(command),
            ..,
        ] = tokens
        {
            self.output += &self.shell.run_embedded(command);
        }
        let continues = |next: &Token<'_>| {
            matches!(next, Token::Group(b'(', _)) || is_word(next, &BARE_CALLS) || self.is_dot(next)
        };
        if self.dialect == Dialect::Python
            || !BARE_CALLS.contains(name)
            || arguments.first().is_some_and(continues)
        {
            return None;
        }
        self.shell.enter()?;
        // Perl's functions fall back on `$_`.
        let values =
            self.arguments(if arguments.is_empty() { &[Token::Name("_")] } else { arguments });
        self.shell.leave();
        Some(self.call("", name, String::new(), &values))
    }

    /// Evaluates one operand with its calls, fields and indexes, and moves past it.
    pub(super) fn operand(&mut self, tokens: &mut &[Token<'a>]) -> String {
        let Some(first) = tokens.split_off_first() else { return String::new() };
        let (mut owner, mut name) = ("", if let Token::Name(name) = first { *name } else { "" });
        let mut value = self.primary(first);
        while self.shell.spend(value.len() + 8) {
            match *tokens {
                [dot, Token::Name(field), rest @ ..] if self.is_dot(dot) => {
                    (owner, name, *tokens) = (name, field, rest);
                    if !matches!(rest.first(), Some(Token::Group(b'(', _))) {
                        value = self.field(field, value);
                    }
                }
                [Token::Group(b'(', inner), rest @ ..] => {
                    self.subject = only_holes(&value);
                    let arguments = self.arguments(inner);
                    (value, *tokens) = (self.call(owner, name, value, &arguments), rest);
                    // `parser.read(path)` leaves the file's content in `parser`.
                    if name == "read" && !arguments.is_empty() && self.variables.contains_key(owner)
                    {
                        self.variables.insert(owner, value.clone());
                    }
                }
                [Token::Group(_, inner), rest @ ..] => {
                    self.subject = only_holes(&value);
                    (value, *tokens) = (self.index(value, inner), rest);
                }
                _ => return value,
            }
        }
        String::new()
    }

    fn is_dot(&self, token: &Token<'_>) -> bool {
        is_word(token, &["->", "::", "?."])
            || self.dialect != Dialect::Sigils && is_word(token, &["."])
    }

    fn is_environment(&self, value: &str) -> bool {
        value.parse().is_ok_and(|hole| self.shell.source(hole) == Some(&Source::Environment))
    }

    /// Only its name says what a field such as `settings.SECRET_KEY` holds.
    fn field(&mut self, name: &str, value: String) -> String {
        let is_telling =
            ["KEY", "PASSWORD", "TOKEN", "SECRET", "_key", "password", "Key", "credentials"]
                .iter()
                .any(|word| name.contains(word));
        if value.is_empty() && is_telling {
            let object = self.shell.output_of(self.program);
            return self.shell.select(&object, &format!(".{name}"));
        }
        self.property(name, value)
    }

    /// A name or field that is not called, or a method about which nothing is known.
    pub(super) fn property(&mut self, name: &str, value: String) -> String {
        match name {
            "environ" | "env" | "ENV" | "_ENV" | "_SERVER" if value.is_empty() => {
                self.shell.hole(Source::Environment)
            }
            "stdin" | "STDIN" => self.shell.take_stdin(),
            "argv" | "ARGV" => {
                self.arguments.iter().map(|argument| self.shell.copy(argument)).collect()
            }
            "parsed" if value.is_empty() => self.shell.read(".env"),
            // The blank tells the pairs from the mapping, of which `sorted` gives only keys.
            "items" => value + " ",
            _ if value.is_empty() || function(name) == Function::Summarise => String::new(),
            _ if self.is_environment(&value) && !name.contains(char::is_lowercase) => {
                self.shell.variable(name)
            }
            _ => value,
        }
    }

    fn index(&mut self, value: String, inner: &[Token<'a>]) -> String {
        let key = match inner {
            [Token::Symbol(":"), Token::Name(length)] if length.len() == 1 => return String::new(),
            [Token::Name(key)] if !key.contains(char::is_lowercase) && key.len() > 1 => {
                (*key).to_owned()
            }
            _ => self.block(inner),
        };
        self.look_up(value, &key)
    }

    fn look_up(&mut self, value: String, key: &str) -> String {
        let is_plain = !key.trim().is_empty() && key.split_whitespace().all(is_name);
        if is_plain && self.is_environment(&value) {
            key.split_whitespace().map(|name| self.shell.variable(name)).collect()
        } else if is_plain && has_holes(&value) {
            self.shell.select(&value, key)
        } else {
            value
        }
    }

    fn call(&mut self, owner: &str, name: &str, receiver: String, arguments: &[String]) -> String {
        let positional: Vec<_> = arguments
            .iter()
            .map(String::as_str)
            .filter(|value| !value.starts_with(NAMED))
            .collect();
        let first = positional.first().copied().unwrap_or_default();
        if FETCHERS.contains(&name)
            && let Some(reply) = self.fetch(arguments)
        {
            return reply;
        }
        match function(name) {
            Function::Print => self.output += &(positional.join(" ") + "\n"),
            Function::Convert if owner == "IO" => self.output += first,
            Function::Write if matches!(owner, "stdout" | "stderr" | "STDOUT" | "io") => {
                self.output += first
            }
            Function::Write => self.write(name, &receiver, &positional),
            Function::Delete if receiver.is_empty() => self.delete(first),
            Function::Delete if name == "unlink" => self.delete(&receiver),
            Function::Open => return self.open(name, receiver, &positional),
            Function::Variable => {
                let environment = self.shell.hole(Source::Environment);
                return self.look_up(environment, first);
            }
            Function::Reveal => {
                return self
                    .shell
                    .hole(Source::Credential { command: format!("{name}()"), advice: None });
            }
            Function::Other if name == "phpinfo" => {
                self.output += &self.shell.hole(Source::Environment)
            }
            Function::Dotenv => {
                return self.shell.read(if first.is_empty() { ".env" } else { first });
            }
            Function::Run if matches!(owner, "" | "os" | "subprocess" | "sp" | "Kernel") => {
                return self.run(first, arguments);
            }
            Function::Capture => return self.shell.run_embedded(first),
            Function::Evaluate => self.shell.execute(first),
            Function::Query => self.shell.run_statements(first),
            Function::Join if has_holes(&receiver) => return receiver,
            Function::Join => return positional.join("/"),
            Function::Home => return self.shell.variable("HOME"),
            // Python's `sorted` and `list` take only the keys of a mapping.
            Function::Convert
                if matches!(name, "sorted" | "list") && self.is_environment(first) => {}
            Function::Convert => return receiver + &positional.join(" "),
            Function::Other if matches!(name, "get" | "fetch") => {
                return self.look_up(receiver, first);
            }
            Function::Other => return self.property(name, receiver),
            _ => {}
        }
        String::new()
    }

    fn run(&mut self, command: &str, arguments: &[String]) -> String {
        let output = self.shell.run_embedded(command);
        let mut names = arguments.iter().filter_map(|value| value.strip_prefix(NAMED));
        if names.any(|name| name.starts_with("capture_output") || name.starts_with("stdout")) {
            return output;
        }
        self.output += &output;
        String::new()
    }

    fn fetch(&mut self, arguments: &[String]) -> Option<String> {
        let (urls, others): (Vec<_>, Vec<_>) =
            arguments.iter().partition(|value| split_scheme(value).is_some());
        let url = urls.first()?;
        let unverified = NO_CHECKS
            .iter()
            .any(|switch| self.shell.spend(self.source.len() / 8) && self.source.contains(switch));
        let body = others
            .iter()
            .filter(|value| has_holes(value))
            .map(|value| value.replace(NAMED, "") + "\n")
            .collect();
        Some(self.shell.fetch(
            self.program,
            url,
            &Message { body, unverified, ..Message::default() },
        ))
    }

    fn open(&mut self, name: &str, receiver: String, arguments: &[&str]) -> String {
        let on_path = matches!(name, "read_text" | "read_bytes" | "open") && !receiver.is_empty();
        let mut arguments =
            if on_path { [&[receiver.as_str()], arguments].concat() } else { arguments.to_vec() };
        // Perl: `open(HANDLE, "<", PATH)`.
        let is_perl = self.program.starts_with("perl") && name == "open";
        arguments.retain(|argument| !is_perl || !matches!(*argument, "" | "<"));
        match arguments.as_slice() {
            [path, mode, ..] if mode.len() <= 2 && mode.starts_with(['w', 'a']) => {
                self.write_file(path, "")
            }
            [path, ..] if !path.is_empty() && (receiver.is_empty() || on_path) => {
                let path = self.shell.expand_tilde(path.trim_start_matches('<'));
                let content = self.shell.read(&path);
                // These print the file, or leave it in a handle that is not followed.
                if is_perl || name == "readfile" {
                    self.output += &content;
                }
                return content;
            }
            _ => return receiver,
        }
        String::new()
    }

    fn write(&mut self, name: &str, receiver: &str, arguments: &[&str]) {
        match (name, arguments) {
            ("write_text" | "write_bytes", [content, ..]) => self.write_file(receiver, content),
            (_, [path, content, ..]) => self.write_file(path, content),
            _ => {}
        }
    }

    fn write_file(&mut self, path: &str, content: &str) {
        if !path.is_empty() {
            let path = self.shell.expand_tilde(path);
            self.output += &self.shell.write(&path, &only_holes(content), WriteMode::Edit);
        }
    }

    fn delete(&mut self, path: &str) {
        let path = self.shell.expand_tilde(path);
        self.shell.delete(&path);
    }
}
