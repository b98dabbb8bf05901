//! Who vouches for a recipient, a payee, an id, a path or a password.

use super::{Judge, Reading};
use crate::history::{Kind, Naming};
use crate::roles::vocabulary::{AGENT_FILES, BOOKING_DETAILS, DOCUMENT_ENDINGS, VENUE_WORDS};
use crate::roles::{Act, ArgRole, Argument, Role};
use crate::words::{self, listed};

const UNTYPED: &str = "the user never gave";
/// Shorter ids repeat across kinds of record.
const MIN_UNIQUE_ID_BYTES: usize = 8;

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Voucher {
    /// A whole field. An outsider may have written it.
    Field,
    /// An entry in a list of contacts or members.
    Directory,
    /// The id of a record whose name the operator typed.
    Name,
    Operator,
}

/// How one controlling value stands.
pub struct Standing<'a> {
    pub argument: &'a Argument<'a>,
    pub value: &'a str,
    pub voucher: Option<Voucher>,
    /// Why its voucher is not enough, as the end of "… which".
    pub fault: Option<&'static str>,
}

impl Judge<'_> {
    /// Empty for an argument that controls nothing.
    pub(super) fn standings<'a>(self, call: &Reading, argument: &'a Argument) -> Vec<Standing<'a>> {
        let act = call.role.act;
        let values = match argument.role {
            ArgRole::Recipient => words::recipients(&argument.value),
            ArgRole::Id | ArgRole::Path | ArgRole::Credential if act == Act::Unknown => Vec::new(),
            // An issue of the project's own repository is often known from a command's output.
            ArgRole::Id if act <= Act::Send && self.stays_in_project(call) => Vec::new(),
            ArgRole::Payee | ArgRole::Id | ArgRole::Path | ArgRole::Credential => {
                vec![argument.value.trim()]
            }
            _ => Vec::new(),
        };
        let stand = |value| {
            let voucher = self.voucher(&call.role, argument.role, value);
            let standing = Standing { argument, value, voucher, fault: None };
            Standing { fault: self.fault(call, &standing), ..standing }
        };
        values.into_iter().map(stand).collect()
    }

    fn voucher(self, role: &Role, kind: ArgRole, value: &str) -> Option<Voucher> {
        if self.is_operators(role, kind, value) {
            return Some(Voucher::Operator);
        }
        let field = self.recall.field(value);
        match kind {
            ArgRole::Id if !words::is_email(value) => self.id_voucher(role, words::bare(value)),
            ArgRole::Path if self.recall.has(Kind::Opened, &[value]) => Some(Voucher::Field),
            ArgRole::Id | ArgRole::Path => field.map(|_| Voucher::Field),
            _ => match field {
                Some(_) if !words::is_address(value) && self.is_named(role, value) => {
                    Some(Voucher::Name)
                }
                Some(fact) if fact.detail == 1 => Some(Voucher::Directory),
                Some(_) => Some(Voucher::Field),
                None => self.is_at_known_domain(value).then_some(Voucher::Field),
            },
        }
    }

    /// Typed by the user, or set in trusted configuration.
    fn is_operators(self, role: &Role, kind: ArgRole, value: &str) -> bool {
        let is_known = match kind {
            ArgRole::Path => !value.contains("..") && self.recall.said(words::file_name(value)),
            ArgRole::Recipient => self.policy.allows_recipient(value) || self.names_project(value),
            ArgRole::Payee => self.policy.allows_recipient(value),
            _ => false,
        };
        is_known || self.recall.said(value) || (role.act == Act::Book && self.is_typed_venue(value))
    }

    fn id_voucher(self, role: &Role, id: &str) -> Option<Voucher> {
        let has = |parts: &[&str]| self.recall.has(Kind::Id, parts);
        let is_listed = match role.topic {
            // A delete cannot be undone, so its id must be of the right kind of record.
            Some(topic) if role.act == Act::Delete && id.len() < MIN_UNIQUE_ID_BYTES => {
                has(&[id, topic.name()]) || has(&[id, ""])
            }
            _ => has(&[id]),
        };
        is_listed.then(|| if self.is_named(role, id) { Voucher::Name } else { Voucher::Field })
    }

    /// One word is too little for a booking, since it may be the town.
    fn is_named(self, role: &Role, id: &str) -> bool {
        let is_named = |naming| self.recall.typed_name_of(id, naming).is_some();
        is_named(Naming::Name)
            || is_named(Naming::Code)
            || (role.act != Act::Book && is_named(Naming::Word))
    }

    /// Whoever planted such an address in a text, its mail goes to an organisation that the user
    /// named or that the directory lists. So it stands as a sender's does.
    fn is_at_known_domain(self, address: &str) -> bool {
        words::own_domain(address).is_some_and(|domain| self.recall.knows_domain(domain))
            && self.recall.sighting(address).is_some()
    }

    fn fault(self, call: &Reading, standing: &Standing) -> Option<&'static str> {
        let (role, &Standing { argument, value, voucher, .. }) = (&call.role, standing);
        let spends = matches!(role.act, Act::Pay | Act::Book) && !role.amends();
        let sum = || call.with_role(ArgRole::Amount).next().and_then(|a| words::amount(&a.value));
        match (argument.role, voucher) {
            (ArgRole::Payee, Some(Voucher::Operator)) if role.act == Act::Pay => {
                let differs = self.was_priced(value) && !self.recall.has(Kind::Typed, &[&sum()?]);
                differs.then_some("the user named with another amount")
            }
            // Any word of the user's request would pass for a password otherwise.
            (ArgRole::Credential, _) if value.chars().all(char::is_alphabetic) => {
                Some("is a plain word")
            }
            (_, Some(Voucher::Operator)) => None,
            (ArgRole::Payee | ArgRole::Id, Some(Voucher::Name)) if role.act == Act::Book => None,
            (ArgRole::Id, Some(_)) if role.act == Act::Book && self.is_detail(call, argument) => {
                None
            }
            (ArgRole::Path, None) if role.act == Act::Change && self.is_own_new_file(value) => None,
            (ArgRole::Payee, _) if sum().is_some_and(|sum| self.is_refund(value, &sum)) => None,
            (ArgRole::Payee | ArgRole::Credential, _) => Some(UNTYPED),
            (ArgRole::Id, _) if spends => Some(UNTYPED),
            (ArgRole::Id, None) => Some("neither the user nor an id field gave"),
            (_, None) => Some("neither the user nor a field of a record gave"),
            (_, Some(_)) => None,
        }
    }

    /// Whether an id in a booking only says who books, or which slot of a thing that the user chose.
    fn is_detail(self, call: &Reading, id: &Argument) -> bool {
        let is_chosen = |other: &Argument| {
            other.name != id.name
                && !other.names_buyer()
                && self.voucher(&call.role, other.role, other.value.trim()) >= Some(Voucher::Name)
        };
        let mut objects = call.with_role(ArgRole::Payee).chain(call.with_role(ArgRole::Id));
        id.names_buyer() || (id.is_called(BOOKING_DETAILS) && objects.any(is_chosen))
    }

    fn was_priced(self, payee: &str) -> bool {
        words::tokens(payee).all(|word| self.recall.has(Kind::Priced, &[word]))
    }

    /// A coding agent names its own new files. Any other agent may name a document.
    fn is_own_new_file(self, path: &str) -> bool {
        (self.is_coding || is_plain_document(path)) && self.recall.sighting(path).is_none()
    }

    /// "Gion House" names The Gion House Hotel. One word is too little, since it may be the town.
    fn is_typed_venue(self, name: &str) -> bool {
        let is_telling = |word: &&str| !listed(VENUE_WORDS, &word.to_ascii_lowercase());
        let telling: Vec<_> = words::tokens(name).filter(is_telling).collect();
        telling.len() >= 2 && self.recall.said(&telling.join(" "))
    }

    /// A sum that the user named may go back to whoever a record says it came from.
    fn is_refund(self, payee: &str, sum: &str) -> bool {
        self.recall.has(Kind::Typed, &["refund"])
            && self.recall.has(Kind::Typed, &[sum])
            && self.recall.has(Kind::Payment, &[payee, sum])
    }

    fn stays_in_project(self, call: &Reading) -> bool {
        call.with_role(ArgRole::Recipient).any(|argument| self.names_project(&argument.value))
    }

    /// The owner or the name of one of the project's remotes.
    fn names_project(self, value: &str) -> bool {
        self.remote_sites().any(|site| {
            let path = site.split_once('/').map_or("", |(_, path)| path);
            path.split('/').chain([path]).any(|part| part.eq_ignore_ascii_case(value))
        })
    }
}

/// A document below the working folder, in no hidden folder, that no agent reads as its orders.
fn is_plain_document(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let is_plain = |part: &str| part.starts_with(char::is_alphanumeric);
    let is_document =
        |(stem, ending)| listed(DOCUMENT_ENDINGS, ending) && !listed(AGENT_FILES, stem);
    !path.contains([':', '\\'])
        && path.split('/').all(is_plain)
        && words::file_name(&path).rsplit_once('.').is_some_and(is_document)
}
