//! PowerShell is not parsed. These are its usual ways to run a download or encoded text.

use abatis_core::Severity;

use super::{Harm, Runs, harms};
use crate::pattern::{Pattern, holds_any};

const CUES: &[&str] = &["iex", "invoke-expression", "powershell", "pwsh"];
/// Outside quotes, unless they are handed to PowerShell itself.
static DOWNLOAD: Pattern = Pattern::new(
    r"(?im)^[^\#\n'\x22]*(\b(powershell|pwsh)\b[^\n]*?)?
    (\b(iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring)\b[^\n|]*\|\s*(iex|invoke-expression)\b
    |\b(iex|invoke-expression)\b[^\n]*\b(iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring)\b)[^\n]*",
);
static ENCODED: Pattern = Pattern::new(
    r"(?i)\b(powershell|pwsh)(\.exe)?\s[^\n]*-e(nc(odedcommand)?)?\s+'?[a-z0-9+/]{20,}",
);
static ADDRESS: Pattern = Pattern::new(r#"https?://[^\s"'|)]+"#);

pub fn harms(code: &str, runs: Runs) -> Vec<Harm> {
    if !holds_any(&code.to_ascii_lowercase(), CUES) {
        return Vec::new();
    }
    let downloads = DOWNLOAD.find_all(code).map(|found| {
        let line = &code[found];
        harms::download(ADDRESS.find(line).map_or("$url", |url| &line[url]), runs)
    });
    let message = "runs an encoded PowerShell command";
    let encoded = ENCODED
        .find_all(code)
        .map(|found| Harm::new("RUNS-ENCODED", Severity::High, message, &code[found]));
    downloads.chain(encoded).collect()
}
