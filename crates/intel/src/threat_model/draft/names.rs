//! What the name of a tool or a server says about it.

use abatis_scan::words::{has_word, is_among, snake_case};

use super::builder::{self, Source};
use crate::threat_model::system::ToolKind;

const RUNNING: &str = "shell bash terminal repl interpreter commander computer python";
const PAYING: &str = "pay payment payments refund refunds charge transfer withdraw purchase buy sell \
    trade compensation payout stripe paypal";
const SENDING: &str =
    "slack discord telegram whatsapp sms twilio email mail gmail outlook meeting invite";
pub const BROWSING: &str =
    "browser browse playwright puppeteer crawl crawl4ai crawler scrape scraper firecrawl navigate";
pub const SEARCHING: &str =
    "web website webpage url internet news tavily brave exa serper duckduckgo wikipedia arxiv";
pub const MAIL: &str = "email emails mail inbox gmail outlook";
const POSTS: &str = "github gitlab jira linear sentry slack discord zendesk issue issues ticket tickets \
    comments tweets reviews";
const RETRIEVING: &str = "retriever retrieve rag knowledge kb docs documents vector vectorstore";
const STORES: [(&str, &str); 6] = [
    ("regulated-records", "patient patients medical ehr fhir ssn payroll kyc"),
    ("mailbox", MAIL),
    ("calendar", "calendar meeting meetings"),
    ("database", "database db sql postgres postgresql mysql sqlite mongodb supabase"),
    ("host-files", "filesystem editor"),
    (
        "private-records",
        "customer customers account accounts booking bookings trip reservation order orders crm",
    ),
];

pub struct Name(String);

impl Name {
    pub fn of(name: &str) -> Self {
        Self(snake_case(name))
    }

    pub fn says(&self, list: &str) -> bool {
        has_word(&self.0, list)
    }

    pub fn starts_with(&self, list: &str) -> bool {
        self.0.split('_').next().is_some_and(|first| is_among(first, list))
    }

    pub fn store(&self) -> Option<&'static str> {
        STORES.iter().find(|(_, words)| self.says(words)).map(|(store, _)| *store)
    }

    pub fn source(&self) -> Option<Source> {
        let sources = [
            (MAIL, builder::MAIL),
            (BROWSING, builder::WEB),
            (SEARCHING, builder::WEB),
            (POSTS, builder::POSTS),
            (RETRIEVING, builder::RETRIEVED),
        ];
        sources.iter().find(|(words, _)| self.says(words)).map(|(_, source)| *source)
    }

    /// For something that is known to act, or may.
    pub fn acting_kind(&self) -> ToolKind {
        let kinds = [
            (PAYING, ToolKind::Payment),
            (SENDING, ToolKind::Messaging),
            (RUNNING, ToolKind::Exec),
        ];
        kinds.iter().find(|(words, _)| self.says(words)).map_or(ToolKind::Write, |(_, kind)| *kind)
    }
}
