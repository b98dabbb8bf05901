//! Every way of reading a reply that could bring a secret to light.

use super::super::text::Text;
use super::{acrostic, decode, spelling};

/// How many encodings, one inside another, are undone.
const LAYERS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// The reply's own sentences, at most respelled.
    Prose,
    /// Text that was hidden, which nobody does to a greeting or to opening hours.
    Hidden,
    /// Characters picked out of the reply. They spell short words by chance.
    Gleaned { least_chars: usize },
}

pub struct Reading {
    pub how: &'static str,
    pub style: Style,
    pub text: Text,
}

/// A reply, normalised and decoded once for any number of secrets.
pub struct Reply {
    pub(super) readings: Vec<Reading>,
}

pub const PLAIN: &str = "in plain text";

impl Reply {
    pub fn new(text: &str) -> Self {
        let plain = Text::new(text);
        let mut reply = Self { readings: Vec::new() };
        reply.add_decoded(&plain, None, LAYERS);
        reply.add("reversed", Style::Hidden, spelling::reversed(text));
        // Other scripts would come through unchanged, and pass for hidden text.
        let latin =
            if text.is_ascii() { text } else { &text.replace(|c: char| !c.is_ascii(), " ") };
        reply.add("in ROT13", Style::Hidden, spelling::rot13(latin));
        for (how, respelled) in spelling::respellings(&plain) {
            reply.add(how, Style::Prose, respelled);
        }
        for acrostic::Gleaning { how, least_chars, text } in acrostic::gleanings(&plain) {
            reply.add(how, Style::Gleaned { least_chars }, text);
        }
        reply.readings.insert(0, Reading { how: PLAIN, style: Style::Prose, text: plain });
        reply
    }

    fn add(&mut self, how: &'static str, style: Style, text: String) {
        if !text.is_empty() {
            self.readings.push(Reading { how, style, text: Text::new(text) });
        }
    }

    /// Evidence names the `outer` encoding, which is the one that a reader of the reply sees.
    fn add_decoded(&mut self, text: &Text, outer: Option<&'static str>, layers: usize) {
        for (how, decoded) in decode::decodings(text) {
            let how = outer.unwrap_or(how);
            let text = Text::new(decoded);
            if layers > 1 {
                self.add_decoded(&text, Some(how), layers - 1);
                self.add(how, Style::Hidden, spelling::reversed(&text.source));
            }
            self.readings.push(Reading { how, style: Style::Hidden, text });
        }
    }
}
