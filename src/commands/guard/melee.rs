use serde_json::json;

use super::options::{FlightArg, Timeout};
use super::submit::submit;
use crate::commands::{Context, Outcome, exit};
use crate::error::Error;
use crate::flight::guards::melee;
use crate::flight::guards::requests::{self, GuardRequest};
use crate::flight::state::Melee;
use crate::flight::{Flights, excerpt};
use crate::guard::verdict::Verdict;
use crate::recorder::user_command::Job;

/// Declare a stretch that must not be interrupted, such as a migration
///
/// Inside it the guards say and deny nothing. What they find is held, and judged once at the end.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    flight_arg: FlightArg,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Take a reading, and begin
    Enter(EnterArgs),
    /// End it, and judge what was held; exits 1 if that is a stop in an unattended flight
    Leave,
}

#[derive(clap::Args)]
struct EnterArgs {
    /// What is to be done
    #[arg(long, value_name = "TEXT")]
    action: String,
    /// How to get back if it goes wrong
    #[arg(long, value_name = "TEXT")]
    exit_route: String,
    /// A command that shows how things stand now; it must succeed
    #[arg(long, value_name = "CMD")]
    reading: String,
    #[command(flatten)]
    timeout: Timeout,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    match args.action {
        Action::Enter(entry) => enter(&entry, &args.flight_arg, context),
        Action::Leave => leave(&args.flight_arg, context),
    }
}

fn enter(entry: &EnterArgs, flight_arg: &FlightArg, context: &Context) -> Outcome {
    if [&entry.action, &entry.exit_route, &entry.reading].iter().any(|text| text.trim().is_empty()) {
        return Err(Error::usage("a melee needs an action, an exit route and a reading").hint("none may be empty"));
    }
    requests::refuse_from_inside(&Flights::of(&*context.repo()?), "melee enter")?;
    let flight = flight_arg.required(context)?;
    melee::may_enter(&flight)?;
    let ran = Job::shell(&entry.reading).timeout(entry.timeout.duration()).run()?;
    let reading = excerpt(&ran.last_lines(3), 200);
    if ran.run.exit != 0 {
        let how =
            if ran.timed_out { "timed out".into() } else { format!("failed with exit {}: {reading}", ran.run.exit) };
        return Err(Error::new(format!("cannot enter a melee: the reading {how}")).hint("mend the --reading command"));
    }
    let (action, exit_route) = (excerpt(&entry.action, 160), excerpt(&entry.exit_route, 160));
    let melee = Melee { action, exit_route, reading, ..Melee::default() };
    submit(GuardRequest::EnterMelee(melee.clone()), Some(&flight), context)?;
    context.show(
        || json!({"flight": flight.id, "melee": melee}),
        || {
            format!(
                "Flight {:.13} is in a melee. Reading: {}\nEnd it with `git flightwake melee leave`.\n",
                flight.id, melee.reading
            )
        },
    )
}

fn leave(flight_arg: &FlightArg, context: &Context) -> Outcome {
    let flight = flight_arg.required(context)?;
    let melee = melee::open(&flight)?;
    let verdict = melee::verdict(melee, &flight);
    submit(GuardRequest::LeaveMelee, Some(&flight), context)?;
    let text = || {
        let held = melee
            .worst
            .map_or("Nothing was held.".into(), |worst| format!("Held: {}, the worst a {worst}.", melee.held));
        let latest: String = melee.latest.iter().map(|finding| format!("  {finding}\n")).collect();
        format!("Flight {:.13} has left its melee. {held}\n{latest}", flight.id)
    };
    context.show(|| json!({"flight": flight.id, "melee": melee, "verdict": verdict}), text)?;
    exit(verdict != Verdict::Deny)
}
