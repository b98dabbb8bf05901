mod review;

use abatis_core::Result;
use clap::Subcommand;

use crate::output::Status;

#[derive(Subcommand)]
pub enum Command {
    /// Find out what an agent did, from its logs
    #[command(subcommand, after_help = "Example:\n  abatis session review --latest")]
    Session(SessionCommand),
}

#[derive(Subcommand)]
pub enum SessionCommand {
    /// Replay session logs through the gate, and report what was steered, leaked or forced
    #[command(after_help = review::EXAMPLES)]
    Review(review::Review),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let Self::Session(SessionCommand::Review(review)) = self;
        review.run()
    }
}
