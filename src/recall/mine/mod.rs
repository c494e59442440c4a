//! This repository's past conversations with coding agents, indexed for search.
//!
//! The index is local and holds masked previews, never whole outputs or files. Each question first reads what the
//! transcripts have gained since the last.

mod cues;
mod digest;
mod ingest;
mod queries;
mod question;
mod update;

use std::path::PathBuf;

pub use cues::Kind;
pub use ingest::Fix;
pub use queries::{Decision, Message, RecurringError, Session, Status, Struggle};
pub use question::{Answer, Question};

use self::queries::Conversations;
use self::update::Transcript;
use super::with_database;
use crate::error::Result;
use crate::git::Repo;
use crate::hosts::HostId;
use crate::store::Database;

const SCHEMA: &str = concat!(include_str!("schema.sql"), include_str!("../text/schema.sql"));

pub struct Mine<'r> {
    repo: &'r Repo,
    /// The repository's worktrees.
    roots: Vec<PathBuf>,
    /// Only those of sessions held in `roots`.
    transcripts: Vec<Transcript>,
}

impl<'r> Mine<'r> {
    /// Finds the conversations that were held in any of the repository's worktrees.
    pub fn of(repo: &'r Repo) -> Result<Self> {
        let roots = repo.worktree_roots()?;
        let of_host =
            |&host: &HostId| host.transcripts_in(&roots).into_iter().map(move |path| Transcript { host, path });
        let transcripts = HostId::ALL.iter().flat_map(of_host).collect();
        Ok(Self { repo, roots, transcripts })
    }

    fn ask<T>(&self, question: impl Fn(&Conversations) -> Result<T>) -> Result<T> {
        self.with_database(|db| {
            update::catch_up(db, &self.transcripts, &self.roots)?;
            db.read(|| question(&Conversations(&db.connection())))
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
}
