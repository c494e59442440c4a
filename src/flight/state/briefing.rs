//! What decides when the agent is given the brief.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BriefingState {
    /// Whether a compaction has removed the brief from the context, so that it must be given again.
    #[serde(rename = "unbriefed")]
    pub is_due: bool,
    /// Whether the last event was the start of a resumed session.
    pub just_resumed: bool,
    /// The flight whose checkpoint this one was shown when it began.
    pub predecessor: Option<String>,
}
