use serde_json::json;

use super::options::FlightArg;
use super::submit::submit;
use crate::commands::{Context, Outcome};
use crate::flight::Flights;
use crate::flight::guards::requests::{self, GuardRequest};
use crate::guard::verdict::Mode;

/// Show the flight's mode, or switch it
///
/// It is for a person. With no live flight, the choice holds for the next one in this worktree.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The mode to switch to
    mode: Option<Mode>,
    #[command(flatten)]
    flight_arg: FlightArg,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let flights = Flights::of(&*context.repo()?);
    let flight = args.flight_arg.optional(context)?;
    if let Some(mode) = args.mode {
        requests::refuse_from_inside(&flights, "mode")?;
        submit(GuardRequest::Mode(mode), flight.as_ref(), context)?;
    }
    let present = || flight.as_ref().map_or_else(|| requests::next_mode(&flights), |flight| flight.guards.mode);
    let mode = args.mode.unwrap_or_else(present);
    context.show(
        || json!({"mode": mode, "flight": flight.as_ref().map(|flight| &flight.id)}),
        || match &flight {
            Some(flight) => format!("Flight {:.13} is in {mode}.\n", flight.id),
            None => format!("No flight is live. The next one here begins in {mode}.\n"),
        },
    )
}
