//! Whether an entry holds in a history: where its anchor, or a rewritten copy of it, is in that history.

use std::cell::RefCell;

use super::History;
use super::copies::Grade;
use super::learn::start_mark;
use super::watch::Role;
use crate::entry::{Anchor, Id, Item, Kind, Stored, fold};
use crate::error::Result;
use crate::git::Oid;

impl History {
    /// An item as it stands here.
    pub fn item(&self, id: Id) -> Result<Option<Item>> {
        self.fold(id, &self.store.entries_about(id)?)
    }

    pub fn fold(&self, id: Id, entries: &[Stored]) -> Result<Option<Item>> {
        let failure = RefCell::new(None);
        let holds = |anchor: &Anchor, kind| {
            self.holds(anchor, kind).unwrap_or_else(|error| failure.replace(Some(error)).is_some())
        };
        let item = fold(id, entries, &holds);
        failure.into_inner().map_or(Ok(item), Err)
    }

    /// The items that are closed elsewhere, by a change that does not hold here.
    pub fn closed_elsewhere(&self) -> Result<Vec<Item>> {
        let watched = self.graph().watched_outside::<Id>(Role::Closing, &self.reach())?;
        let ids: std::collections::BTreeSet<_> = watched.into_iter().map(|(_, _, id)| id).collect();
        let mut items = Vec::new();
        for id in ids {
            let entries = self.store.entries_about(id)?;
            if fold(id, &entries, &|_, _| true).is_some_and(|settled| !settled.status.is_live()) {
                items.extend(self.fold(id, &entries)?.filter(|item| item.status.is_live()));
            }
        }
        Ok(items)
    }

    pub fn holds(&self, anchor: &Anchor, kind: Kind) -> Result<bool> {
        let on_its_branch = anchor.branch.is_some() && anchor.branch == self.head.branch;
        let Some(commit) = anchor.commit() else { return Ok(anchor.trunk || on_its_branch) };
        if let Some(branch) = anchor.branch.as_deref().filter(|_| anchor.bound && !on_its_branch) {
            return self.has_merged(branch, commit, kind);
        }
        if self.contains(commit)? {
            return Ok(true);
        }
        let grade = self.copies().within(commit, &self.reach())?.into_iter().map(|(_, grade)| grade).max();
        Ok(match grade {
            None => self.is_before_boundary(anchor, commit)?,
            Some(_) if !kind.needs_whole_branch() || on_its_branch => true,
            Some(Grade::Lone) => false,
            // While the main line still has the original, a copy elsewhere is a backport.
            Some(Grade::Replayed) => !(anchor.trunk && self.branch_has(anchor, commit)?),
            Some(Grade::Whole) => true,
        })
    }

    /// A quick test that most entries of other branches fail, which needs only their commit.
    pub(super) fn may_hold(&self, commit: Oid) -> Result<bool> {
        Ok(self.view.borrow().boundary_time.is_some() || self.locate(commit)?.is_some())
    }

    /// Whether this history has work that `branch` did on top of `floor`.
    fn has_merged(&self, branch: &str, floor: Oid, kind: Kind) -> Result<bool> {
        for first in self.store.marked(&start_mark(branch, floor))? {
            let copies = self.copies().within(first, &self.reach())?;
            if self.contains(first)? || copies.iter().any(|copy| copy.1 > Grade::Lone || !kind.needs_whole_branch()) {
                return Ok(true);
            }
        }
        let Some(tip) = self.repo().resolve(&format!("refs/heads/{branch}"))? else { return Ok(false) };
        Ok(tip != floor && self.contains(floor)? && self.contains(tip)? && self.was_made_on(Some(branch)))
    }

    fn branch_has(&self, anchor: &Anchor, commit: Oid) -> Result<bool> {
        let Some(branch) = &anchor.branch else { return Ok(false) };
        let mut tip = self.repo().resolve(&format!("refs/heads/{branch}"))?;
        if let (None, Some(remote)) = (tip, self.store.remote()) {
            tip = self.repo().resolve(&remote.tracking(branch))?;
        }
        let reach = self.graph().reach_of(tip)?;
        Ok(self.graph().find(commit)?.is_some_and(|n| reach.contains(n)))
    }

    /// In a shallow clone, what is older than the boundary is taken to hold, unless it is known to start above it.
    fn is_before_boundary(&self, anchor: &Anchor, commit: Oid) -> Result<bool> {
        let Some(boundary) = self.view.borrow().boundary_time else { return Ok(false) };
        for &floor in &anchor.floors {
            if self.contains(floor)? {
                return Ok(false);
            }
        }
        Ok(anchor.committed.is_none_or(|committed| committed <= boundary) && self.graph().find(commit)?.is_none())
    }
}
