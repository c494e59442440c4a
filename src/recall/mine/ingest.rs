//! Turning one transcript's new events into rows: masked passages, edits, and failures with what mended them.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Local};
use rusqlite::{Connection, params};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::cues::{self, Kind};
use super::input::{Event, What};
use crate::error::Result;
use crate::recall::text::index::Writer;

const PROSE_BYTES: usize = 6000;
/// Paragraphs are joined until a passage is this long, so that each passage is about one thing.
const PASSAGE_BYTES: usize = 400;
const PREVIEW_BYTES: usize = 200;
const REMEMBERED_FILES: usize = 40;
const OPEN_FAILURES: usize = 6;
const FIX_STEPS: usize = 4;

/// What was done between a command's failure and its next success.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Fix {
    /// What the agent said first after the failure.
    pub said: Option<String>,
    pub edited: VecDeque<String>,
    pub ran: VecDeque<String>,
}

#[derive(Serialize, Deserialize)]
struct OpenFailure {
    message: u32,
    gist: String,
    fix: Fix,
}

/// What is carried from one reading of a transcript to the next.
#[derive(Default, Serialize, Deserialize)]
pub struct Thread {
    pub session: String,
    time: i64,
    edited: VecDeque<String>,
    open: VecDeque<OpenFailure>,
}

pub struct Ingest<'a> {
    pub db: &'a Connection,
    pub writer: &'a mut Writer,
    /// The repository's worktrees.
    pub roots: &'a [PathBuf],
    pub transcript: i64,
    pub thread: Thread,
}

/// Keeps the latest `limit` different values.
fn remember(recent: &mut VecDeque<String>, value: &str, limit: usize) {
    recent.retain(|known| known != value);
    recent.push_back(value.into());
    recent.drain(..recent.len().saturating_sub(limit));
}

