//! Follows data through literal code given to an interpreter.
//!
//! This is no parser for any one language. Values flow through assignments, operators and a list
//! of known functions. Any other function is taken to use its arguments without showing them.

mod calls;
mod library;
mod tokens;

use std::collections::BTreeMap;

use crate::Unanalysed;
use crate::shell::Shell;
use crate::shell::holes::{is_hole, only_holes};
use crate::text::listed;
use tokens::{Dialect, Token, tokenise};

/// Tokenising and evaluating cost more than copying.
const CODE_COST: usize = 8;
/// Begins the value of a named argument, so that it is not taken for a positional one.
const NAMED: char = '\0';
const TESTS: [&str; 14] = [
    "==", "===", "!=", "!==", "!", "in", "is", "not", "typeof", "exists", "defined", "eq", "ne",
    "keys",
];

struct Code<'s, 'a> {
    shell: &'s mut Shell,
    program: &'a str,
    source: &'a str,
    dialect: Dialect,
    arguments: &'a [String],
    variables: BTreeMap<&'a str, String>,
    /// What the parameters of the next callback or block stand for.
    subject: String,
    output: String,
}

/// Returns what `source` prints. With `prints_result`, that includes its last value.
pub(crate) fn run(
    shell: &mut Shell,
    program: &str,
    source: &str,
    arguments: &[String],
    prints_result: bool,
) -> String {
    // A line that begins with an unknown value is code from somewhere else.
    let foreign: String =
        source.lines().filter(|line| line.starts_with(is_hole)).map(only_holes).collect();
    shell.execute(&foreign);
    if !shell.spend(source.len() * CODE_COST) {
        return String::new();
    }
    let dialect = match program {
        _ if listed("node* deno bun ts* zx osascript", program) => Dialect::JavaScript,
        _ if listed("*ruby* irb *rails elixir crystal", program) => Dialect::Ruby,
        _ if listed("perl* php* raku artisan", program) => Dialect::Sigils,
        _ => Dialect::Python,
    };
    let Some(tokens) = tokenise(source, dialect) else {
        shell.give_up(Unanalysed::TooDeep);
        return String::new();
    };
    let (variables, subject, output) = Default::default();
    let mut code = Code { shell, program, source, dialect, arguments, variables, subject, output };
    let result = code.block(&tokens);
    // R shows the value of each statement, as its prompt does.
    if prints_result || program.eq_ignore_ascii_case("rscript") || program == "R" {
        code.output + &result
    } else {
        code.output
    }
}

fn is_word(token: &Token<'_>, words: &[&str]) -> bool {
    matches!(token, Token::Name(word) | Token::Symbol(word) if words.contains(word))
}

/// Splits `tokens` around the first of `words`.
fn split<'t, 'a>(
    tokens: &'t [Token<'a>],
    words: &[&str],
) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    let at = tokens.iter().position(|token| is_word(token, words))?;
    Some((&tokens[..at], &tokens[at + 1..]))
}

