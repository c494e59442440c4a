//! What the post-commit, post-rewrite and post-merge hooks do. They use no network.

use super::Recorder;
use crate::entry::text::one_line;
use crate::entry::{Content, Kind};
use crate::error::Result;
use crate::git::Oid;
use crate::history::Subject;
use crate::messages::say;
use crate::render::standing::Standing;

impl Recorder {
    /// Returns the one line to say, when this commit has made STATE stale.
    pub fn after_commit(&self) -> Result<Option<String>> {
        if !self.store().exists() {
            return Ok(None);
        }
        self.attach_work_in_progress()?;
        self.follow_folder_commit()?;
        if self.store().has_notes_due()? {
            self.update_notes()?;
        }
        let lag = self.history.lag(None)?.count;
        if lag < self.threshold()? {
            return Ok(None);
        }
        let Some(state) = self.history.states()?.into_iter().next() else { return Ok(None) };
        let (db, key) = (self.store().db(), format!("reminded {}", self.head().branch.unwrap_or_default()));
        // post-rewrite has yet to say what an amended commit was.
        if db.meta(&key)? == Some(state.id) || self.was_amended() {
            return Ok(None);
        }
        db.write(|| db.set_meta(&key, state.id))?;
        Ok(Some(self.stale_line(&self.standing()?, None)))
    }

    fn was_amended(&self) -> bool {
        self.repo().recent_moves("HEAD", 1).iter().any(|last| last.is_amend())
    }

    pub(super) fn stale_line(&self, standing: &Standing, branch: Option<&str>) -> String {
        let lag = standing.lag_count().unwrap_or(0);
        let on = branch.map(|branch| format!("{}: ", one_line(branch))).unwrap_or_default();
        let line = say!(self.lang(), stale_after_commit, on, lag);
        standing.fetch_advice(self.lang()).map_or_else(|| line.clone(), |advice| format!("{line}. {advice}"))
    }

    /// Writes down which commits became which, if an entry is on any of them.
    pub fn after_rewrite(&self, pairs: &[(Oid, Oid)]) -> Result<()> {
        let has_entries = !pairs.is_empty() && self.reading(|| self.has_entries_on(pairs))?;
        let head = self.head();
        if has_entries && head.commit.is_some() {
            let subject =
                Subject { commit: head.commit, branch: head.branch.as_deref(), covers: false, rewritten: pairs };
            let anchor = crate::entry::Anchor { bound: false, ..self.history.describe(&subject)? };
            self.append(&[self.entry(Kind::Tip, Content::default(), anchor)?])?;
        }
        // Only now is it known that an amend took the work that waited on the old commit.
        if self.was_amended() {
            self.attach_work_in_progress()?;
        } else {
            self.attach_overdue()?;
        }
        self.merge_fetched()
    }

    /// Whether the old side of any pair has an entry.
    fn has_entries_on(&self, pairs: &[(Oid, Oid)]) -> Result<bool> {
        for &(old, _) in pairs {
            for commit in self.history.incarnations(old)? {
                if self.history.is_anchor(commit)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// After `merge --squash` the commit is yet to come, and no push may ever have described the branch.
    pub fn after_merge(&self, is_squash: bool) -> Result<()> {
        if is_squash && self.store().exists() {
            self.describe_local_branches()?;
        }
        self.merge_fetched()
    }

    pub(super) fn describe_local_branches(&self) -> Result<()> {
        let local = self.history.branch_tips()?.into_iter().filter(|(_, is_local)| *is_local);
        self.describe_tips(&local.map(|(tip, _)| tip).collect::<Vec<_>>())
    }
}
