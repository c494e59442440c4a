//! Which entries may leave this clone. They travel with their work: what is written on a private branch stays as
//! private as its code, and a fork point that is already public counts for nothing.

use std::collections::{BTreeSet, HashSet};

use super::copies::Grade;

use super::History;

use super::ranges::Ranges;
use crate::entry::{Anchor, Id, Kind, Stored};
use crate::error::Result;
use crate::git::{Head, Oid};

/// Code that is on the remote, or is being pushed to it.
#[derive(Default)]
pub struct Public {
    reach: Ranges,
    /// The local branches whose own names are among it, with what each reaches.
    branches: Vec<(String, Ranges)>,
}

impl Public {
    pub fn and(mut self, other: Self) -> Self {
        self.branches.extend(other.branches);
        Self { reach: self.reach.union(&other.reach), ..self }
    }
}

impl History {
    /// The main line's tip on the remote.
    pub fn trunk_on_remote(&self) -> Result<Option<Oid>> {
        let name = self.trunk_name()?.zip(self.store.remote()).map(|(trunk, remote)| remote.tracking(&trunk));
        name.map_or(Ok(None), |name| self.repo().resolve(&name))
    }

    /// The code that these tips reach. A tip's branch is the local name under which it is pushed.
    pub fn public(&self, tips: impl IntoIterator<Item = Head>) -> Result<Public> {
        let mut public = Public::default();
        for tip in tips {
            // Looking from there finds the copies there.
            let reach = self.from(tip.clone())?.walked()?;
            public.reach = public.reach.union(&reach);
            public.branches.extend(tip.branch.map(|branch| (branch, Ranges::clone(&reach))));
        }
        Ok(public)
    }

    /// What the remote had when last seen, as far as it concerns these entries.
    pub fn on_remote(&self, entries: &[Stored]) -> Result<Public> {
        self.store.db().read(|| self.read_remote(entries))
    }

    fn read_remote(&self, entries: &[Stored]) -> Result<Public> {
        let (repo, Some(remote)) = (self.repo(), self.store.remote()) else { return Ok(Public::default()) };
        let written_on = entries.iter().filter_map(|entry| entry.header.anchor.branch.clone());
        let mut tips = Vec::new();
        for branch in written_on.chain(self.head().branch).chain(self.trunk_name()?).collect::<BTreeSet<_>>() {
            let commit = repo.resolve(&remote.tracking(&branch))?;
            let Some(tip) = commit else { continue };
            // A teammate's branch may merely have the same name as one here.
            let local = self.graph().reach_of(repo.resolve(&format!("refs/heads/{branch}"))?)?;
            let is_upstream = repo.config(&format!("branch.{branch}.merge")) == Some(format!("refs/heads/{branch}"));
            let is_ours = is_upstream || self.graph().find(tip)?.is_some_and(|n| local.contains(n));
            tips.push(Head { commit, branch: is_ours.then_some(branch) });
        }
        let mut public = self.public(tips)?;
        // Work may have been pushed under another name.
        for (_, tip) in repo.refs_under(&remote.tracking(""))? {
            if let Some(n) = self.graph().find(tip)?.filter(|&n| !public.reach.contains(n)) {
                public.reach = public.reach.union(&self.graph().reach(n)?);
            }
        }
        Ok(public)
    }

    /// Those of `entries` whose work is public. A change waits for the item that it is about.
    pub fn travelling(&self, entries: Vec<Stored>, public: &Public) -> Result<Vec<Stored>> {
        self.store.db().read(|| self.choose(entries, public))
    }

    fn choose(&self, entries: Vec<Stored>, public: &Public) -> Result<Vec<Stored>> {
        // What replaces published text goes at once, wherever it was written.
        let mut recalled = HashSet::new();
        for tombstone in entries.iter().filter(|entry| entry.header.kind == Kind::Redact) {
            for &blob in &tombstone.header.erases {
                recalled.extend(self.store.is_published(blob)?.then_some(tombstone.header.target).flatten());
            }
        }
        let replaces = |entry: &Stored| {
            let is_stand_in = entry.header.redacted && (entry.header.kind.is_item() || entry.content.is_empty());
            (is_stand_in || entry.header.kind == Kind::Redact)
                && recalled.contains(&entry.header.target.unwrap_or(entry.id()))
        };
        let (items, changes): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.header.kind.is_item());
        let mut going = Vec::new();
        for entry in items {
            let anchor = self.store.settled(entry.id())?.map(|item| item.header.anchor);
            if replaces(&entry) || self.is_public(anchor.as_ref().unwrap_or(&entry.header.anchor), public)? {
                going.push(entry);
            }
        }
        let going_ids: HashSet<_> = going.iter().map(Stored::id).collect();
        for change in changes {
            let has_target = match change.header.target {
                Some(id) => going_ids.contains(&id) || self.is_out(id)?,
                None => true,
            };
            if replaces(&change) || (has_target && self.is_public(&change.header.anchor, public)?) {
                going.push(change);
            }
        }
        Ok(going)
    }

    /// Whether an item has been published.
    pub fn is_out(&self, id: Id) -> Result<bool> {
        for version in self.store.entries_about(id)?.iter().filter(|entry| entry.id() == id) {
            if self.store.is_published(version.blob)? {
                return Ok(true);
            }
        }
        self.store.is_published(id)
    }

    fn is_public(&self, anchor: &Anchor, public: &Public) -> Result<bool> {
        let mut own_branch = public.branches.iter().filter(|(name, _)| self.was_written_on(anchor, Some(name)));
        let Some(commit) = anchor.commit() else { return Ok(own_branch.next().is_some()) };
        if !anchor.bound && !anchor.guest {
            return self.has_arrived(commit, anchor.committed, &public.reach);
        }
        let firsts = self.starts_after(anchor)?;
        let ways = own_branch
            .map(|(_, reach)| (commit, if anchor.guest { &public.reach } else { reach }))
            .chain(firsts.into_iter().map(|first| (first, &public.reach)));
        for (commit, reach) in ways {
            if self.has_arrived(commit, None, reach)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `reach` has the commit, or a copy that brought its branch along. A public commit that is older than
    /// a private one like it is the original, picked into the private branch, and publishes nothing.
    fn has_arrived(&self, commit: Oid, committed: Option<i64>, reach: &Ranges) -> Result<bool> {
        if self.graph().find(commit)?.is_some_and(|n| reach.contains(n)) {
            return Ok(true);
        }
        for (copy, grade) in self.copies().within(commit, reach)? {
            let is_later = || {
                Ok::<_, crate::error::Error>(
                    self.repo().try_commit(copy)?.map(|copy| copy.committed.timestamp()) >= committed,
                )
            };
            let is_reported = || self.store.has_mark(&super::copies::reported_mark(commit), copy);
            if grade > Grade::Lone && (is_later()? || is_reported()?) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
