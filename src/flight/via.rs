//! Working out who is writing an entry: a person, or an agent in some host, attended or not.

use super::{FlightState, Flights, launch_env};
use crate::entry::Via;
use crate::git::Repo;
use crate::hosts::environment;

/// The writer of a command's entries. The command may run in an agent's shell.
pub(crate) fn of_command(repo: &Repo) -> Via {
    // Every host marks its shells. Without a mark, sharing an ancestor process with a flight proves nothing.
    let marked = of_environment();
    if marked == Via::person() {
        return marked;
    }
    Flights::of(repo).own().map_or(marked, |flight| of_agent(Some(&flight)))
}

/// The writer according to the environment alone, for a git hook, which has no time to read the flights.
pub(crate) fn of_environment() -> Via {
    let agent = of_agent(None);
    if environment::host().is_some() || agent.unattended { agent } else { Via::person() }
}

/// The writer in an MCP call or an agent hook, which is never a person.
pub(crate) fn of_agent(flight: Option<&FlightState>) -> Via {
    let host = flight.and_then(|flight| flight.host).or_else(environment::host);
    Via {
        by: host.map_or_else(|| "agent".to_owned(), |host| host.to_string()),
        unattended: launch_env::autonomy().is_some() || flight.is_some_and(|flight| flight.guards.autonomy.is_some()),
    }
}
