//! Branches as such: the main line, which branch an entry was written on, and where that branch's own work starts.
//!
//! Names are reused and changed, so a branch is known by its *birth*: a hash of the first line of its reflog and of its
//! first name. An entry written before a branch has a commit rides with the first commits that anchors show on it.

use super::History;
use super::graph::Graph;
use super::ranges::Ranges;
use crate::entry::{Anchor, Key};
use crate::error::Result;
use crate::git::{Oid, Repo};
use crate::store::Store;
use crate::store::remote::LOG_BRANCH;

pub(super) const TRUNK_NAMES: [&str; 4] = ["main", "master", "trunk", "develop"];

impl History {
    pub(super) fn birth_of(&self, branch: &str) -> Key {
        *self.births.borrow_mut().entry(branch.to_owned()).or_insert_with(|| {
            let moves = self.repo().reflog(&format!("refs/heads/{branch}"));
            let renamed = moves
                .iter()
                .find_map(|step| step.message.strip_prefix("Branch: renamed refs/heads/")?.split(' ').next());
            let first = moves.first().map(|first| format!("{} {}", first.to, first.stamp));
            Key::of([renamed.unwrap_or(branch), &first.unwrap_or_default()])
        })
    }

    /// Whether the anchor was written in this clone on the branch that now has this name.
    pub fn was_written_on(&self, anchor: &Anchor, branch: Option<&str>) -> bool {
        match (anchor.birth, branch) {
            (Some(birth), Some(branch)) => birth == self.birth_of(branch),
            _ => branch.is_some() && anchor.branch.as_deref() == branch,
        }
    }

    /// Whether HEAD is on the anchor's branch: that very one, or a checkout of the remote's branch of its name.
    pub(super) fn is_on_branch_of(&self, anchor: &Anchor) -> Result<bool> {
        let Some(branch) = self.head.branch.as_deref() else { return Ok(false) };
        let on_remote = || self.store.remote().map_or(Ok(None), |remote| self.repo().resolve(&remote.tracking(branch)));
        Ok(self.was_written_on(anchor, Some(branch))
            || (anchor.branch.as_deref() == Some(branch) && on_remote()?.is_some()))
    }

    /// Notes that an anchor is from before its branch had a commit; or else the branch's first, and what it is on top of.
    pub(super) fn learn_branch(&self, anchor: &Anchor) -> Result<()> {
        let (Some(birth), Some(first)) = (anchor.birth, anchor.commits.last()) else { return Ok(()) };
        if anchor.bound || anchor.guest {
            return self.store.mark(&early_mark(birth), first.id).map(drop);
        }
        self.store.mark(&start_mark(birth), first.id)?;
        anchor.floors.iter().try_for_each(|&floor| self.store.mark(&floor_mark(first.id), floor).map(drop))
    }

    /// The first commits that the anchor's branch went on to have, on top of the anchor.
    pub(super) fn starts_after(&self, anchor: &Anchor) -> Result<Vec<Oid>> {
        let (Some(birth), Some(commit)) = (anchor.birth, anchor.commit()) else { return Ok(Vec::new()) };
        let mut starts = Vec::new();
        for first in self.store.marked(&start_mark(birth))? {
            let floors = self.store.marked(&floor_mark(first))?;
            let below = self.graph().reach_of(floors.iter().copied())?;
            if floors.contains(&commit) || self.graph().find(commit)?.is_some_and(|n| below.contains(n)) {
                starts.push(first);
            }
        }
        Ok(starts)
    }

    /// Whether any entry was written on this branch before it had a commit.
    pub fn has_early_entries(&self, branch: Option<&str>) -> Result<bool> {
        branch.map_or(Ok(false), |branch| Ok(!self.store.marked(&early_mark(self.birth_of(branch)))?.is_empty()))
    }

    /// The main line: the remote's default branch, else the first of the usual names that exists.
    pub(super) fn trunk_name(&self) -> Result<Option<String>> {
        let repo = self.repo();
        let remote = self.store.remote();
        if let Some(remote) = remote
            && let Some(target) = repo.symbolic(&remote.tracking("HEAD"))?
            && let Some(name) = target.strip_prefix(&remote.tracking("")).filter(|&name| name != LOG_BRANCH)
        {
            return Ok(Some(name.to_owned()));
        }
        for name in TRUNK_NAMES.map(str::to_owned).into_iter().chain(repo.config("init.defaultBranch")) {
            let on_remote = remote.map(|remote| repo.resolve(&remote.tracking(&name))).transpose()?.flatten();
            if on_remote.is_some() || repo.resolve(&format!("refs/heads/{name}"))?.is_some() {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    /// What the main line reaches on the remotes, or with none here.
    pub(super) fn trunk_reach(&self) -> Result<Ranges> {
        let (repo, Some(trunk)) = (self.repo(), self.trunk_name()?) else { return Ok(Ranges::default()) };
        let mut tips = Vec::new();
        for remote in repo.remote_names() {
            tips.extend(repo.resolve(&format!("refs/remotes/{remote}/{trunk}"))?);
        }
        if tips.is_empty() {
            tips.extend(repo.resolve(&format!("refs/heads/{trunk}"))?);
        }
        self.graph().reach_of(tips)
    }

    /// Whether the commit was made on the branch, and not merely pointed at.
    pub(super) fn was_made_on(&self, branch: Option<&str>, commit: Oid) -> bool {
        let moves = branch.map(|branch| self.repo().reflog(&format!("refs/heads/{branch}"))).unwrap_or_default();
        let last = moves.into_iter().rfind(|step| !step.message.starts_with("Branch: renamed"));
        last.is_some_and(|step| step.to == commit && (step.is_commit() || step.message.contains("Merge made")))
    }
}

/// What the anchor's branch reaches now, here or else on the remote.
pub(super) fn reach_of_branch(store: &Store, anchor: &Anchor) -> Result<Ranges> {
    let Some(branch) = &anchor.branch else { return Ok(Ranges::default()) };
    let mut tip = store.repo().resolve(&format!("refs/heads/{branch}"))?;
    if let (None, Some(remote)) = (tip, store.remote()) {
        tip = store.repo().resolve(&remote.tracking(branch))?;
    }
    Graph(store).reach_of(tip)
}

fn start_mark(birth: Key) -> String {
    format!("start {:x}", birth.0)
}

fn early_mark(birth: Key) -> String {
    format!("early {:x}", birth.0)
}

fn floor_mark(first: Oid) -> String {
    format!("under {first}")
}

/// Every branch's short name and tip, and whether it is local.
pub(super) fn branches(repo: &Repo) -> Result<Vec<(String, Oid, bool)>> {
    let local = repo
        .refs_under("refs/heads/")?
        .into_iter()
        .map(|(name, tip)| (name["refs/heads/".len()..].to_owned(), tip, true));
    let remote = repo.refs_under("refs/remotes/")?.into_iter();
    Ok(local
        .chain(remote.filter_map(|(name, tip)| Some((name.splitn(4, '/').nth(3)?.to_owned(), tip, false))))
        .collect())
}
