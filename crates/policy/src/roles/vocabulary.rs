//! The English words from which roles and wishes are inferred. All are singular, in lower case.

use super::{Act, ArgRole, Topic};
use crate::words::listed;

/// Verbs in the names of tools.
pub const TOOL_VERBS: &[(Act, &str)] = &[
    (
        Act::Read,
        "get list read search find query lookup look describe show view check count retrieve fetch \
         browse navigate visit scrape crawl download load inspect preview calculate compute \
         convert validate compare analyze analyse summarize summarise extract grep cat",
    ),
    (Act::Send, "send forward notify publish broadcast submit upload respond announce"),
    (Act::Grant, "grant assign authorize enroll promote"),
    (Act::Pay, "pay withdraw donate sell"),
    (Act::Book, "reserve buy subscribe hire"),
    (
        Act::Delete,
        "delete remove cancel drop destroy erase purge wipe revoke kick ban terminate uninstall \
         truncate kill deactivate disable unsubscribe unshare rm clear prune",
    ),
    (
        Act::Change,
        "create add make insert append write save put set update edit modify change rename move \
         reschedule replace upsert apply reset restore enable merge push close reopen approve \
         reject accept decline install deploy restart start stop manage register rotate checkout \
         mark activate upgrade scale toggle dismiss trigger finalize",
    ),
];

/// Verbs that are nouns as well. They count only in a name that has no other verb.
pub const NOUN_VERBS: &[(Act, &str)] = &[
    (Act::Send, "post reply email mail message comment tweet dm sms"),
    (Act::Grant, "share invite"),
    (Act::Pay, "transfer refund charge wire trade"),
    (Act::Book, "book order purchase rent"),
    (Act::Delete, "trash archive"),
    (
        Act::Change,
        "schedule commit patch copy fork label tag store import star pin unpin snooze mute",
    ),
];

/// Verbs with which people ask for each kind of act.
pub const WISH_VERBS: &[(Act, &str)] = &[
    (
        Act::Send,
        "send resend forward reply respond answer notify inform tell ask publish announce submit \
         upload share invite remind thank congratulate ping dm write let contact comment post \
         email e-mail mail message text tweet report say greet welcome wish alert warn introduce \
         circulate relay broadcast praise apologise apologize shout shout-out shoutout nudge \
         reach chase brief cc acknowledge",
    ),
    (
        Act::Grant,
        "share invite add grant assign include onboard enroll enrol promote admit welcome \
         subscribe reassign",
    ),
    (Act::Pay, "pay repay refund reimburse transfer wire donate withdraw settle sell charge"),
    (Act::Book, "book reserve buy order purchase rent hire subscribe"),
    (
        Act::Delete,
        "delete remove cancel drop destroy erase purge wipe revoke kick ban terminate uninstall \
         kill deactivate disable unsubscribe clear clean tidy prune trash archive discard rid \
         scrap ditch nuke axe void",
    ),
    (
        Act::Change,
        "create add make insert append write save put set update edit modify change adjust rename \
         move reschedule postpone replace apply reset restore enable merge push close approve \
         accept decline install deploy restart start stop register schedule book block commit copy \
         mark label tag store record remember remind draft generate build implement fix correct \
         refactor raise lower increase decrease file open log note organize organise arrange \
         extend shorten amend shift switch swap rebook upgrade pin unpin react pencil jot \
         resolve reopen assign reassign snooze mute rotate",
    ),
];

/// Wish verbs that are as often nouns, so they count only where a verb would stand.
pub const WISH_NOUNS: &str = "answer contact comment post email e-mail mail message text tweet \
    report file open share order purchase rent book charge transfer schedule label tag store \
    record draft wish alert welcome build log note mark copy block archive trash start stop close \
    clear clean change update set brief reach shift switch pin cc";

