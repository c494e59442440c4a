//! What a transcript holds, in terms that no host owns. The readers are in `hosts::transcript`.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::hosts::event::{Call, Host, Outcome};

/// Reads a transcript from a cursor to its last whole line, and moves the cursor there.
pub type Reader = fn(Host, &Path, &mut Cursor, Want, &mut dyn FnMut(Line)) -> Result<()>;

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub time: Option<DateTime<Utc>>,
    /// The host's id for the line or call. A forked session copies lines under the same ids.
    pub key: Option<String>,
    pub item: Item,
}

/// Text is as the host stored it, secrets included.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// Given once, before anything else that the session said.
    Session {
        id: String,
        cwd: Option<PathBuf>,
    },
    /// What the person typed, and the id of the turn that it opens.
    Prompt {
        text: String,
        turn: String,
    },
    Reply(String),
    Tool(Call, Outcome),
    Usage(Usage),
    Compaction,
    /// These turns were undone.
    Rewound(Vec<String>),
}

/// One model response. Summing `input` and `output` over a transcript counts each token once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// How full the context is now.
    pub context: u64,
    pub input: u64,
    pub output: u64,
    pub window: Option<u64>,
    pub model: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    Everything,
    /// No replies or tool calls, and no more than the last megabyte: what a hook has time for.
    Gauges,
}

/// A place in a transcript. It holds offsets and ids, never text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    /// Just past the last whole line read.
    pub offset: u64,
    /// Where the oldest call that still awaits its result was made.
    pub unanswered: Option<u64>,
    pub announced: bool,
    /// Whether any line has named its parent. Until one does, two prompts with no parent are no fork.
    pub linked: bool,
    /// Recent turns, each with a digest of the id by which a rewind would name it.
    pub turns: VecDeque<(String, u64)>,
    /// Digests of what was given already, for hosts that write a message more than once.
    pub given: VecDeque<u64>,
    /// The latest response and the output tokens counted for it so far.
    pub response: (u64, u64),
    /// Lines that were too long, or not JSON of a known shape.
    pub skipped: u64,
}
