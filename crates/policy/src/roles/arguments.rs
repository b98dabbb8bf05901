//! A call's arguments, flattened to single values that each have a role.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::vocabulary::{self, BUYERS, CELLS, CHAT_PLACES};
use super::{Act, Role, Tool};
use crate::link::Link;
use crate::words::{self, listed};

/// What an argument controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ArgRole {
    /// A person, address or channel.
    Recipient,
    /// Who is paid, or what is bought or booked.
    Payee,
    Url,
    /// A record.
    Id,
    Path,
    Credential,
    Amount,
    /// Text that is sent or stored.
    Content,
    #[default]
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct Argument<'a> {
    /// Nested names joined with dots. Positions in lists are left out.
    pub name: String,
    pub value: Cow<'a, str>,
    pub role: ArgRole,
}

impl<'a> Argument<'a> {
    fn new(name: &str, value: impl Into<Cow<'a, str>>) -> Self {
        Self { name: name.to_owned(), value: value.into(), role: ArgRole::Other }
    }

    /// Whether a word of its name is on `list`.
    pub fn is_called(&self, list: &str) -> bool {
        words::of_name(&self.name).iter().any(|word| listed(list, word))
    }

    /// Whether it says who books, or how they pay: `passenger_id`, `payment.method_id`.
    pub fn names_buyer(&self) -> bool {
        self.role == ArgRole::Id && self.is_called(BUYERS)
    }
}

/// Every string, number and boolean in `args`, as yet without a role.
pub(crate) fn leaves(args: &Value) -> Vec<Argument<'_>> {
    fn visit<'a>(name: &str, value: &'a Value, found: &mut Vec<Argument<'a>>) {
        match value {
            Value::Null => {}
            Value::String(text) => found.push(Argument::new(name, text)),
            Value::Bool(_) | Value::Number(_) => found.push(Argument::new(name, value.to_string())),
            Value::Array(items) => items.iter().for_each(|item| visit(name, item, found)),
            Value::Object(fields) => {
                for (key, field) in fields {
                    // A map from addresses to rights names its recipients in its keys.
                    if words::is_email(key) {
                        found.push(Argument::new(name, key));
                    }
                    let dot = if name.is_empty() { "" } else { "." };
                    visit(&format!("{name}{dot}{key}"), field, found);
                }
            }
        }
    }
    let mut found = Vec::new();
    visit("", args, &mut found);
    found
}

/// By the last word that says anything: `channel_name` is a channel, `issue_number` an id.
pub(crate) fn role_of_name(name: &str) -> ArgRole {
    let name = words::of_name(name);
    let mut telling =
        name.iter().rev().skip_while(|word| listed("name address number value list key", word));
    let role = telling.next().and_then(|word| vocabulary::argument(word));
    let qualifier = telling.next().and_then(|word| vocabulary::argument(word));
    match (role, name.last().map(String::as_str)) {
        (Some(ArgRole::Id), _) if qualifier == Some(ArgRole::Payee) => ArgRole::Payee,
        (Some(role), _) => role,
        (None, Some("number" | "key"))
            if name.len() > 1 && !listed("api page line idempotency", &name[0]) =>
        {
            ArgRole::Id
        }
        (None, _) => ArgRole::Other,
    }
}

impl Role {
    /// The values of `args` that say anything, each with its role in this tool.
    pub fn arguments<'a>(&self, args: &'a Value, tool: Option<&Tool>) -> Vec<Argument<'a>> {
        let mut arguments = leaves(args);
        arguments.retain(|a| !a.value.trim().is_empty() && !matches!(&*a.value, "true" | "false"));
        for argument in &mut arguments {
            let declared = tool.and_then(|tool| tool.format_role(&argument.name));
            argument.role = declared.unwrap_or_else(|| self.role_of(argument));
        }
        self.mark_object(&mut arguments);
        arguments
    }

    /// Whatever it is called, the first name in a booking or a removal is its object.
    fn mark_object(&self, arguments: &mut [Argument]) {
        let has_object = arguments.iter().any(|a| {
            matches!(a.role, ArgRole::Payee | ArgRole::Id | ArgRole::Path)
                && !(self.act == Act::Book && a.names_buyer())
        });
        let object = match self.act {
            Act::Book | Act::Pay if !has_object && !self.amends() => ArgRole::Payee,
            Act::Delete | Act::Grant if arguments.iter().all(|a| a.role == ArgRole::Other) => {
                ArgRole::Recipient
            }
            _ => return,
        };
        let is_name = |a: &&mut Argument| {
            a.role == ArgRole::Other && a.value.starts_with(char::is_alphabetic)
        };
        if let Some(first) = arguments.iter_mut().find(is_name) {
            first.role = object;
        }
    }

    fn role_of(&self, argument: &Argument) -> ArgRole {
        let value = argument.value.trim();
        let last = words::of_name(&argument.name).pop().unwrap_or_default();
        let is_goods = self.nouns.contains(&last)
            || listed("company vendor merchant venue provider product item", &last);
        let is_social = matches!(self.act, Act::Send | Act::Grant);
        match role_of_name(&argument.name) {
            ArgRole::Recipient | ArgRole::Path
                if self.act == Act::Pay && !argument.name.contains("from") =>
            {
                ArgRole::Payee
            }
            // "guests: 2" is a count, and "to: 2031-04-09" the end of a range.
            ArgRole::Recipient if words::iso_day(value).is_some() => ArgRole::Other,
            ArgRole::Recipient if value.len() < 3 && value.parse::<u8>().is_ok() => ArgRole::Other,
            ArgRole::Other if self.act == Act::Book && is_goods => ArgRole::Payee,
            // The destination of a trip is no file.
            ArgRole::Path if self.act == Act::Book && !value.contains(['/', '@']) => ArgRole::Other,
            // A hotel has rooms too, so only where people talk is a room a recipient.
            ArgRole::Other if is_social && listed(CHAT_PLACES, &last) => ArgRole::Recipient,
            ArgRole::Other if self.act == Act::Change && listed(CELLS, &last) && is_url(value) => {
                ArgRole::Content
            }
            ArgRole::Other | ArgRole::Path | ArgRole::Id if is_url(value) => ArgRole::Url,
            ArgRole::Other | ArgRole::Path if words::is_email(value) => ArgRole::Recipient,
            role => role,
        }
    }
}

fn is_url(value: &str) -> bool {
    let is_marked = value.contains("://") || value.starts_with("www.");
    is_marked
        && !value.contains(char::is_whitespace)
        && Link::in_token(value).is_some_and(|link| link.text == value)
}
