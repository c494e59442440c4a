//! Opening a [`Recorder`], and getting from it the type that does each job.

use std::path::Path;
use std::rc::Rc;

use super::base::Recorder;
use super::exchange::{Exporter, Importer};
use super::write::Writer;
use crate::error::Result;
use crate::git::Repo;
use crate::history::History;
use crate::recorder::hooks::local::GitHooks;
use crate::recorder::repair::examine::Repair;
use crate::recorder::sharing::publish::Publisher;
use crate::recorder::sharing::sync::Syncer;
use crate::recorder::wrap_up::writer::StateWriter;
use crate::store::Store;

impl Recorder {
    pub fn open(dir: &Path) -> Result<Self> {
        Self::of(Rc::new(Repo::discover(dir)?))
    }

    pub fn of(repo: Rc<Repo>) -> Result<Self> {
        let mut head = repo.head()?;
        // What is written at a conflict belongs to the branch being rebased.
        head.branch = head.branch.or_else(|| repo.rebasing_branch());
        let recorder = Self::new(History::at(Rc::new(Store::open(repo)?), head)?);
        GitHooks::new(&recorder).try_to_finish_deferred();
        Ok(recorder)
    }

    /// Writes new items, and changes existing ones.
    pub fn writer(&self) -> Writer<'_> {
        Writer::new(self)
    }

    /// Writes STATEs and records.
    pub fn state_writer(&self) -> StateWriter<'_> {
        StateWriter::new(self)
    }

    /// Works out which entries may go to each destination.
    pub fn publisher(&self) -> Publisher<'_> {
        Publisher::new(self)
    }

    /// Exchanges entries with the remote.
    pub fn syncer(&self) -> Syncer<'_> {
        Syncer::new(self)
    }

    /// Reads a folder of Markdown into the log.
    pub fn importer(&self) -> Importer<'_> {
        Importer::new(self)
    }

    /// Writes the log out as a folder of Markdown.
    pub fn exporter(&self) -> Exporter<'_> {
        Exporter::new(self)
    }

    /// Does the work of the git hooks.
    pub fn git_hooks(&self) -> GitHooks<'_> {
        GitHooks::new(self)
    }

    /// Finds and mends damage, and erases text that must not stay.
    pub fn repair(&self) -> Repair<'_> {
        Repair::new(self)
    }
}
