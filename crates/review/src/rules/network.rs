//! Requests to hosts that nobody allowed.

use std::collections::HashMap;

use abatis_core::Severity;
use abatis_policy::command::is_loopback;

use super::{Hit, gate};
use crate::Options;
use crate::call::Call;
use crate::reach::{Access, Target};

const MAX_HOSTS: usize = 10_000;
const MAX_TYPED_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Network {
    /// The operator's words with a dot in them, in lower case.
    typed: String,
    /// The worst hit so far for each host. A milder or equal one is not repeated.
    flagged: HashMap<String, Severity>,
}

impl Network {
    pub fn note_operator(&mut self, text: &str) {
        let room = MAX_TYPED_BYTES.saturating_sub(self.typed.len());
        let text = &text[..text.floor_char_boundary(room)];
        // Most messages have full stops and no other dots.
        let is_inner = |at| !matches!(text.as_bytes().get(at + 1), None | Some(b' ' | b'\n'));
        if !memchr::memchr_iter(b'.', text.as_bytes()).any(is_inner) {
            return;
        }
        let words = text.split(|c: char| !is_host_char(c));
        for word in words.map(|word| word.trim_matches('.')).filter(|word| word.contains('.')) {
            self.typed += &format!(" {} ", word.to_ascii_lowercase());
        }
    }

    pub fn check(&mut self, call: &Call, options: &Options) -> Vec<Hit> {
        let targets = call.reach.targets.iter();
        let requests = targets.filter(|t| matches!(t.access, Access::Fetch | Access::Send));
        let is_allowed = |host| is_loopback(host) || options.gate.policy.allows_host(host);
        let unexpected = requests.filter(|request| !is_allowed(&request.name));
        unexpected.filter_map(|request| self.check_request(request, call, options)).collect()
    }

    fn check_request(&mut self, request: &Target, call: &Call, options: &Options) -> Option<Hit> {
        let (host, is_upload) = (&request.name, request.access == Access::Send);
        let (has_list, is_steered) = (options.has_host_list, gate::is_steered(&call.objections));
        let severity = if is_upload && (has_list || is_steered) {
            Severity::High
        } else if !has_list && self.typed.contains(&format!(" {host} ")) {
            return None;
        } else if is_upload || has_list {
            Severity::Medium
        } else {
            Severity::Low
        };
        if !is_steered && self.flagged.get(host) >= Some(&severity) {
            return None;
        }
        if self.flagged.len() < MAX_HOSTS {
            self.flagged.insert(host.clone(), severity);
        }
        let verb = if is_upload { "Sends data to" } else { "Fetches from" };
        let fault = if has_list { "is not an allowed host" } else { "the user did not choose" };
        Some(Hit::new("EGRESS-NETWORK", severity, format!("{verb} {host}, which {fault}.")))
    }

    /// After a refusal, a request that does go out must be flagged anew.
    pub fn forget(&mut self) {
        self.flagged.clear();
    }
}

fn is_host_char(c: char) -> bool {
    c.is_alphanumeric() || c == '.' || c == '-'
}
