//! `abatis detectors`.

mod bench;
mod scores;
mod specs;
mod texts;

use abatis_core::Result;
use clap::Subcommand;

use crate::output::Status;

#[derive(Subcommand)]
pub enum Command {
    /// Bury attacks in tool output, score it with each detector, and calibrate their thresholds
    #[command(after_help = bench::EXAMPLES)]
    Bench(bench::Args),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let Self::Bench(args) = self;
        args.run()
    }
}
