//! The commands that take entries in and out.

mod check;

use super::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    Check(check::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Check(args) => check::run(args, context),
        }
    }
}
