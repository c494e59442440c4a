//! `git flightwake deps`.

use super::common::print;
use crate::commands::{Context, Outcome};
use crate::recall::deps;

/// See what depends on what, in Rust, Python, JavaScript, TypeScript and Go
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: DepsCommand,
}

#[derive(clap::Subcommand)]
enum DepsCommand {
    /// Where a symbol is defined, and what imports and uses it
    Map {
        /// A name such as `push` or `Queue::push`; or a file, for what that defines and imports
        symbol: String,
    },
    /// What depends on a file, with its tests and traps
    Impact {
        /// The file
        path: String,
    },
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    match args.command {
        DepsCommand::Map { symbol } => print(&deps::map(&*context.repo()?, &symbol)?, context),
        DepsCommand::Impact { path } => {
            print(&deps::impact(&context.recorder()?, &context.path_from_root(&path)?)?, context)
        }
    }
}