impl<'a> Code<'_, 'a> {
    /// Evaluates statements, and returns the value of the last.
    fn block(&mut self, tokens: &[Token<'a>]) -> String {
        let statements =
            tokens.split(|token| matches!(token, Token::End)).filter(|tokens| !tokens.is_empty());
        statements.fold(String::new(), |_, statement| self.statement(statement))
    }

    fn statement(&mut self, tokens: &[Token<'a>]) -> String {
        // A Ruby block names its parameters between bars.
        if let [Token::Symbol("|"), rest @ ..] = tokens
            && let Some((parameters, body)) = split(rest, &["|"])
        {
            self.bind_subject(parameters);
            return self.clause(body);
        }
        if let Some((_, imports)) = split(tokens, &["import"])
            && let Some((original, alias)) = split(imports, &["as"])
        {
            let value = self.clause(original);
            self.bind(alias, value);
            return String::new();
        }
        let mut loops = tokens.split(|token| is_word(token, &["for", "foreach", "with"]));
        let head = loops.next().unwrap_or_default();
        let bodies: Vec<_> = loops.map(|header| self.loop_header(header)).collect();
        // In a comprehension, the value comes before the loop that gives it its names.
        let rest: String = bodies.into_iter().map(|body| self.clause(body)).collect();
        if head.is_empty() { rest } else { self.clause(head) }
    }

    /// Binds the names of `x in y:`, `y as x:` or `(x of y)`, and returns what follows.
    fn loop_header<'t>(&mut self, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
        let (header, body) = match tokens {
            [Token::Group(b'(', header), body @ ..] if self.dialect != Dialect::Python => {
                (header.as_slice(), body)
            }
            _ => split(tokens, &[":", "if"]).unwrap_or((tokens, &[])),
        };
        let (names, items) = split(header, &["in", "of"])
            .or(split(header, &["as"]).map(|(items, names)| (names, items)))
            .unwrap_or((&[Token::Name("_")], header));
        let value = self.clause(items);
        // Iterating over a Python mapping gives its keys.
        let gives_keys = matches!(items.last(), Some(Token::Name("environ")));
        self.bind(names, if gives_keys { String::new() } else { value });
        body
    }

    /// Gives `value` to the last of the names: in a pair, the first is a key or an error.
    fn bind(&mut self, names: &[Token<'a>], value: String) {
        match names.last() {
            Some(Token::Name(name)) => drop(self.variables.insert(name, value)),
            Some(Token::Group(_, inner))
                if names.len() == 1 || is_word(&names[0], &["const", "let", "my", "async"]) =>
            {
                self.bind(inner, value);
            }
            _ => {}
        }
    }

    fn bind_subject(&mut self, parameters: &[Token<'a>]) {
        let subject = self.shell.copy(&self.subject);
        self.bind(parameters, subject);
    }

    /// Evaluates a run of tokens that may hold an assignment, a callback or a condition.
    fn clause(&mut self, tokens: &[Token<'a>]) -> String {
        if let Some((names, value)) = split(tokens, &["=", "+="]) {
            let value = self.choice(value);
            self.bind(names, value.clone());
            return value;
        }
        match split(tokens, &["=>"]) {
            Some((parameters, body)) if self.dialect == Dialect::JavaScript => {
                self.bind_subject(parameters);
                self.choice(body)
            }
            _ => self.choice(tokens),
        }
    }

    /// Evaluates every branch and condition, and returns the values of the branches.
    fn choice(&mut self, tokens: &[Token<'a>]) -> String {
        if let Some(output) = self.bare_call(tokens) {
            return output;
        }
        let (mut value, mut in_condition) = (String::new(), false);
        for part in tokens.split_inclusive(|token| {
            is_word(token, &["if", "unless", "else", "?", ":", "and", "&&", ","])
        }) {
            let ends_with = |words: &[&str]| part.last().is_some_and(|token| is_word(token, words));
            let result = self.expression(part);
            if !in_condition && !ends_with(&["?", "and", "&&"]) {
                value += &result;
            }
            if ends_with(&[",", ":"]) {
                value.push(' ');
            }
            in_condition = ends_with(&["if", "unless"]);
        }
        value
    }

    /// Joins the values of the operands. A comparison or a negation leaves none of them.
    fn expression(&mut self, mut tokens: &[Token<'a>]) -> String {
        let (mut value, mut is_test) = (String::new(), false);
        while let [first, rest @ ..] = tokens {
            if is_word(first, &TESTS) {
                is_test = true;
                tokens = rest;
            } else if let Token::Symbol(symbol) = first {
                value += if *symbol == "/" { "/" } else { "" };
                tokens = rest;
            } else {
                value += &self.operand(&mut tokens);
            }
        }
        if is_test { String::new() } else { value }
    }

    /// The values of a call's arguments, in order.
    fn arguments(&mut self, tokens: &[Token<'a>]) -> Vec<String> {
        if tokens.iter().any(|token| is_word(token, &["for"])) {
            return vec![self.statement(tokens)];
        }
        let argument = |tokens: &[Token<'a>]| match tokens {
            [Token::Name(name), Token::Symbol("="), value @ ..] => {
                format!("{NAMED}{name}={}", self.choice(value))
            }
            _ => self.clause(tokens),
        };
        tokens
            .split(|token| is_word(token, &[","]))
            .filter(|tokens| !tokens.is_empty())
            .map(argument)
            .collect()
    }

    fn primary(&mut self, token: &Token<'a>) -> String {
        match token {
            Token::Text(text) => text.to_string(),
            Token::Template(parts) => parts.iter().map(|part| self.primary(part)).collect(),
            Token::Command(command) => self.shell.run_embedded(command),
            // The lines of an object or a dictionary all belong to its value.
            Token::Group(_, inner) => inner
                .split(|token| matches!(token, Token::End))
                .map(|line| self.statement(line))
                .collect(),
            Token::Name(name) => match self.variables.get(name) {
                Some(value) => self.shell.copy(value),
                None => self.property(name, String::new()),
            },
            Token::Symbol(_) | Token::End => String::new(),
        }
    }
}
