//! Storing one transcript's new events: messages, edits, and failures with what mended them.

use std::collections::VecDeque;

use chrono::{DateTime, Local};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::cues::{self, Kind};
use super::summary::{Content, Ending, PREVIEW_BYTES, Summary};
use crate::error::Result;
use crate::recall::text::has_word;
use crate::recall::text::index::IndexWriter;

const REMEMBERED_FILES: usize = 40;
const OPEN_FAILURES: usize = 6;
const FIX_STEPS: usize = 4;

/// What was done between a command's failure and its next success.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fix {
    /// What the agent said first after the failure.
    pub said: Option<String>,
    pub edited: VecDeque<String>,
    pub ran: VecDeque<String>,
}

/// A command that failed and has not succeeded since.
#[derive(Serialize, Deserialize)]
struct OpenFailure {
    message: u32,
    gist: String,
    fix: Fix,
}

/// What is carried from one reading of a transcript to the next.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SessionState {
    pub session: String,
    time: i64,
    edited: VecDeque<String>,
    open: VecDeque<OpenFailure>,
}

/// Stores the summaries of one transcript's lines.
pub(crate) struct Ingest<'a> {
    pub db: &'a Connection,
    pub writer: &'a mut IndexWriter,
    pub transcript: i64,
    pub thread: SessionState,
}

/// Keeps the latest `limit` different values.
fn remember(recent: &mut VecDeque<String>, value: &str, limit: usize) {
    recent.retain(|known| known != value);
    recent.push_back(value.into());
    recent.drain(..recent.len().saturating_sub(limit));
}

impl Ingest<'_> {
    pub(crate) fn store(&mut self, Summary { time, hash, gist }: Summary) -> Result<()> {
        self.thread.time = time.unwrap_or(self.thread.time);
        // A forked session repeats lines, so each is noted in `seen`. The time is in the key's high bits, so that a
        // session's keys fall on the same few database pages.
        let key = self.thread.time << 28 | (hash >> 36) as i64;
        let is_new = self.db.prepare_cached("INSERT OR IGNORE INTO seen VALUES (?)")?.execute([key])? > 0;
        match gist {
            Content::Session(id) => self.thread.session = id,
            _ if !is_new => {}
            Content::Prose { role, passages } => {
                passages.iter().try_for_each(|(kind, text)| self.passage(role, *kind, text))?
            }
            Content::Edits(edits) => edits.iter().try_for_each(|(path, text)| self.edit(path, text))?,
            Content::Command { command, kind, text, ending } => match (self.message("command", kind, &text)?, ending) {
                (message, Ending::Failed { error, output }) => self.failure(message, &command, &error, &output)?,
                (_, Ending::Passed { prints_stored_text }) => self.success(&command, prints_stored_text)?,
                (_, Ending::Unexplained) => {}
            },
        }
        if self.writer.is_full() { self.writer.flush(self.db) } else { Ok(()) }
    }

    fn message(&mut self, role: &str, kind: Kind, text: &str) -> Result<u32> {
        let (time, kind): (_, &str) = (self.thread.time, kind.into());
        let day = DateTime::from_timestamp(time, 0).unwrap_or_default().with_timezone(&Local).date_naive().to_string();
        let id = self.writer.add([(text, 1)], &[("kind", kind), ("day", &day)]);
        let mut insert = self.db.prepare_cached("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?)")?;
        insert.execute(params![id, self.transcript, time, role, kind, text])?;
        Ok(id)
    }

    fn passage(&mut self, role: &str, kind: Kind, text: &str) -> Result<()> {
        for open in self.thread.open.iter_mut().filter(|_| role == "agent") {
            open.fix.said.get_or_insert_with(|| text[..text.floor_char_boundary(PREVIEW_BYTES)].into());
        }
        self.message(role, kind, text).map(drop)
    }

    fn failure(&mut self, message: u32, command: &str, error: &str, output: &str) -> Result<()> {
        let mut insert = self.db.prepare_cached("INSERT INTO failures VALUES (?, ?, ?, ?, ?, ?, NULL)")?;
        insert.execute(params![message, self.transcript, self.thread.time, cues::signature(error), error, command])?;
        for path in self.thread.edited.iter().filter(|path| has_word(output, path)) {
            self.db.prepare_cached("INSERT INTO faults VALUES (?, ?)")?.execute(params![path, message])?;
        }
        let open = &mut self.thread.open;
        open.push_back(OpenFailure { message, gist: cues::core_command(command).into(), fix: Fix::default() });
        open.drain(..open.len().saturating_sub(OPEN_FAILURES));
        Ok(())
    }

    fn success(&mut self, command: &str, prints_stored_text: bool) -> Result<()> {
        for mut open in std::mem::take(&mut self.thread.open) {
            if open.gist == cues::core_command(command) {
                let mut update = self.db.prepare_cached("UPDATE failures SET fix = ? WHERE message = ?")?;
                update.execute(params![serde_json::to_string(&open.fix)?, open.message])?;
                continue;
            }
            if !prints_stored_text {
                remember(&mut open.fix.ran, command, FIX_STEPS);
            }
            self.thread.open.push_back(open);
        }
        Ok(())
    }

    fn edit(&mut self, path: &str, text: &str) -> Result<()> {
        let message = self.message("edit", Kind::Narration, text)?;
        self.db.prepare_cached("INSERT INTO edits VALUES (?, ?, ?)")?.execute(params![
            path,
            self.transcript,
            message
        ])?;
        remember(&mut self.thread.edited, path, REMEMBERED_FILES);
        self.thread.open.iter_mut().for_each(|open| remember(&mut open.fix.edited, path, FIX_STEPS));
        Ok(())
    }
}
