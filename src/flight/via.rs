//! Who is writing: a person, or an agent in some host, watched or not.

use super::guards::settings::autonomy;
use super::{Flights, Host, State};
use crate::entry::Via;
use crate::git::Repo;

/// Variables that hosts set in an agent's shell, besides those that name its session.
const SHELL_MARKERS: [(Host, &str); 3] =
    [(Host::Gemini, "GEMINI_CLI"), (Host::Cursor, "CURSOR_AGENT"), (Host::Claude, "CLAUDECODE")];

/// For a command, which may run in an agent's shell.
pub fn of_command(repo: &Repo) -> Via {
    Flights::of(repo).own().map_or_else(of_environment, |flight| of_agent(Some(&flight)))
}

/// For a git hook, which has no time to read the flights.
pub fn of_environment() -> Via {
    let agent = of_agent(None);
    if host_in_environment().is_some() || agent.unattended { agent } else { Via::person() }
}

/// For an MCP call or an agent hook, which no person makes.
pub fn of_agent(flight: Option<&State>) -> Via {
    let host = flight.and_then(|flight| flight.host).or_else(host_in_environment);
    Via {
        by: host.map_or_else(|| "agent".to_owned(), |host| host.to_string()),
        unattended: autonomy().is_some() || flight.is_some_and(|flight| flight.guards.autonomy.is_some()),
    }
}

fn host_in_environment() -> Option<Host> {
    let marked = SHELL_MARKERS.into_iter().filter(|(_, name)| std::env::var_os(name).is_some_and(|it| !it.is_empty()));
    Flights::announced().map(|(host, _)| host).chain(marked.map(|(host, _)| host)).next()
}
