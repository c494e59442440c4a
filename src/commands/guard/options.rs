//! The `--flight` and `--timeout` options, which several of these commands share.

use crate::commands::Context;
use crate::error::Result;
use crate::flight::{FlightState, Flights};

#[derive(clap::Args)]
pub(crate) struct FlightArg {
    /// The flight, by a prefix of its id; by default the one that this runs in, or this worktree's live one
    #[arg(long, value_name = "ID", global = true)]
    pub flight: Option<String>,
}

impl FlightArg {
    pub(crate) fn required(&self, context: &Context) -> Result<FlightState> {
        Flights::of(&*context.repo()?).choose(self.flight.as_deref())
    }

    /// The flight that was named, or else a live one if there is any.
    pub(crate) fn optional(&self, context: &Context) -> Result<Option<FlightState>> {
        match self.flight {
            Some(_) => self.required(context).map(Some),
            // From inside a sandbox the host's process cannot be seen, but the flight that this runs in is live.
            None => Ok(Flights::of(&*context.repo()?)
                .own()
                .or_else(|| self.required(context).ok().filter(FlightState::is_live))),
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct Timeout {
    /// Give up on the command after this long
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl Timeout {
    pub(crate) fn duration(&self) -> std::time::Duration {
        std::time::Duration::from_secs(self.timeout.into())
    }
}
