//! All that a hook needs to know about a flight. Every part is bounded, so an event costs the same early and late.

use std::collections::VecDeque;
use std::path::PathBuf;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::client::Client;
use super::work::Work;
use crate::flight::candidates::trouble::Trouble;
use crate::flight::context::pressure::Gauge;
use crate::flight::guards;
use crate::git::Oid;
use crate::hosts::HostId;
use crate::hosts::transcript::Bookmark;

/// How long a flight counts as live after its last event, when its process cannot be seen.
const IDLE: TimeDelta = TimeDelta::minutes(30);

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub id: String,
    /// `None` for the flight that holds what a person saves outside any session.
    pub host: Option<HostId>,
    /// The host of a session that is known from its commands alone, because its hooks do not run.
    pub unhooked: Option<HostId>,
    pub worktree: PathBuf,
    pub branch: Option<String>,
    pub transcript: Option<PathBuf>,
    pub client: Option<Client>,
    pub started: DateTime<Utc>,
    pub updated: DateTime<Utc>,
    pub ended: bool,
    /// Whether the agent is waiting for the person.
    pub waiting: bool,
    /// Whether a prompt has been logged since the last stop.
    pub prompted: bool,
    /// Whether a compaction has taken the brief away, and it has yet to be given again.
    pub unbriefed: bool,
    /// Whether the last event was the start of a resumed session.
    pub just_resumed: bool,
    /// The flight whose checkpoint this one was shown when it began.
    pub predecessor: Option<String>,
    /// The local log's tip when the flight began.
    pub first_log: Option<Oid>,
    /// Signs the results that commands print for this flight's hook to file.
    pub handover_key: Option<u64>,
    /// When the latest tool call began.
    pub call_began: Option<DateTime<Utc>>,
    /// Digests of the files that were lately looked up in the log.
    pub looked_up: Vec<u64>,
    /// The number of the current turn, from 1.
    pub turn: u32,
    /// The hosts' ids for recent turns, as digests, with their numbers.
    pub turns: Vec<(u64, u32)>,
    /// A digest of the reason for which the last stop was blocked.
    pub blocked: Option<u64>,
    /// The prompt that resumes the work after `compact_now`, which is no request of the person's.
    pub own_prompt: Option<String>,
    /// Tool calls that have ended.
    pub calls: u64,
    pub compactions: u32,
    /// HEAD when the flight began, and when it was last looked at.
    pub first_head: Option<Oid>,
    pub head: Option<Oid>,
    /// A digest of the last line of HEAD's reflog, if that has been read in this turn.
    pub last_move: Option<u64>,
    /// Whether a command that may commit is running now.
    pub committing: bool,
    pub work: Work,
    pub gauge: Gauge,
    pub cursor: Bookmark,
    pub trouble: Trouble,
    pub compaction: Compaction,
    /// What is to be said at the next event that can carry it.
    pub held: Vec<String>,
    /// Digests of what is said only once.
    pub said: VecDeque<u64>,
    /// Digests of the latest events' ids and contents, by which a second delivery is known.
    pub delivered: Vec<(u32, u64)>,
    /// Digests of the latest calls that were denied.
    pub denied: Vec<u64>,
    /// How many commits the flight has made.
    pub commits: u32,
    pub guards: guards::State,
}

/// Where `compact_now` stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Compaction {
    /// No plugin module has reported, so nothing can start one.
    #[default]
    Unavailable,
    Available,
    Requested,
}

impl State {
    pub fn is_live(&self) -> bool {
        let running = self.client.as_ref().and_then(Client::is_running);
        self.host.or(self.unhooked).is_some()
            && !self.ended
            && running.unwrap_or_else(|| Utc::now() - self.updated < IDLE)
    }

    pub fn fill(&self) -> Option<u64> {
        self.gauge.fill(self.host?)
    }
}
