//! The flight's tool calls.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CallState {
    /// How many have ended.
    #[serde(rename = "calls")]
    pub count: u64,
    /// When the latest shell command began.
    #[serde(rename = "call_began")]
    pub began: Option<DateTime<Utc>>,
}
