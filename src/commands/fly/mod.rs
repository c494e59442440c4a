//! The commands about one flight.

mod candidate;
mod checkpoint;
mod report;

use super::{Context, Outcome};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    Checkpoint(checkpoint::Args),
    Report(report::Args),
    Candidate(candidate::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Checkpoint(args) => checkpoint::run(args, context),
            Self::Report(args) => report::run(&args, context),
            Self::Candidate(args) => candidate::run(args, context),
        }
    }
}
