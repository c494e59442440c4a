//! Where the conversation stands. A turn is one prompt and all that the agent does in answer to it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnState {
    /// The number of the current turn, from 1.
    #[serde(rename = "turn")]
    pub number: u32,
    /// Digests of the host's ids for recent turns, each with that turn's number.
    #[serde(rename = "turns")]
    pub host_ids: Vec<(u64, u32)>,
    /// Whether the agent is waiting for the person.
    pub waiting: bool,
    /// Whether a prompt has been logged since the last stop.
    pub prompted: bool,
    /// A digest of the reason for which the last stop was blocked.
    pub blocked: Option<u64>,
    /// The prompt that resumes work after `compact_now`. It must not be taken for the person's request.
    pub own_prompt: Option<String>,
}
