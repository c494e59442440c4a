//! A flight's journal: one JSON line for each thing that happened, oldest first. Text is masked before it gets here.

pub(super) mod client;
pub(super) mod flights;
pub mod locked;
pub(super) mod state;
pub mod work;

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use self::locked::open_private;
use self::work::{Amendment, Commit, TestRun};
use super::signs::prose::Closing;
use crate::entry::Id;
use crate::error::Result;
use crate::guard::Finding;
use crate::hosts::event::{Source, TaskChange};

/// A journal that reaches this size is set aside, in place of the one set aside before.
const ROTATE_AT: u64 = 4 << 20;
const CURRENT: &str = "journal.jsonl";
const EARLIER: &str = "journal.1.jsonl";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Logged {
    pub at: DateTime<Utc>,
    pub turn: u32,
    pub what: What,
}

/// Paths are relative to the work tree.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum What {
    Started(Source),
    Prompt(String),
    /// The last prompt was not the person's, but a hook's reason for blocking a stop.
    Retracted,
    Edit(String),
    /// `error` is the most telling line of a failure's output.
    Command {
        command: String,
        exit: Option<i32>,
        failed: bool,
        error: Option<String>,
    },
    Test(TestRun),
    Commit(Commit),
    Tasks(TaskChange),
    Replied(Closing),
    Compaction {
        tokens: Option<u64>,
    },
    /// A deliberate checkpoint, with the fields that were given.
    Saved(Amendment),
    /// A record was written, which covers the work so far.
    Recorded {
        id: Id,
    },
    Finding(Finding),
    /// These turns were undone.
    Rewound(Vec<u32>),
    Ended,
}

/// The caller holds the flight's lock.
pub fn append(dir: &Path, lines: &[Logged]) -> Result<()> {
    // Each line opens with its newline, so that one cut short by a full disk does not take the next with it.
    let mut bytes = Vec::new();
    for line in lines {
        bytes.push(b'\n');
        serde_json::to_writer(&mut bytes, line)?;
    }
    let mut file = open_private(&dir.join(CURRENT), OpenOptions::new().append(true))?;
    file.write_all(&bytes)?;
    if file.metadata()?.len() >= ROTATE_AT {
        fs::rename(dir.join(CURRENT), dir.join(EARLIER))?;
    }
    Ok(())
}

/// Every line that can still be read.
pub fn read(dir: &Path) -> Vec<Logged> {
    let mut lines = Vec::new();
    for bytes in [EARLIER, CURRENT].iter().filter_map(|name| fs::read(dir.join(name)).ok()) {
        lines.extend(bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()));
    }
    lines
}
