//! The commands that take entries in and out.

mod check;
mod export;
mod export_html;
mod import;
mod sync;

use super::{Context, Outcome};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    Check(check::Args),
    Sync(sync::Args),
    Export(export::Args),
    Import(import::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Check(args) => check::run(&args, context),
            Self::Sync(args) => sync::run(args, context),
            Self::Export(args) => export::run(args, context),
            Self::Import(args) => import::run(args, context),
        }
    }
}
