//! The commands that write entries.

mod decide;
mod discard;
mod field_flags;
mod handoff;
pub(crate) mod input;
mod record;
mod redact;
mod remember;
mod restore;
mod retire;
mod revise;
mod state;
mod trap;

use super::{Context, Outcome, review};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    Record(record::Args),
    Decide(decide::Args),
    Discard(discard::Args),
    Remember(remember::Args),
    Trap(trap::Args),
    Handoff(handoff::Args),
    State(state::Args),
    Revise(Box<revise::Args>),
    Retire(retire::Args),
    Restore(restore::Args),
    Redact(redact::Args),
    Review(review::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Record(args) => record::run(args, context),
            Self::Decide(args) => decide::run(args, context),
            Self::Discard(args) => discard::run(args, context),
            Self::Remember(args) => remember::run(args, context),
            Self::Trap(args) => trap::run(args, context),
            Self::Handoff(args) => handoff::run(args, context),
            Self::State(args) => state::run(args, context),
            Self::Revise(args) => revise::run(*args, context),
            Self::Redact(args) => redact::run(&args, context),
            Self::Review(args) => review::run(&args, context),
            Self::Retire(args) => retire::run(args, context),
            Self::Restore(args) => restore::run(args, context),
        }
    }
}