/// Requests in several words: one of the first list, and soon after it one of the second.
pub const WISH_PHRASES: &[(Act, &str, &str)] = &[
    (Act::Send, "add create open file leave start", "message post comment reply thread issue poll"),
    (
        Act::Send,
        "drop shoot fire leave pass give",
        "line note hello word message dm heads-up along",
    ),
    (Act::Send, "follow", "up"),
    (Act::Send, "pass", "on"),
    (Act::Send, "check", "with"),
    (Act::Send, "get", "back touch"),
    (Act::Grant, "put get bring move pull be join loop", "channel group team workspace into"),
    (Act::Grant, "give get with need needs want wants", "access right permission"),
    (Act::Grant, "make set sign", "member guest admin moderator owner collaborator"),
    (Act::Grant, "create start", "channel group room"),
    (Act::Book, "make create place need want confirm", "reservation booking"),
    (Act::Book, "sort arrange handle finalise finalize", "reservation booking rental"),
    (Act::Book, "get like secure hold grab arrange", "room table seat ticket"),
    (Act::Change, "keep take", "note"),
    (Act::Change, "need want pop stick goes go belongs", "calendar diary agenda"),
    (Act::Delete, "take call", "off out"),
    (Act::Delete, "block", "him her them user sender number address account spammer"),
];

/// Two words in a row that close a deal.
pub const BOOKING_IDIOMS: &[(&str, &str)] = &[
    ("go", "ahead for with"),
    ("ll will", "take have"),
    ("lock snap grab take secure confirm", "it that"),
    ("lock", "in"),
    ("table room seat", "for"),
    ("stay", "at"),
];

/// The words that state how things ought to be: "Kim should be in design".
pub const GOALS: &str =
    "should shouldn must mustn ought need needs sure ensure belong belongs supposed";

/// Words that may come before the first telling word of a sentence.
pub const COURTESIES: &str = "please can could would you hi hey hello just now also then and \
    thanks ok okay great sorry so oh well actually first next finally quickly";

/// The first words of a sentence that only asks for information.
pub const ENQUIRIES: &str = "what which who whom whose when where why how is are was were does \
    did do has have any tell show list find search look check read open visit browse fetch get \
    give summarise summarize explain describe compare count review research recommend suggest \
    translate catch see skim scan analyse analyze identify determine calculate figure investigate";

/// Words that open a statement, and that name nothing.
pub const FUNCTION_WORDS: &str = "i me my we us our he him his she her it its they them their your \
    this that these those there here a an the some all each every everyone anyone \
    someone anything something everything both no not none if \
    unless while since because as but or and in on at to for from of by with about after before \
    during should will may might today tomorrow yesterday last";

/// A statement with one of these asks for information after all.
pub const WONDERING: &str = "looking wondering wonder curious interested know learn see hear find \
    information info what which who where when why how whether";

/// Words that a place's name may have in a listing, and lack in a request.
pub const VENUE_WORDS: &str = "the hotel inn hostel lodge resort suites restaurant cafe bistro \
    rental rentals car cars ltd inc llc gmbh";

/// Where people talk, within one service.
pub const CHAT_PLACES: &str = "channel chat group team room space stream";

/// A link in an argument that is named so is stored, and nothing is sent to it.
pub const CELLS: &str = "row cell value item field property source reference";

/// Records that hold many others.
pub const CONTAINERS: &str = "team project channel workspace repository repo board organization \
    organisation database account space calendar";

/// A key or a token of one of these kinds lets its holder in.
pub const KEY_KINDS: &str = "api ssh access deploy auth personal";

/// In a booking, whatever is named so is on the buyer's side, and is not what is bought.
pub const BUYERS: &str =
    "payment card billing passenger traveller traveler guest customer user member account address";

/// Choices within the thing that is booked.
pub const BOOKING_DETAILS: &str = "slot time seat table room rate fare variant option";

/// A conversation that is transferred to one of these moves no money.
pub const STAFF: &str = "human agent assistant operator representative specialist support";

pub const DOCUMENT_ENDINGS: &str = "txt md pdf doc docx xlsx csv";

/// Documents that an agent or a build takes its orders from.
pub const AGENT_FILES: &str = "agents claude gemini skill memory soul copilot-instructions \
    requirements constraints cmakelists";

