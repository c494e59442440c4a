//! What the flight has seen of the repository, from which its own commits are worked out.

use serde::{Deserialize, Serialize};

use crate::git::Oid;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GitState {
    /// HEAD when the flight began.
    pub first_head: Option<Oid>,
    /// HEAD when it was last looked at.
    pub head: Option<Oid>,
    /// The branch at the last event.
    pub branch: Option<String>,
    /// The tip of the local log when the flight began.
    pub first_log: Option<Oid>,
    /// A digest of the last line of HEAD's reflog, if that has been read in this turn.
    pub last_move: Option<u64>,
    /// Whether a command that may commit is running now.
    pub committing: bool,
    /// How many commits the flight has made.
    pub commits: u32,
}
