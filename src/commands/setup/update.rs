//! `update`: refreshing what `init` wrote.

use super::report;
use crate::commands::{Context, Outcome};
use crate::install;

/// Refresh what init wrote, with the same options
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Replace skills, instructions and settings of ours that you have edited
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    let done = install::update(&*context.repo()?, args.force)?;
    let closing = if done.changes.is_empty() { "Already up to date." } else { "Updated." };
    report::print(done, closing, context)
}
