//! The commands of the guards.

mod carbon;
mod claim;
mod habit;
mod melee;
mod mode;
mod mount;
mod release;
mod rule;
mod verify;

use super::{Context, Outcome, exit};
use crate::error::Result;
use crate::flight::guards::filing::Filing;
use crate::flight::guards::handover::Parcel;
use crate::flight::{Flights, State};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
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
    pub fn run(self, context: &Context) -> Outcome {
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

#[derive(clap::Args)]
struct Which {
    /// The flight, by a prefix of its id; by default the one that this runs in, or this worktree's live one
    #[arg(long, value_name = "ID", global = true)]
    flight: Option<String>,
}

impl Which {
    fn required(&self, context: &Context) -> Result<State> {
        Flights::of(&*context.repo()?).choose(self.flight.as_deref())
    }

    /// The flight that was named, or else a live one if there is any.
    fn optional(&self, context: &Context) -> Result<Option<State>> {
        match self.flight {
            Some(_) => self.required(context).map(Some),
            // From inside a sandbox the host's process cannot be seen, but the flight that this runs in is live.
            None => {
                Ok(Flights::of(&*context.repo()?).own().or_else(|| self.required(context).ok().filter(State::is_live)))
            }
        }
    }
}

/// Files a result, or where a sandbox forbids that, prints it for the post-tool hook to file.
fn submit(filing: Filing, flight: Option<&State>, context: &Context) -> Result<()> {
    let repo = context.repo()?;
    if let Err(error) = filing.clone().submit(&repo, flight) {
        context.notice(Parcel::Filing(filing).instead_of(error, &repo)?);
    }
    Ok(())
}

#[derive(clap::Args)]
struct Patience {
    /// Give up on the command after this long
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl Patience {
    fn duration(&self) -> std::time::Duration {
        std::time::Duration::from_secs(self.timeout.into())
    }
}
