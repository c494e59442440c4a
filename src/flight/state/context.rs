//! The model's context: how full it is, and its compactions.

use serde::{Deserialize, Serialize};

use super::gauge::Gauge;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ContextState {
    /// How full it is.
    pub gauge: Gauge,
    /// Whether the agent can ask for a compaction, and whether it has.
    pub compaction: Compaction,
    /// How many there have been.
    pub compactions: u32,
}

/// The status of the `compact_now` tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Compaction {
    /// The host has no plugin that can start a compaction.
    #[default]
    Unavailable,
    Available,
    Requested,
}
