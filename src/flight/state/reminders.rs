//! What the reminders remember between events.

use serde::{Deserialize, Serialize};

use crate::flight::bounded::keep_latest;
use crate::hosts::digest;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReminderState {
    /// Digests of the latest look-ups, so that they are not repeated.
    pub looked_up: Vec<u64>,
    /// Digests of the ids of the constraints that have held a call.
    pub held_by: Vec<u64>,
}

impl ReminderState {
    /// Returns true unless `key` was among the last 64 look-ups.
    pub fn first_look(&mut self, key: impl std::hash::Hash) -> bool {
        let key = digest(key);
        let first = !self.looked_up.contains(&key);
        if first {
            keep_latest(&mut self.looked_up, key, 64);
        }
        first
    }
}
