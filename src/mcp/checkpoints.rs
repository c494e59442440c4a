//! The `checkpoint` and `compact_now` tools, which act on the caller's own flight.

use super::call::Call;
use crate::error::Result;
use crate::flight::checkpoint::Checkpoints;
use crate::flight::checkpoint::format::{self, Since};
use crate::flight::compaction;
use crate::flight::journal::Amendment;
use crate::hosts::HostId;

fn checkpoints<'a>(call: &'a Call<'_>) -> Result<Checkpoints<'a>> {
    let repo = call.recorder.repo();
    let host = HostId::ALL.iter().find(|host| host.quirks().names_session_in_mcp_calls);
    match host.zip(call.session) {
        Some((&host, session)) => Ok(Checkpoints::of_session(repo, host, session)),
        None => Checkpoints::open(repo, None),
    }
}

pub(crate) fn checkpoint(call: &Call<'_>) -> Result<String> {
    let (given, repo, lang) = (call.arguments, call.recorder.repo(), call.recorder.lang());
    let checkpoints = checkpoints(call)?;
    match given.text("op") {
        Some("list") => Ok(format::listed(repo, &checkpoints.list(), lang)),
        Some("restore") => {
            let checkpoint = checkpoints.restore(given.number("n"))?;
            Ok(format::restored(&checkpoint, &Since::of(repo, &checkpoint), lang))
        }
        _ => {
            let amendment = Amendment {
                task: given.owned("task"),
                step: given.owned("step"),
                pending: given.list("pending"),
                warnings: given.list("warnings"),
                context: given.list("context"),
                done: given.list("done"),
                files: given.list("files"),
                handoff: given.owned("handoff"),
            };
            let mut flight = checkpoints.flight()?;
            let checkpoint = checkpoints.save(&mut flight, amendment)?;
            Ok(format::saved(&checkpoint, flight.state.fill(), lang))
        }
    }
}

pub(crate) fn compact_now(call: &Call<'_>) -> Result<String> {
    let (checkpoints, lang) = (checkpoints(call)?, call.recorder.lang());
    let mut flight = checkpoints.flight()?;
    let checkpoint = checkpoints.save(&mut flight, Amendment::default())?;
    // Models act on an answer's first words.
    Ok(format!("{} {}", compaction::request(&mut flight, lang)?, format::saved(&checkpoint, flight.state.fill(), lang)))
}