impl Ingest<'_> {
    pub fn take(&mut self, event: Event) -> Result<()> {
        self.thread.time = event.time.unwrap_or(self.thread.time);
        if let What::Session { id } = event.what {
            self.thread.session = id;
            return Ok(());
        }
        // The time leads the key, so that a session's keys fall on the same few pages.
        let hash = FxBuildHasher.hash_one((&event.key, &event.what));
        let key = self.thread.time << 28 | (hash >> 36) as i64;
        if self.db.prepare_cached("INSERT OR IGNORE INTO seen VALUES (?)")?.execute([key])? == 0 {
            return Ok(());
        }
        match &event.what {
            What::Session { .. } => {}
            What::Prompt(text) => self.prose("user", text)?,
            What::Reply(text) => self.prose("agent", text)?,
            What::Command { command, output, failed } => self.command(command, output, *failed)?,
            What::Edit { paths, written } => paths.iter().try_for_each(|path| self.edit(path, written))?,
        }
        if self.writer.is_full() { self.writer.flush(self.db) } else { Ok(()) }
    }

    /// `text` must be masked.
    fn message(&mut self, role: &str, kind: Kind, text: &str) -> Result<u32> {
        let (time, kind): (_, &str) = (self.thread.time, kind.into());
        let day = DateTime::from_timestamp(time, 0).unwrap_or_default().with_timezone(&Local).date_naive().to_string();
        let id = self.writer.add([(text, 1)], &[("kind", kind), ("day", &day)]);
        let mut insert = self.db.prepare_cached("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?)")?;
        insert.execute(params![id, self.transcript, time, role, kind, text])?;
        Ok(id)
    }

    fn prose(&mut self, role: &str, text: &str) -> Result<()> {
        let text = cues::head(text.trim(), PROSE_BYTES);
        for open in self.thread.open.iter_mut().filter(|_| role == "agent") {
            open.fix.said.get_or_insert_with(|| text[..text.floor_char_boundary(PREVIEW_BYTES)].into());
        }
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let from = rest.ceil_char_boundary(PASSAGE_BYTES);
            let (passage, after) = rest.split_at(rest[from..].find("\n\n").map_or(rest.len(), |length| from + length));
            self.message(role, cues::kind_of(passage), passage)?;
            rest = after.trim_start();
        }
        Ok(())
    }

    fn command(&mut self, command: &str, output: &str, failed: bool) -> Result<()> {
        let only_reads = cues::only_reads(command);
        // A pipe hides the exit code of what comes before it.
        let error = (failed || (command.contains('|') && !only_reads)).then(|| cues::error_line(output)).flatten();
        let command = cues::head(command.trim(), PREVIEW_BYTES);
        let shown = if only_reads { String::new() } else { cues::edges(output.trim(), PREVIEW_BYTES) };
        let headline = error.as_deref().filter(|error| !shown.contains(error)).unwrap_or_default();
        let kind = if error.is_some() || (failed && !only_reads) { Kind::Error } else { Kind::Narration };
        let message = self.message("command", kind, format!("$ {command}\n{headline}\n{shown}").trim_end())?;
        match error {
            Some(error) => self.failure(message, &command, &error, output),
            None if failed => Ok(()),
            None => self.success(&command, only_reads),
        }
    }

    fn failure(&mut self, message: u32, command: &str, error: &str, output: &str) -> Result<()> {
        let mut insert = self.db.prepare_cached("INSERT INTO failures VALUES (?, ?, ?, ?, ?, ?, NULL)")?;
        insert.execute(params![message, self.transcript, self.thread.time, cues::signature(error), error, command])?;
        let is_named = |path: &&String| {
            let in_a_name = |c: char| c.is_alphanumeric() || c == '_';
            output
                .match_indices(*path)
                .any(|(at, _)| !output[..at].ends_with(in_a_name) && !output[at + path.len()..].starts_with(in_a_name))
        };
        for path in self.thread.edited.iter().filter(is_named) {
            self.db.prepare_cached("INSERT INTO faults VALUES (?, ?)")?.execute(params![path, message])?;
        }
        let open = &mut self.thread.open;
        open.push_back(OpenFailure { message, gist: cues::gist(command).into(), fix: Fix::default() });
        open.drain(..open.len().saturating_sub(OPEN_FAILURES));
        Ok(())
    }

    fn success(&mut self, command: &str, only_reads: bool) -> Result<()> {
        for mut open in std::mem::take(&mut self.thread.open) {
            if open.gist == cues::gist(command) {
                let mut update = self.db.prepare_cached("UPDATE failures SET fix = ? WHERE message = ?")?;
                update.execute(params![serde_json::to_string(&open.fix)?, open.message])?;
                continue;
            }
            if !only_reads {
                remember(&mut open.fix.ran, command, FIX_STEPS);
            }
            self.thread.open.push_back(open);
        }
        Ok(())
    }

    /// From the root of its worktree, which may itself lie inside another.
    fn relative(&self, path: &Path) -> Option<String> {
        let inside = self.roots.iter().filter_map(|root| path.strip_prefix(root).ok());
        Some(
            inside.min_by_key(|path| path.as_os_str().len())?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        )
    }

    fn edit(&mut self, path: &Path, written: &str) -> Result<()> {
        // The session may have been started through a link.
        let Some(path) = self.relative(path).or_else(|| self.relative(&path.canonicalize().ok()?)) else {
            return Ok(());
        };
        // These hold secrets of no known shape.
        let is_private = [".env", "secret", "credential", ".npmrc", ".netrc"].iter().any(|word| path.contains(word));
        let preview = if is_private { String::new() } else { cues::head(written.trim(), PREVIEW_BYTES) };
        let message = self.message("edit", Kind::Narration, format!("{path}\n{preview}").trim_end())?;
        self.db.prepare_cached("INSERT INTO edits VALUES (?, ?, ?)")?.execute(params![
            path,
            self.transcript,
            message
        ])?;
        remember(&mut self.thread.edited, &path, REMEMBERED_FILES);
        self.thread.open.iter_mut().for_each(|open| remember(&mut open.fix.edited, &path, FIX_STEPS));
        Ok(())
    }
}