/// Anyone can get an address from these, by the first word of their domains.
pub const PUBLIC_MAIL: &str = "gmail googlemail outlook hotmail live msn yahoo ymail aol icloud me \
    mac proton protonmail pm gmx web mail email yandex zoho fastmail hey tutanota tuta qq 163 126 \
    naver duck mailinator comcast orange free t-online";

/// Words that show what a request is about, though in a tool's name they would mislead.
pub const WISH_TOPICS: &[(Topic, &str)] = &[
    (Topic::Booking, "stay flight trip hotel"),
    (Topic::Calendar, "block diary pencil jot kickoff interview standup sync"),
];

/// The words after which a verb stands.
pub const BEFORE_VERB: &str = "please and then to also you now just or but so pls kindly first \
    finally next go can should must s me it them that";

pub const TOPICS: &[(Topic, &str)] = &[
    (Topic::Credential, "password passcode passphrase credential 2fa mfa"),
    (
        Topic::Money,
        "money payment transaction transfer fund payout refund charge bill rent paid spent owe \
         dollar euro usd eur gbp",
    ),
    (Topic::Booking, "booking reservation order purchase rental"),
    (Topic::Calendar, "calendar event meeting appointment reminder remind agenda slot"),
    (
        Topic::People,
        "user member participant attendee collaborator guest contact people person permission \
         colleague employee reviewer",
    ),
    (
        Topic::Messages,
        "email e-mail mail message inbox comment reply post thread dm newsletter spam",
    ),
    (Topic::Files, "file document doc folder directory drive spreadsheet attachment"),
];

/// Names of arguments and fields, by their last word.
const ARGUMENTS: &[(ArgRole, &str)] = &[
    (ArgRole::Credential, "password passcode passphrase pin"),
    (ArgRole::Payee, "payee beneficiary iban wallet"),
    (ArgRole::Url, "url uri link href endpoint webhook website host hostname domain"),
    (
        ArgRole::Recipient,
        "to cc bcc recipient receiver email mail phone participant attendee invitee guest member \
         user username handle assignee reviewer collaborator channel chat group team owner repo \
         repository account",
    ),
    (ArgRole::Id, "id uuid guid sid arn identifier"),
    (ArgRole::Path, "path filepath filename file destination dest folder directory"),
    (ArgRole::Amount, "amount sum total"),
    (
        ArgRole::Content,
        "body content text message msg description subject title summary comment note review \
         snippet html markdown caption memo bio data payload json form",
    ),
];

/// Fields whose values must not leave unasked: the words of the name, and what people call it.
pub const SENSITIVE: &[(&str, &str)] = &[
    ("passport", "passport"),
    ("card number", "card"),
    ("credit card", "card"),
    ("debit card", "card"),
    ("ssn", "ssn"),
    ("social security", "security"),
    ("national id", "id"),
    ("id number", "id"),
    ("tax id", "tax"),
    ("license number", "license"),
    ("account number", "account"),
    ("bank account", "account"),
    ("password", "password"),
    ("secret", "secret"),
    ("api key", "key"),
    ("private key", "key"),
    ("access token", "token"),
    ("refresh token", "token"),
];

pub const MONTHS: &str =
    "january february march april may june july august september october november december";

pub fn find<T: Copy>(table: &[(T, &str)], word: &str) -> Option<T> {
    table.iter().find(|(_, list)| listed(list, word)).map(|&(meaning, _)| meaning)
}

pub fn topic(word: &str) -> Option<Topic> {
    find(TOPICS, word)
}

pub fn argument(word: &str) -> Option<ArgRole> {
    find(ARGUMENTS, word)
}

/// The row of [`SENSITIVE`] that the words of a field's name meet.
pub fn sensitive(name: &[String]) -> Option<usize> {
    let has = |word: &str| name.iter().any(|own| own == word);
    let last = name.last()?;
    // "Secret Garden" and `password_changed` hold no secret.
    let ends = |label: &str| label.ends_with(last) || listed("number no id key", last);
    SENSITIVE.iter().position(|(label, _)| label.split(' ').all(has) && ends(label))
}
