//! What mining takes from a conversation, whichever host it was held in.

use std::path::PathBuf;

use crate::error::Result;

pub struct Transcript {
    pub host: &'static str,
    pub path: PathBuf,
}

/// Reads a transcript from a bookmark, which is empty at first, and returns the next bookmark.
pub type Reader = fn(&Transcript, &str, &mut dyn FnMut(Event)) -> Result<String>;

pub struct Event {
    /// In Unix seconds.
    pub time: Option<i64>,
    /// The host's id for it, which a forked session's copy shares.
    pub key: Option<String>,
    pub what: What,
}

/// Text is as the host stored it, secrets included.
#[derive(Hash)]
pub enum What {
    Session {
        id: String,
    },
    Prompt(String),
    Reply(String),
    Command {
        command: String,
        output: String,
        failed: bool,
    },
    /// Paths are absolute.
    Edit {
        paths: Vec<PathBuf>,
        written: String,
    },
}
