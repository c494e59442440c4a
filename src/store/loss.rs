//! Comparing the log with the second copy and with its own past: to keep the copy in step, and to notice a loss.
//!
//! A comparison reads every unpublished entry, so its result is saved, and it is made again only when a ref or the
//! copy has changed by other means than a write of ours.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Store;
use super::copy::{self, CopiedEntry};
use super::marks::ERASED;
use super::sources::{Source, Tips, version_of};
use crate::entry::{Entry, Kind, Stored};
use crate::error::Result;
use crate::git::{Oid, Repo, patience, permissions};

/// A saved [`Comparison`] is padded to this size, so that it can overwrite the last one in place. Truncating a file
/// makes some file systems flush it.
const COMPARISON_BYTES: usize = 256;

/// The result of the last comparison.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Comparison {
    /// A hash of the logs' tips at the time of the comparison. `copy_size` is the second copy's size at that time.
    version: Option<Oid>,
    copy_size: u64,
    /// The local log's tip when it last had everything.
    pub whole_tip: Option<Oid>,
    found_loss: bool,
}

impl Comparison {
    pub(crate) fn path(repo: &Repo) -> PathBuf {
        repo.private_dir().join("compared")
    }

    pub(crate) fn read(repo: &Repo) -> Self {
        fs::read(Self::path(repo)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    fn save(repo: &Repo, tips: &Tips, whole_tip: Option<Oid>, found_loss: bool) -> Result<()> {
        let comparison = Self { version: Some(version_of(tips)), copy_size: copy::size(repo), whole_tip, found_loss };
        let padded = format!("{:COMPARISON_BYTES$}", serde_json::to_string(&comparison)?);
        Ok(permissions::open(&Self::path(repo), File::options().write(true))?.write_all(padded.as_bytes())?)
    }

    /// Whether it found all well, and nothing has changed since.
    fn is_clean_and_current(&self, repo: &Repo, tips: &Tips) -> bool {
        !self.found_loss && self.version == Some(version_of(tips)) && self.copy_size == copy::size(repo)
    }
}

impl Store {
    /// Whether the local log lacks entries that it once had, because it was deleted, emptied or rewound.
    pub fn has_lost_entries(&self) -> Result<bool> {
        let last = Comparison::read(&self.repo);
        if !self.scope.is_usual() || last.is_clean_and_current(&self.repo, &self.tips.get()) {
            return Ok(false);
        }
        let (copied, _) = copy::read(&self.repo)?;
        // If another process has written since this one read the refs, its entries would look lost.
        if self.read_tips()? != self.tips.get() {
            return Ok(false);
        }
        Ok(!self.lost_among(&copied)?.is_empty() || self.has_shrunk_since(&last)?)
    }

    /// Makes the copy hold the entries that are unpublished or lost, and no others. It never waits: if another process
    /// is writing, or the git dir is read-only, a later command does it.
    pub(super) fn update_copy(&self) -> Result<()> {
        let (repo, tips) = (&self.repo, self.tips.get());
        if !self.scope.is_usual() || self.is_appending() {
            return Ok(());
        }
        let last = Comparison::read(repo);
        if last.is_clean_and_current(repo, &tips) || (last.version.is_none() && !self.exists()) {
            return Ok(());
        }
        let has_lock = self.lock.borrow().strong_count() > 0;
        let lock = (!has_lock).then(|| patience::within(Duration::ZERO, || repo.write_lock()).0);
        if lock.as_ref().is_some_and(Result::is_err) || self.read_tips()? != tips {
            return Ok(());
        }

        let last = Comparison::read(repo);
        let (mut copied, has_bad_lines) = copy::read(repo)?;
        let (held, lost) = (self.held()?, self.lost_among(&copied)?);
        let mut wanted: BTreeSet<_> = held.iter().map(|entry| entry.blob).chain(lost.iter().copied()).collect();
        let count_before = copied.len();
        copied.retain(|entry| wanted.remove(&entry.blob));
        let count_kept = copied.len();
        for entry in held.iter().filter(|entry| wanted.contains(&entry.blob)) {
            // The stored bytes are copied, since an entry of an older format would be encoded differently today.
            let bytes = self.db.value("SELECT bytes FROM entries WHERE blob = ?", [entry.blob])?.unwrap_or_default();
            copied.push(CopiedEntry { blob: entry.blob, path: entry.path(), text: String::from_utf8(bytes)? });
        }
        if has_bad_lines || count_kept < count_before {
            copy::replace(repo, &copied)?;
        } else {
            copy::add(repo, &copied[count_kept..])?;
        }
        let found_loss = !lost.is_empty() || self.has_shrunk_since(&last)?;
        let whole_tip = if found_loss { last.whole_tip } else { self.tip(Source::Local) };
        Comparison::save(repo, &tips, whole_tip, found_loss)
    }

    /// Copies the entries of an append that moved the local log from `old` to `new`, when the logs were at `tips`.
    pub(super) fn copy_appended(&self, entries: &[Stored], mut tips: Tips, old: Option<Oid>, new: Oid) -> Result<()> {
        let last = Comparison::read(&self.repo);
        let is_first = last.version.is_none() && tips == Tips::default() && copy::size(&self.repo) == 0;
        let was_in_step =
            (is_first || last.is_clean_and_current(&self.repo, &tips)) && tips[Source::Local as usize] == old;
        let copied =
            entries.iter().map(|entry| CopiedEntry { blob: entry.blob, path: entry.path(), text: entry.encode() });
        copy::add(&self.repo, &copied.collect::<Vec<_>>())?;
        // After a tombstone the next comparison must be a full one, which takes the erased text out.
        if was_in_step && entries.iter().all(|entry| entry.header.kind != Kind::Redact) {
            tips[Source::Local as usize] = Some(new);
            Comparison::save(&self.repo, &tips, Some(new), false)?;
        }
        Ok(())
    }

    /// The copied entries that no log has, and no tombstone erased.
    fn lost_among(&self, copied: &[CopiedEntry]) -> Result<Vec<Oid>> {
        self.db.read(|| {
            let mut lost = Vec::new();
            for entry in copied {
                if self.sources_of(entry.blob)? == 0 && !self.was_erased(entry.blob, entry.text.as_bytes())? {
                    lost.push(entry.blob);
                }
            }
            Ok(lost)
        })
    }

    /// Whether the local log has lost a file since it was last complete. This also notices the loss of published
    /// entries, which are not in the copy.
    fn has_shrunk_since(&self, last: &Comparison) -> Result<bool> {
        let tip = self.tip(Source::Local);
        if last.whole_tip.is_none() || last.whole_tip == tip {
            return Ok(false);
        }
        let mut removed = Vec::new();
        let compared = self.tree_of(last.whole_tip).and_then(|old| {
            self.repo.each_changed_blob(old, self.tree_of(tip)?, &mut |change| {
                removed.extend(change.old);
                Ok(())
            })
        });
        if compared.is_err() {
            // Git has pruned the old tip, so there is nothing to compare with. Report a loss if the log is gone, or if
            // one was found earlier and the remote's log has not been fetched.
            return Ok(tip.is_none() || (last.found_loss && !self.has_fetched()));
        }
        for blob in removed {
            if self.sources_of(blob)? & Source::Local.bit() == 0
                && let Ok(Some(bytes)) = self.repo.try_blob(blob)
                && !self.was_erased(blob, &bytes)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn was_erased(&self, blob: Oid, bytes: &[u8]) -> Result<bool> {
        match Entry::decode(bytes) {
            Ok(entry) => self.is_erased(&Stored { blob, entry }),
            Err(_) => self.has_mark(ERASED, blob),
        }
    }
}
