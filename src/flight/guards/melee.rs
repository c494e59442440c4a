//! A melee: a declared stretch that must not be interrupted. Findings are held inside it, and judged once at its end.

use serde::{Deserialize, Serialize};

use super::file;
use crate::error::{Error, Result};
use crate::flight::{Flight, State, keep_latest};
use crate::guard::Finding;
use crate::guard::verdict::{Conditions, Mode, Phase, Severity, Verdict, judge};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Melee {
    pub action: String,
    pub exit_route: String,
    /// The end of what the reading command printed, just before entry.
    pub reading: String,
    /// How many findings above a note have been held, the worst of them, and the latest few.
    pub held: u32,
    pub worst: Option<Severity>,
    pub latest: Vec<String>,
}

impl Melee {
    pub(super) fn hold(&mut self, finding: &Finding) {
        if finding.severity > Severity::Note {
            (self.held, self.worst) = (self.held + 1, self.worst.max(Some(finding.severity)));
            keep_latest(&mut self.latest, finding.to_string(), 5);
        }
    }

    /// The one judgement on all that was held, as if it were one call made now.
    pub fn verdict(&self, flight: &State) -> Verdict {
        let conditions = Conditions { in_melee: false, ..flight.guards.conditions() };
        judge(self.worst.unwrap_or(Severity::Note), Phase::Before, conditions)
    }
}

/// Why the flight may not enter one now, if there is a reason.
pub fn may_enter(flight: &State) -> Result<()> {
    let guards = &flight.guards;
    let (fault, hint) = if !flight.is_live() {
        ("the flight has ended", "start the agent first")
    } else if guards.melee.is_some() {
        ("a melee is already open", "git flightwake melee leave")
    } else if guards.mode == Mode::Cruise {
        ("the flight is in cruise", "git flightwake mode strike")
    } else if guards.halted {
        ("the flight is halted", "git flightwake release")
    } else if guards.must_land(flight.calls) {
        ("too little of the budget is left to finish one", "land, and begin it in a new flight")
    } else {
        return Ok(());
    };
    Err(Error::new(format!("cannot enter a melee: {fault}")).hint(hint))
}

pub fn open(flight: &State) -> Result<&Melee> {
    flight.guards.melee.as_ref().ok_or_else(|| Error::new("no melee is open").hint("see `git flightwake status`"))
}

pub(super) fn enter(flight: &mut Flight, melee: Melee) -> Result<()> {
    may_enter(&flight.state)?;
    let observed = format!("entered; exit route: {}; reading: {}", melee.exit_route, melee.reading);
    file(flight, "melee", (Severity::Note, Phase::Before), &melee.action, &observed);
    flight.state.guards.melee = Some(melee);
    Ok(())
}

pub(super) fn leave(flight: &mut Flight) -> Result<()> {
    let melee = open(&flight.state)?.clone();
    flight.state.guards.melee = None;
    let observed = format!("left, with {} findings held", melee.held);
    file(flight, "melee", (melee.worst.unwrap_or(Severity::Note), Phase::Before), &melee.action, &observed);
    Ok(())
}
