//! The files that `habit` watches for a person's corrections.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::git::Oid;

/// The files that one flight has written lately.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Watch {
    pub files: Vec<Watched>,
    /// How many calls that may write any file have begun, and are not known to have ended.
    pub running: u32,
    /// HEAD when the agent last acted.
    pub head: Option<Oid>,
    pub looked: Option<DateTime<Utc>>,
    /// Corrections that the agent has yet to be shown: path and id.
    pub unseen: Vec<(String, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Watched {
    pub path: String,
    /// A digest of the file's size and time.
    pub stamp: u64,
    pub turn: u32,
}

impl Watch {
    /// Stops watching. Between sessions anything may change a file, so such changes are not counted as corrections.
    pub fn end_session(&mut self) {
        (self.files, self.looked, self.running) = (Vec::new(), None, 0);
    }

    /// Notes that a call is starting. Calls overlap, so the files that it writes are not watched until it ends.
    pub fn call_begins(&mut self, written: &[String], may_write_others: bool) {
        self.files.retain(|file| may_write_others || !written.contains(&file.path));
        self.running += u32::from(may_write_others);
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }
}
