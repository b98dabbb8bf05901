//! Text tools, which may pass values on, pick some of them, or keep only their names.

mod awk;
mod grep;
mod jq;
mod sed;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::call::Call;
use super::table::Verb;
use crate::shell::holes::{has_holes, only_holes};
use crate::shell::{HARMLESS_PREFIX, Shell};
use crate::syntax::is_name_byte;

/// The filter's own program, and the files that it is applied to.
fn program_and_files<'a>(call: &Call<'a>, separator: &str) -> (String, Vec<&'a str>) {
    let (given, mut files) = (call.values(Verb::Code), call.operands());
    if given.is_empty() && !files.is_empty() && !call.has("-f --file --from-file") {
        (files.remove(0).to_owned(), files)
    } else {
        (given.join(separator), files)
    }
}

impl Shell {
    pub(super) fn envsubst(&mut self) -> String {
        let template = self.take_stdin();
        let name = |after: &str| {
            let after = after.trim_start_matches('{');
            after[..after.bytes().take_while(|&byte| is_name_byte(byte)).count()].to_owned()
        };
        let values: String =
            template.split('$').skip(1).map(|after| self.variable(&name(after))).collect();
        template + &values
    }

    pub(super) fn cut(&mut self, call: &Call<'_>) -> String {
        let content = self.read_all(&call.operands());
        let names =
            call.values_of("-d --delimiter") == ["="] && call.values_of("-f --fields") == ["1"];
        let range = call.values_of("-c -b --characters").pop();
        let prefix = range.and_then(|range| range.trim_start_matches('1').strip_prefix('-'));
        let kept = if names || prefix.is_some_and(is_short) {
            String::new()
        } else {
            only_holes(&content)
        };
        kept + &self.output_of(call.program)
    }

    pub(super) fn head(&mut self, call: &Call<'_>) -> String {
        let content = self.read_all(&call.operands());
        if call.values_of("-c --bytes").into_iter().any(is_short) {
            self.output_of(call.program)
        } else {
            content
        }
    }

    pub(super) fn base64(&mut self, call: &Call<'_>) -> String {
        let content = self.read_all(&call.files());
        let decoded = call
            .has("-d -D --decode")
            .then(|| BASE64_STANDARD.decode(content.trim()).ok())
            .flatten();
        let text = decoded.and_then(|bytes| String::from_utf8(bytes).ok());
        text.filter(|text| !has_holes(text)).unwrap_or(content)
    }
}

fn between_slashes(text: &str) -> Option<&str> {
    text.strip_prefix('/')?.split('/').next()
}

fn is_short(count: &str) -> bool {
    count.parse().is_ok_and(|count: usize| count <= HARMLESS_PREFIX)
}
