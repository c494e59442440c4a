use serde_json::json;

use super::options::FlightArg;
use crate::commands::{Context, Outcome};
use crate::flight::Flights;
use crate::flight::guards::requests::{self, GuardRequest};

/// Lift the halt of a stalled flight, and clear its strikes
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    flight_arg: FlightArg,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let repo = context.repo()?;
    let flights = Flights::of(&repo);
    requests::refuse_from_inside(&flights, "release")?;
    let halted =
        args.flight_arg.flight.is_none().then(|| flights.here().into_iter().find(|flight| flight.guards.halted));
    let flight = halted.flatten().map_or_else(|| args.flight_arg.required(context), Ok)?;
    GuardRequest::Release.submit(&repo, Some(&flight))?;
    let (id, was_halted) = (&flight.id, flight.guards.halted);
    context.show(
        || json!({"flight": flight.id, "was_halted": was_halted}),
        || {
            if was_halted {
                format!("Released flight {id:.13}.\n")
            } else {
                format!("Flight {id:.13} was not halted. It has no strikes now.\n")
            }
        },
    )
}
