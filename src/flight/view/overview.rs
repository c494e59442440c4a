//! Flights in one line each, for `status`.

use std::fmt;
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::entry::text::clip;
use crate::flight::{FlightState, Flights};
use crate::git::Repo;
use crate::hosts::HostId;

#[derive(Debug, Serialize)]
pub(crate) struct Overview {
    pub id: String,
    pub host: Option<HostId>,
    /// `live`, `ended`, or `lost` if the host's process exited without reporting the end.
    pub status: &'static str,
    pub worktree: PathBuf,
    pub updated: DateTime<Utc>,
    pub calls: u64,
    pub context_percent: Option<u64>,
    pub task: Option<String>,
}

/// This worktree's live flights, or with `all` every flight. The most recently active comes first.
pub(crate) fn of(repo: &Repo, all: bool) -> Vec<Overview> {
    let flights = Flights::of(repo);
    let states = if all { flights.all() } else { flights.here() };
    let hosted = states.iter().filter(|flight| flight.host.is_some());
    hosted.map(Overview::from).filter(|flight| all || flight.status == "live").collect()
}

impl From<&FlightState> for Overview {
    fn from(flight: &FlightState) -> Self {
        Self {
            id: flight.id.clone(),
            host: flight.host,
            status: if flight.is_live() {
                "live"
            } else if flight.ended {
                "ended"
            } else {
                "lost"
            },
            worktree: flight.worktree.clone(),
            updated: flight.updated,
            calls: flight.calls.count,
            context_percent: flight.fill(),
            task: flight.work.progress().task,
        }
    }
}

impl fmt::Display for Overview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host: &str = self.host.map_or("no host", Into::into);
        // Some hosts' ids start with the time, so it takes two groups of digits to tell them apart.
        write!(f, "{:.13} {host}, {}, {} calls", self.id, self.status, self.calls)?;
        self.context_percent.iter().try_for_each(|fill| write!(f, ", context {fill}%"))?;
        self.task.iter().try_for_each(|task| write!(f, ": {}", clip(task, 60)))
    }
}
