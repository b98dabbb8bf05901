//! The links that a web page offers, as opposed to the addresses that its text merely names.

use memchr::memmem;

use super::{Facts, Level, text};
use crate::history::Kind;
use crate::link::Link;

const MAX_LINKS: usize = 1_000;
/// What stands before the target of a link, in Markdown and in HTML.
const OPENINGS: [&str; 2] = ["](", "href=\""];

pub fn observe(facts: &mut Facts, page: &Link, body: &str) {
    facts.add(Kind::PageRead, &[&page.site()]);
    facts.add(Kind::Opened, &page.identity());
    for target in targets(body).take(MAX_LINKS) {
        let address = match target.strip_prefix('/') {
            Some(path) if !path.starts_with('/') => format!("https://{}/{path}", page.host),
            _ => target.to_owned(),
        };
        if let Some(link) = Link::in_token(&address) {
            text::mention_link(facts, &link, Level::External);
            facts.add(Kind::Hyperlink, &link.identity());
        }
    }
}

fn targets(body: &str) -> impl Iterator<Item = &str> {
    let starts = OPENINGS.iter().flat_map(|opening| {
        memmem::find_iter(body.as_bytes(), opening).map(|at| at + opening.len())
    });
    let is_end = |c: char| c.is_whitespace() || matches!(c, ')' | '"' | ']');
    starts.filter_map(move |start| body[start..].split(is_end).next())
}
