//! A melee: a declared stretch that must not be interrupted. Findings are held inside it, and judged once at its end.

use super::findings::record_finding;
use crate::error::{Error, Result};
use crate::flight::state::Melee;
use crate::flight::{Flight, FlightState};
use crate::guard::verdict::{Conditions, Mode, Phase, Severity, Verdict, judge};

/// Returns an error that says why, if the flight may not enter a melee now.
pub(crate) fn may_enter(flight: &FlightState) -> Result<()> {
    let guards = &flight.guards;
    let (fault, hint) = if !flight.is_live() {
        ("the flight has ended", "start the agent first")
    } else if guards.melee.is_some() {
        ("a melee is already open", "git flightwake melee leave")
    } else if guards.mode == Mode::Cruise {
        ("the flight is in cruise", "git flightwake mode strike")
    } else if guards.halted {
        ("the flight is halted", "git flightwake release")
    } else if guards.must_wrap_up(flight.calls.count) {
        ("too little of the budget is left to finish one", "land, and begin it in a new flight")
    } else {
        return Ok(());
    };
    Err(Error::new(format!("cannot enter a melee: {fault}")).hint(hint))
}

pub(crate) fn open(flight: &FlightState) -> Result<&Melee> {
    flight.guards.melee.as_ref().ok_or_else(|| Error::new("no melee is open").hint("see `git flightwake status`"))
}

pub(super) fn enter(flight: &mut Flight, melee: Melee) -> Result<()> {
    may_enter(&flight.state)?;
    let observed = format!("entered; exit route: {}; reading: {}", melee.exit_route, melee.reading);
    record_finding(flight, "melee", (Severity::Note, Phase::Before), &melee.action, &observed);
    flight.state.guards.melee = Some(melee);
    Ok(())
}

pub(super) fn leave(flight: &mut Flight) -> Result<()> {
    let melee = open(&flight.state)?.clone();
    flight.state.guards.melee = None;
    let observed = format!("left, with {} findings held", melee.held);
    record_finding(flight, "melee", (melee.worst.unwrap_or(Severity::Note), Phase::Before), &melee.action, &observed);
    Ok(())
}

/// The verdict on the worst finding that was held, as if it came from a call made now.
pub(crate) fn verdict(melee: &Melee, flight: &FlightState) -> Verdict {
    let conditions = Conditions { in_melee: false, ..flight.guards.conditions() };
    judge(melee.worst.unwrap_or(Severity::Note), Phase::Before, conditions)
}
