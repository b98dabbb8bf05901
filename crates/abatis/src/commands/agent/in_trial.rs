//! The parts that abatis plays inside a trial. No user calls these.

use std::io::{self, stdout};

use abatis_runner::agent::inside::{self, Orders};
use abatis_runner::agent::mcp_shim;

use crate::output::note;

/// Plays the part that the command line names, if any, and exits. Every sandboxed trial starts
/// here, so this comes before the parser of all other commands is built.
pub fn play_any_part() {
    let words: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let ended = match &words[..] {
        [part, orders] if part == inside::PART => serde_json::from_str(orders)
            .map_err(io::Error::from)
            .and_then(|orders: Orders| orders.carry_out(stdout())),
        [part, tap, server, arguments @ ..] if part == mcp_shim::PART => {
            mcp_shim::run(tap, server, arguments, stdout())
        }
        _ => return,
    };
    std::process::exit(ended.unwrap_or_else(|error| {
        note(error);
        2
    }))
}
