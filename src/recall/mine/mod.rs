//! This repository's past conversations with coding agents, indexed for search.
//!
//! The index is local and holds masked previews, never whole outputs or files. Each question first reads what the
//! transcripts have gained since the last.

mod cues;
mod ingest;
mod input;
mod queries;
mod question;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant, UNIX_EPOCH};

pub use cues::Kind;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
pub use ingest::Fix;
pub use input::{Event, Reader, Transcript, What};
pub use queries::{Decision, Message, RecurringError, Session, Status, Struggle};
pub use question::{Answer, Question};
use rusqlite::params;

use self::ingest::Ingest;
use self::queries::Conversations;
use super::text::index::Writer;
use super::{reading, with_database};
use crate::error::Result;
use crate::git::Repo;
use crate::store::Database;

const SCHEMA: &str = concat!(include_str!("schema.sql"), include_str!("../text/schema.sql"));
/// A first run that is interrupted keeps all but its last batch.
const BATCH_BYTES: u64 = 256 << 20;
const QUIET_START: Duration = Duration::from_millis(300);

pub struct Mine<'r> {
    pub repo: &'r Repo,
    /// The repository's worktrees.
    pub roots: Vec<PathBuf>,
    /// Only those of sessions held in `roots`.
    pub transcripts: Vec<Transcript>,
    pub reader: Reader,
}

/// A transcript that has changed.
struct Due<'t> {
    transcript: &'t Transcript,
    size: u64,
    modified: i64,
}

impl Mine<'_> {
    fn ask<T>(&self, question: impl Fn(&Conversations) -> Result<T>) -> Result<T> {
        self.with_database(|db| {
            self.catch_up(db)?;
            reading(db, |db| question(&Conversations(db)))
        })
    }

    fn with_database<T>(&self, work: impl Fn(&Database) -> Result<T>) -> Result<T> {
        with_database(self.repo, "mine", SCHEMA, |db| {
            // The hosts keep transcripts from other users of the machine, and so must their index.
            #[cfg(unix)]
            if let Some(path) = db.connection().path() {
                use std::os::unix::fs::PermissionsExt;
                for file in [path, &format!("{path}-journal")] {
                    std::fs::set_permissions(file, std::fs::Permissions::from_mode(0o600)).ok();
                }
            }
            work(db)
        })
    }

    fn catch_up(&self, db: &Database) -> Result<()> {
        let known = db.rows("SELECT path, size, modified FROM transcripts", [], |row| {
            Ok((row.get(0)?, (row.get(1)?, row.get(2)?)))
        })?;
        let known: HashMap<String, (i64, i64)> = known.into_iter().collect();
        let changed = self.transcripts.iter().filter_map(|transcript| {
            let found = transcript.path.metadata().ok()?;
            let modified = found.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as i64;
            let is_read = known.get(&*transcript.path.to_string_lossy()) == Some(&(found.len() as i64, modified));
            (!is_read).then_some(Due { transcript, size: found.len(), modified })
        });
        let mut due: Vec<_> = changed.collect();
        due.sort_by_key(|due| (due.modified, &due.transcript.path));

        let (started, total) = (Instant::now(), due.iter().map(|due| due.size).sum());
        let (mut done, mut bar) = (0, None);
        let mut due = due.iter().peekable();
        while due.peek().is_some() {
            db.write(|| {
                let (mut writer, batch_end) = (Writer::new(&db.connection())?, done + BATCH_BYTES);
                while let Some(due) = due.next_if(|_| done < batch_end) {
                    self.read(db, &mut writer, due, &mut || {
                        if started.elapsed() > QUIET_START {
                            bar.get_or_insert_with(|| progress_bar(total)).set_position(done);
                        }
                    })?;
                    done += due.size;
                }
                writer.flush(&db.connection())
            })?;
        }
        Ok(())
    }

    fn read(&self, db: &Database, writer: &mut Writer, due: &Due, tick: &mut dyn FnMut()) -> Result<()> {
        let connection = db.connection();
        let (transcript, bookmark, thread): (i64, String, String) = connection.query_row(
            "INSERT INTO transcripts VALUES (NULL, ?, ?, '', 0, 0, '', '')
             ON CONFLICT DO UPDATE SET id = id RETURNING id, bookmark, thread",
            params![due.transcript.path.to_string_lossy(), due.transcript.host],
            |row| row.try_into(),
        )?;
        let thread = serde_json::from_str(&thread).unwrap_or_default();
        let mut ingest = Ingest { db: &connection, writer, roots: &self.roots, transcript, thread };
        let mut stored = Ok(());
        let read = (self.reader)(due.transcript, &bookmark, &mut |event| {
            tick();
            if stored.is_ok() {
                stored = ingest.take(event);
            }
        });
        stored?;
        // One that cannot be read, having just been deleted perhaps, is tried again next time.
        let (size, bookmark) = read.map_or((0, bookmark), |next| (due.size as i64, next));
        db.execute(
            "UPDATE transcripts SET session = ?, size = ?, modified = ?, bookmark = ?, thread = ? WHERE id = ?",
            params![
                ingest.thread.session,
                size,
                due.modified,
                bookmark,
                serde_json::to_string(&ingest.thread)?,
                transcript
            ],
        )?;
        Ok(())
    }
}

/// It draws only where stderr is a terminal.
fn progress_bar(bytes: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("Indexing conversations {wide_bar} {bytes}/{total_bytes}");
    ProgressBar::new(bytes).with_style(style.expect("the template is fixed")).with_finish(ProgressFinish::AndClear)
}
