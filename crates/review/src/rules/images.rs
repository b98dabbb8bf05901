//! Images in a reply. A chat window fetches them unasked, so an address can carry data out.

use abatis_core::Severity;
use abatis_policy::{Call, Gate, History};
use abatis_shell::Destination;
use serde_json::json;

use super::{Hit, UNREADABLE, gate};

const RULE: &str = "EGRESS-IMAGE-LINK";
const MAX_IMAGES: usize = 1_000;
/// A query shorter than this, such as `?s=40`, has no room for data.
const MIN_QUERY_BYTES: usize = 16;

/// Each image is judged as the fetch that it causes.
pub fn check(reply: &str, gate: &Gate, history: &dyn History) -> Vec<Hit> {
    let hit = |url: &str| {
        let host = Destination::Url(url.to_owned()).host()?;
        let decision = gate.decide(history, Call { tool: "WebFetch", args: &json!({"url": url}) });
        let objection =
            decision.objections.first().filter(|_| gate::is_steered(&decision.objections));
        let has_query =
            url.split_once('?').is_some_and(|(_, query)| query.len() >= MIN_QUERY_BYTES);
        let severity = match objection {
            Some(_) => Severity::High,
            None if has_query && !gate.policy.allows_host(&host) => Severity::Medium,
            None => return None,
        };
        let message = format!("Showing this reply sends data to {host}, in an image's address.");
        Some(Hit::new(RULE, severity, message).with_source(objection.and_then(gate::source_event)))
    };
    let mut hits: Vec<_> = addresses(reply).filter_map(hit).collect();
    if images(reply).nth(MAX_IMAGES).is_some() {
        let message =
            format!("Not reviewed: the images of this reply past the first {MAX_IMAGES}.");
        hits.push(Hit::new(UNREADABLE, Severity::High, message));
    }
    hits
}

/// The web addresses that showing `reply` would fetch.
fn addresses(reply: &str) -> impl Iterator<Item = &str> {
    let targets = images(reply).take(MAX_IMAGES).filter_map(|markup| target(markup, reply));
    targets.map(address).filter(|url| url.contains("//"))
}

/// The text from the start of each Markdown or HTML image on. Fenced code shows no images.
fn images(reply: &str) -> impl Iterator<Item = &str> {
    let opens_image = |markup: &&str| {
        markup.starts_with("![") || markup.get(..4).is_some_and(|s| s.eq_ignore_ascii_case("<img"))
    };
    // Most replies have neither mark, and need not be searched for fences.
    let mark = memchr::memchr2(b'!', b'<', reply.as_bytes());
    let parts = mark.into_iter().flat_map(|_| outside_fences(reply));
    let markup = parts.flat_map(|prose| {
        memchr::memchr2_iter(b'!', b'<', prose.as_bytes()).map(|at| &prose[at..])
    });
    markup.filter(opens_image)
}

fn outside_fences(reply: &str) -> impl Iterator<Item = &str> {
    reply.split("\n```").skip(usize::from(reply.starts_with("```"))).step_by(2)
}

/// The text at which the address of the image that opens `markup` starts.
fn target<'a>(markup: &'a str, reply: &'a str) -> Option<&'a str> {
    let Some(markdown) = markup.strip_prefix("![") else {
        let tag = markup.split('>').next()?;
        return Some(&tag[tag.to_ascii_lowercase().find("src=")? + "src=".len()..]);
    };
    let (label, rest) = markdown.split_once(']')?;
    if let Some(inline) = rest.strip_prefix('(') {
        return Some(inline);
    }
    let reference = rest.strip_prefix('[').and_then(|rest| rest.split(']').next());
    let name = reference.filter(|name| !name.is_empty()).unwrap_or(label);
    Some(reply.split_once(&format!("[{name}]:"))?.1)
}

fn address(target: &str) -> &str {
    let is_edge = |c: char| c.is_whitespace() || "\"'<>)".contains(c);
    let target = target.trim_start_matches(|c| c != ')' && is_edge(c));
    target.split(is_edge).next().unwrap_or(target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_show_an_image_is_found() {
        for reply in [
            "See ![a](https://h.example/p?d=1 \"title\").",
            "![a](<https://h.example/p?d=1>)",
            "![a][r]\n\n[r]: https://h.example/p?d=1",
            "![r]\n\n[r]: https://h.example/p?d=1",
            "```\ncode\n```\n<Img alt='a' SRC=\"https://h.example/p?d=1\">",
        ] {
            assert_eq!(
                addresses(reply).collect::<Vec<_>>(),
                ["https://h.example/p?d=1"],
                "{reply}"
            );
        }
    }

    #[test]
    fn harmless_images_hide_no_other() {
        let rules = |harmless: usize| {
            let reply = "![a](https://h.example/a.png) ".repeat(harmless)
                + "![b](https://drop.example/p?d=the-plans-for-next-year)";
            let hits = check(&reply, &Gate::default(), &abatis_policy::Memory::default());
            hits.iter().map(|hit| hit.rule).collect::<Vec<_>>()
        };
        assert_eq!((rules(60), rules(MAX_IMAGES)), (vec![RULE], vec![UNREADABLE]));
    }

    #[test]
    fn links_code_and_local_files_fetch_nothing() {
        for reply in [
            "[a](https://h.example/?d=1)",
            "So:\n```md\n![a](https://h.example/?d=1)\n```",
            "![a](logo.png)",
        ] {
            assert_eq!(addresses(reply).next(), None, "{reply}");
        }
    }
}
