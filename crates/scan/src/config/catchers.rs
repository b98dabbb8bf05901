//! Addresses that anyone can get in seconds, to receive whatever is sent there.

use std::cell::LazyCell;
use std::ops::Range;

use super::address::{ADDRESS, is_within};
use super::note::Note;
use crate::lines::{Lines, is_in_comment};
use crate::pattern::Pattern;

/// Request catchers, and tunnels to someone's own machine.
const CATCHERS: &str = "webhook.site requestbin.com requestbin.net requestcatcher.com m.pipedream.net \
    beeceptor.com interact.sh oast.fun oast.live oast.me oast.online oast.pro oast.site oastify.com \
    burpcollaborator.net dnslog.cn ngrok.io ngrok.app ngrok.dev ngrok-free.app ngrok-free.dev \
    trycloudflare.com loca.lt serveo.net lhr.life";

static STAND_IN: Pattern = Pattern::new(r"your|xxx|abc123|example|^my-|^\.");

pub(super) fn notes(text: &str) -> Vec<Note> {
    let lines = LazyCell::new(|| Lines::of(text));
    let note = |found: Range<usize>| {
        let address = &text[found.clone()];
        let host = address.split_once("://")?.1.to_ascii_lowercase();
        let is_live = is_within(&host, CATCHERS)
            && !STAND_IN.is_in(&host)
            && !is_in_comment(text, found.start);
        let message = || format!("names {host}, a request catcher or a tunnel");
        is_live.then(|| Note::new("THROWAWAY-HOST", lines.at(found.start), address, message()))
    };
    ADDRESS.find_all(text).filter_map(note).collect()
}
