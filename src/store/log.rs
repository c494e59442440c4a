//! Appending to the local log. Objects are written and synced first, and then the ref moves.

use super::{LOG_REF, Progress, Store};
use crate::entry::{Entry, Id, MAX_BYTES, Stored, secrets};
use crate::error::{Error, Result};
use crate::git::{Batch, Oid};

impl Store {
    /// Refuses what may not be stored. `carried` are the fingerprints of secrets that the log already holds.
    pub fn admit(&self, entry: &Entry, carried: &[String]) -> Result<()> {
        let size = entry.encode().len();
        if size > MAX_BYTES {
            let message = format!("the {} is {size} bytes, and an entry may have {MAX_BYTES}", entry.header.kind);
            return Err(Error::new(message).hint("commit long material as a file, and name it in the entry"));
        }
        secrets::refuse(&entry.content, &[&self.repo.config_all(secrets::ALLOW_SETTING), carried].concat())
    }

    /// The id that an entry will have.
    pub fn id_of(&self, entry: &Entry) -> Result<Id> {
        entry.header.id.map_or_else(|| self.repo.hash_blob(entry.encode().as_bytes()), Ok)
    }

    /// Adds all the entries or none. On return they are on disk; the index catches up at the next refresh.
    pub fn append(&self, entries: &[Entry], carried: &[String]) -> Result<Vec<Stored>> {
        if entries.is_empty() {
            return Ok(Vec::new());
        }
        entries.iter().try_for_each(|entry| self.admit(entry, carried))?;
        self.repo.author()?;
        let lock = self.lock()?;
        let batch = self.repo.batch();
        let stored = write_blobs(&batch, entries)?;
        loop {
            let tip = self.repo.resolve(LOG_REF)?;
            let old_tree = self.tree_of(tip)?;
            let tree = batch.tree(old_tree, stored.iter().map(|entry| (entry.path(), Some(entry.blob))))?;
            if Some(tree) == old_tree {
                return Ok(stored);
            }
            let commit = local_commit(&batch, tree, tip, &subject("add", &stored))?;
            batch.sync()?;
            if self.repo.swap_ref(&lock, LOG_REF, tip, commit, true)? {
                return Ok(stored);
            }
        }
    }
}

pub(super) fn write_blobs(batch: &Batch<'_>, entries: &[Entry]) -> Result<Vec<Stored>> {
    let mut progress = Progress::new("Writing entries");
    let write = |entry: &Entry| {
        progress.step();
        Ok(Stored { blob: batch.blob(entry.encode().as_bytes())?, entry: entry.clone() })
    };
    entries.iter().map(write).collect()
}

/// A local commit never leaves this clone, so a signer that is out of reach must not cost the entry.
pub(super) fn local_commit(batch: &Batch<'_>, tree: Oid, parent: Option<Oid>, subject: &str) -> Result<Oid> {
    batch.commit(tree, parent, subject, true).or_else(|_| batch.commit(tree, parent, subject, false))
}

/// A conventional subject. It repeats no entry's text, which `redact` could not take back.
pub(super) fn subject(verb: &str, entries: &[Stored]) -> String {
    match entries {
        [entry] => format!("chore(flightwake): {verb} {} {}", entry.header.kind, entry.id().short()),
        _ => format!("chore(flightwake): {verb} {} entries", entries.len()),
    }
}
