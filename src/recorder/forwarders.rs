//! Shorthands for callers that have yet to move to the job types.

use std::path::Path;

use super::{Base, Choice, CiCheckout, Draft, Measured, Outlook, Recorder, Revision, StateChange, Wrapup, Written};
use crate::entry::{Content, Entry, Id, Item, Kind, Stored};
use crate::error::Result;
use crate::git::Oid;

impl Recorder {
    pub fn import(&self, dir: &Path) -> Result<super::exchange::Imported> {
        self.importer().import(dir)
    }

    pub fn markdown_folder(&self) -> Result<std::path::PathBuf> {
        super::exchange::default_folder(self.repo())
    }

    pub fn has_unimported_edits(&self) -> bool {
        self.importer().has_unimported_edits()
    }

    pub fn for_ci(dir: &Path, base: Option<&Base>, fork: Option<&str>) -> Result<(Self, Option<Oid>)> {
        CiCheckout::prepare(dir, base, fork)
    }

    pub fn write(&self, kind: Kind, draft: Draft) -> Result<Written> {
        self.writer().write(kind, draft)
    }

    pub fn revise(&self, name: &str, revision: Revision) -> Result<Written> {
        self.writer().revise(name, revision)
    }

    pub fn retire(&self, name: &str, why: Option<&str>, at: Option<&str>) -> Result<Written> {
        self.writer().retire(name, why, at)
    }

    pub fn restore(&self, name: &str, why: Option<&str>, at: Option<&str>) -> Result<Written> {
        self.writer().restore(name, why, at)
    }

    pub fn fetch(&self) -> Result<usize> {
        self.syncer().fetch()
    }

    pub fn merged_from(&self, url: &str) -> Result<Vec<Stored>> {
        self.syncer().merged_from(url)
    }

    pub fn take(&self, entries: &[Stored]) -> Result<()> {
        self.syncer().take(entries)
    }

    pub fn sync(&self, choice: &Choice) -> Result<super::sharing::sync::Synced> {
        self.syncer().sync(choice)
    }

    pub fn outlook(&self, choice: &Choice, thorough: bool) -> Result<Outlook> {
        self.publisher().outlook(choice, thorough)
    }

    pub fn unpublished(&self) -> Result<usize> {
        self.publisher().unpublished()
    }

    pub fn rehearse(&self, wrapup: &Wrapup) -> Result<()> {
        self.state_writer().rehearse(wrapup)
    }

    pub fn measure(&self, command: &str, at: Option<&str>) -> Result<Measured> {
        self.state_writer().measure(command, at)
    }

    pub fn editable_state(&self) -> Result<Content> {
        self.state_writer().editable_state()
    }

    pub fn set_state(&self, change: &StateChange, draft: &Draft) -> Result<Written> {
        self.state_writer().set_state(change, draft)
    }

    pub fn redact(&self, id: Id) -> Result<super::repair::redact::Redacted> {
        self.repair().redact(id)
    }

    pub fn refer_back(
        &self,
        state: &mut Entry,
        parents: &[Item],
        record: Option<&Item>,
    ) -> Result<super::wrap_up::references::Owners> {
        self.state_writer().refer_back(state, parents, record)
    }
}
