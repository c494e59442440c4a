use serde_json::json;

use super::options::{FlightArg, Timeout};
use super::submit::submit;
use crate::commands::{Context, Outcome, exit};
use crate::entry::text::one_line;
use crate::error::Error;
use crate::flight::guards::claims::{Claim, Claims, ProbeResult, ProbeStatus};
use crate::flight::guards::requests::GuardRequest;
use crate::guard::expectation::Expectation;

/// Probe the open claims again
///
/// It exits 1 if any is not met, if a probe fails or times out, or if there is no claim. It takes the flight's own
/// open claims; with none, those that other flights left; with none of those, its met claims.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    flight_arg: FlightArg,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let flight = args.flight_arg.optional(context)?;
    let id = flight.as_ref().map(|flight| flight.id.as_str());
    let mut claims = Claims::of(&*context.repo()?).relevant_to(id);
    if claims.is_empty() {
        return Err(
            Error::new("there is no claim to verify").hint("git flightwake claim ACTION --probe CMD --contains TEXT")
        );
    }
    let rank = |claim: &Claim| (claim.is_open(), claim.flight.as_deref() == id);
    let first = claims.iter().map(rank).max();
    claims.retain(|claim| Some(rank(claim)) == first);
    let probed: Vec<_> = claims.iter().map(|claim| (claim, claim.probe(args.timeout.duration()))).collect();
    let readings = probed.iter().map(|(claim, reading)| (claim.action.clone(), reading.clone()));
    submit(GuardRequest::Verify(readings.collect()), flight.as_ref(), context)?;
    let data = |(claim, reading): &(&Claim, ProbeResult)| json!({"action": claim.action, "probe": claim.probe, "expect": claim.expect, "result": reading.result, "evidence": reading.evidence});
    context.show(|| probed.iter().map(data).collect::<Vec<_>>(), || probed.iter().map(line).collect())?;
    exit(probed.iter().all(|(_, reading)| reading.result == ProbeStatus::Met))
}

fn line((claim, ProbeResult { result, evidence }): &(&Claim, ProbeResult)) -> String {
    let weak = if *result == ProbeStatus::Met && claim.expect == Expectation::Nonempty { ", a weak test" } else { "" };
    let (action, probe, expect) = (&claim.action, one_line(&claim.probe), one_line(&claim.expect.to_string()));
    format!("{result:<6} {action:?}: `{probe}` gave {evidence:?}; expected {expect}{weak}\n")
}
