//! The commands of the guards.

mod carbon;
mod claim;
mod habit;
mod melee;
mod mode;
mod mount;
mod options;
mod release;
mod rule;
mod submit;
mod verify;

use super::{Context, Outcome};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    Mode(mode::Args),
    Melee(melee::Args),
    Release(release::Args),
    Rule(rule::Args),
    Claim(claim::Args),
    Verify(verify::Args),
    Mount(mount::Args),
    Carbon(carbon::Args),
    Habit(habit::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Mode(args) => mode::run(&args, context),
            Self::Melee(args) => melee::run(args, context),
            Self::Release(args) => release::run(&args, context),
            Self::Rule(args) => rule::run(args, context),
            Self::Claim(args) => claim::run(args, context),
            Self::Verify(args) => verify::run(&args, context),
            Self::Mount(args) => mount::run(&args, context),
            Self::Carbon(args) => carbon::run(args, context),
            Self::Habit(args) => habit::run(args, context),
        }
    }
}
