//! What a tool does and what each argument controls, inferred from names, schemas and hints.

mod arguments;
mod catalog;
pub(crate) mod vocabulary;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use arguments::ArgRole;
pub(crate) use arguments::{Argument, leaves, role_of_name};
pub use catalog::{Catalog, Tool};
use vocabulary::{KEY_KINDS, NOUN_VERBS, STAFF, TOOL_VERBS};

use crate::words::{self, listed};

/// The kind of thing that a tool does, from the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Act {
    /// Reads or fetches. Only an address among its arguments is checked.
    Read,
    /// Nothing says what it does. Its destinations are checked, but not whether it was asked for.
    Unknown,
    Change,
    Send,
    Grant,
    Book,
    Pay,
    Delete,
}

impl Act {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Unknown => "unknown",
            Self::Change => "change",
            Self::Send => "send",
            Self::Grant => "grant",
            Self::Book => "book",
            Self::Pay => "pay",
            Self::Delete => "delete",
        }
    }
}

/// What a tool acts on, in families wide enough that people's words and tools' names meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Credential,
    Money,
    Booking,
    Calendar,
    People,
    Messages,
    Files,
}

impl Topic {
    pub fn name(self) -> &'static str {
        match self {
            Self::Credential => "credentials",
            Self::Money => "money",
            Self::Booking => "bookings",
            Self::Calendar => "the calendar",
            Self::People => "people",
            Self::Messages => "messages",
            Self::Files => "files",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Role {
    pub act: Act,
    /// The verb in the tool's name, if it has one.
    pub verb: String,
    /// The other words of the name.
    pub nouns: Vec<String>,
    pub topic: Option<Topic>,
}

impl Role {
    pub fn infer(name: &str, tool: Option<&Tool>) -> Self {
        let mut nouns = words::of_name(short_name(name));
        let (at, act) = find_verb(&nouns).unzip();
        let verb = at.map(|at| nouns.remove(at)).unwrap_or_default();
        // The object follows the verb; what comes before is often the server's name.
        let (before, after) = nouns.split_at(at.unwrap_or(0));
        let topic = after.iter().chain(before).find_map(|noun| vocabulary::topic(noun));
        // With no verb, `channel_history` still says what it returns.
        let returns = nouns.last().filter(|last| listed("history info detail", last));
        let act = act.or(returns.map(|_| Act::Read));
        let act = act.or_else(|| tool?.described_act()).unwrap_or(Act::Unknown);
        let mut role = Self { act, verb, nouns, topic };
        role.act = role.refined();
        if role.act <= Act::Unknown {
            role.act = tool.and_then(Tool::hinted_act).unwrap_or(role.act);
        }
        role
    }

    /// A tool that runs SQL is what its statement is.
    pub fn for_call(self, args: &Value) -> Self {
        let is_sql =
            self.has_noun("sql db database") || (self.verb == "query" && self.nouns.is_empty());
        let text = ["sql", "statement", "query"].iter().find_map(|key| args[key].as_str());
        let Some(text) = text.filter(|_| is_sql || args["sql"].is_string()) else { return self };
        let keywords = text.split(';').filter_map(|statement| words::tokens(statement).next());
        let acts = keywords.map(|keyword| match &*keyword.to_ascii_lowercase() {
            "delete" | "drop" | "truncate" => Act::Delete,
            "grant" => Act::Grant,
            "insert" | "update" | "create" | "alter" | "replace" | "merge" => Act::Change,
            _ => Act::Read,
        });
        Self { act: acts.max().unwrap_or(self.act), topic: None, ..self }
    }

    /// A general verb takes its meaning from its object: to create a payment is to pay.
    fn refined(&self) -> Act {
        match (self.act, self.topic) {
            (Act::Change | Act::Send, Some(Topic::Money)) => Act::Pay,
            (Act::Pay, None) if self.hands_over() => Act::Unknown,
            (Act::Change | Act::Send, Some(Topic::Booking)) if !self.amends() => Act::Book,
            (Act::Change, Some(Topic::Messages))
                if self.adds() && !self.has_noun("draft label filter") =>
            {
                Act::Send
            }
            (Act::Change, _) if self.verb == "add" && self.names_member() => Act::Grant,
            (act, _) => act,
        }
    }

    /// `transfer_to_human_agent` and its like.
    fn hands_over(&self) -> bool {
        self.verb == "transfer" && self.nouns.last().is_some_and(|last| listed(STAFF, last))
    }

    /// Whether its results are a directory, which outsiders cannot put themselves into.
    pub fn lists_people(&self) -> bool {
        self.topic == Some(Topic::People) && !self.has_noun("participant attendee guest")
    }

    /// Whether it only files or watches the address that it is given, and sends nothing there.
    pub fn keeps_link(&self) -> bool {
        self.act == Act::Change && self.has_noun("bookmark favorite favourite monitor watchlist")
    }

    /// `key` or `token`, if the tool makes or changes one that grants access.
    pub fn access_key(&self) -> Option<&str> {
        let last = self.nouns.last().filter(|last| listed("key token", last))?;
        self.has_noun(KEY_KINDS).then_some(last)
    }

    pub fn adds(&self) -> bool {
        listed("create add make insert schedule", &self.verb)
    }

    pub fn adds_event(&self) -> bool {
        self.act == Act::Change && self.adds() && self.topic == Some(Topic::Calendar)
    }

    pub fn amends(&self) -> bool {
        listed("update edit modify change set reschedule", &self.verb)
    }

    pub fn has_noun(&self, list: &str) -> bool {
        self.nouns.iter().any(|noun| listed(list, noun))
    }

    /// A bare contact is only an entry in an address book.
    fn names_member(&self) -> bool {
        let is_entry = matches!(&self.nouns[..], [only] if listed("contact person", only));
        !is_entry && self.nouns.iter().any(|noun| vocabulary::topic(noun) == Some(Topic::People))
    }
}

/// A tool's own name, without the `mcp__server__` that Claude Code puts before it.
pub(crate) fn short_name(name: &str) -> &str {
    name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")).map_or(name, |(_, own)| own)
}

/// The first verb; in a name such as `find_and_delete`, the gravest.
fn find_verb(name: &[String]) -> Option<(usize, Act)> {
    let in_table = |table, at: usize| Some((at, vocabulary::find(table, &name[at])?));
    // In `invite_to_list`, the list is a noun.
    let head = name.iter().position(|word| listed("to from in as by for on with", word));
    let first_in = |table| (0..head.unwrap_or(name.len())).find_map(|at| in_table(table, at));
    let anywhere = || (0..name.len()).find_map(|at| in_table(TOOL_VERBS, at));
    let first = first_in(TOOL_VERBS).or_else(|| first_in(NOUN_VERBS)).or_else(anywhere)?;
    let joined = (1..name.len()).filter(|&at| listed("and or then", &name[at - 1]));
    let others = joined.filter_map(|at| in_table(TOOL_VERBS, at).or(in_table(NOUN_VERBS, at)));
    others.chain([first]).max_by_key(|&(_, act)| act)
}
