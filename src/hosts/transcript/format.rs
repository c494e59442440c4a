//! The [`Format`] trait: where one host keeps its transcripts, and how to parse a line of them.

use std::path::{Path, PathBuf};

use super::parser::Parser;

/// One host's transcripts, each a file of JSON lines.
pub trait Format: Sync {
    /// The folder that holds them, relative to the host's user folder.
    fn folder(&self) -> &'static str;

    /// Whether a subfolder with this name can hold sessions that started in `root`. It only saves opening files.
    fn subfolder_may_hold(&self, _name: &str, _root: &Path) -> bool {
        true
    }

    /// How the file name of a session's transcript ends.
    fn file_ending(&self, session: &str) -> Option<String> {
        Some(format!("{session}.jsonl"))
    }

    /// The folder in which a transcript's session started.
    fn started_in(&self, transcript: &Path) -> Option<PathBuf>;

    /// The working folder to assume, for a host whose lines do not give one.
    fn implied_cwd(&self, _transcript: &Path) -> Option<PathBuf> {
        None
    }

    /// Tells `parser` what one line holds. An error only marks the line as skipped.
    fn parse_line(&self, parser: &mut Parser<'_>, line: &str) -> serde_json::Result<()>;
}
