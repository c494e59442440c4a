//! The commit graph in the index, so that ancestry is exact whatever the clocks said, and costs the same at any depth.
//!
//! Commits are numbered from 1, parents before children and first parents first. A commit whose only parent has the
//! number before its own continues that parent's *run*. The first commit of a run keeps all its ancestors, in `below`:
//!
//! ```text
//! 1 - 2 - 3 ----- 6      runs: 1-3, 4-5 and 6
//!      \         /       ancestors of 5: below(4) = {1, 2}, and 4..=5
//!       4 ----- 5        ancestors of 6: below(6) = {1..=5}, and 6
//! ```

use std::collections::HashSet;

use super::ranges::Ranges;
use crate::entry::{Anchor, Key};
use crate::error::{Error, ErrorKind, Result};
use crate::git::Oid;
use crate::store::{Progress, Store};

/// The mark of the commits that may be reverts, until their messages have been read.
pub(super) const MAY_REVERT: &str = "may revert";

#[derive(Clone, Copy)]
pub(crate) struct Graph<'s>(pub &'s Store);

/// A commit on the walk's stack, waiting for its parents' numbers.
struct Visit {
    id: Oid,
    parents: Box<[Oid]>,
    /// The numbers of the parents seen so far; none for one that the clone lacks.
    numbers: Vec<Option<u32>>,
    time: i64,
    author: Box<str>,
    /// See [`title_key`].
    title: i64,
    /// The pull request that it landed.
    request: Option<u32>,
}

impl Graph<'_> {
    /// The number of a commit that is already in the graph.
    pub(crate) fn find(self, id: Oid) -> Result<Option<u32>> {
        self.0.db().value("SELECT n FROM commits WHERE oid = ?", [id])
    }

    /// The number of the only commit in the graph whose id begins with these hex digits.
    pub(crate) fn with_prefix(self, hex: &str) -> Result<Option<u32>> {
        let Ok(lowest) = format!("{hex:0<64}").parse::<Oid>() else { return Ok(None) };
        let from = &lowest.as_bytes()[..hex.len().div_ceil(2)];
        let sql = "SELECT n, oid FROM commits WHERE oid >= ? ORDER BY oid LIMIT 2";
        let mut found: Vec<(u32, Oid)> = self.0.db().rows(sql, [from], |row| row.try_into())?;
        found.retain(|(_, id)| id.to_string().starts_with(hex));
        Ok(if let [(n, _)] = found[..] { Some(n) } else { None })
    }

    pub(crate) fn oid(self, n: u32) -> Result<Oid> {
        self.0.db().value("SELECT oid FROM commits WHERE n = ?", [n])?.ok_or_else(damaged)
    }

    pub(crate) fn last(self) -> Result<u32> {
        Ok(self.0.db().value("SELECT max(n) FROM commits", [])?.unwrap_or(0))
    }

    /// A commit and all its ancestors.
    pub(crate) fn reach(self, n: u32) -> Result<Ranges> {
        let sql =
            "SELECT first.n, first.below FROM commits JOIN commits first ON first.n = commits.run WHERE commits.n = ?";
        let (first, below): (u32, Ranges) = self.0.db().row(sql, [n], |row| row.try_into())?.ok_or_else(damaged)?;
        Ok(below.union(&Ranges::of(first..n + 1)))
    }

    /// All that the given commits reach, adding them to the graph. Those that the clone lacks reach nothing.
    pub(crate) fn reach_of(self, ids: impl IntoIterator<Item = Oid>) -> Result<Ranges> {
        let mut all = Ranges::default();
        for id in ids {
            if let Some(n) = self.number(id)?.filter(|&n| !all.contains(n)) {
                all = all.union(&self.reach(n)?);
            }
        }
        Ok(all)
    }

    /// The commit's number, adding it and its ancestors if need be; none if the clone lacks it.
    pub(crate) fn number(self, id: Oid) -> Result<Option<u32>> {
        if let Some(n) = self.find(id)? {
            return Ok(Some(n));
        }
        if self.0.repo().try_commit(id)?.is_none() {
            return Ok(None);
        }
        self.0.db().write(|| self.add(id))
    }

    fn add(self, id: Oid) -> Result<Option<u32>> {
        let boundary: HashSet<_> = self.0.repo().shallow_boundary()?.into_iter().collect();
        let mut progress = Progress::new("Indexing commits");
        let mut stack: Vec<Visit> = Vec::new();
        let mut on_stack = HashSet::new();
        let (mut last, mut run) = (self.last()?, None);
        let mut next = Some(id);
        loop {
            let number = match next {
                Some(id) => match (self.find(id)?, on_stack.contains(&id)) {
                    (Some(n), _) => Some(n),
                    // Only `git replace` can make a commit its own ancestor.
                    (None, true) => None,
                    (None, false) => match self.0.repo().try_commit(id)? {
                        None => None,
                        Some(commit) => {
                            progress.step();
                            if commit.may_revert() {
                                self.0.mark(MAY_REVERT, id)?;
                            }
                            let (title, request) = (title_key(commit.title()), commit.request());
                            let parents = if boundary.contains(&id) { Vec::new() } else { commit.parents };
                            next = parents.first().copied();
                            let (time, author) = (commit.committed.timestamp(), commit.author.to_string().into());
                            stack.push(Visit {
                                id,
                                parents: parents.into(),
                                numbers: Vec::new(),
                                time,
                                author,
                                title,
                                request,
                            });
                            on_stack.insert(id);
                            continue;
                        }
                    },
                },
                None => {
                    let visit = stack.pop().ok_or_else(damaged)?;
                    on_stack.remove(&visit.id);
                    last += 1;
                    run = Some(self.insert(&visit, last, run)?);
                    Some(last)
                }
            };
            let Some(child) = stack.last_mut() else { return Ok(number) };
            child.numbers.push(number);
            next = child.parents.get(child.numbers.len()).copied();
        }
    }

    /// Returns the commit's run, given that of the commit numbered just before, if known.
    fn insert(self, visit: &Visit, n: u32, previous_run: Option<u32>) -> Result<u32> {
        let db = self.0.db();
        let (run, below) = if visit.numbers == [Some(n - 1)] {
            let stored = || db.value("SELECT run FROM commits WHERE n = ?", [n - 1])?.ok_or_else(damaged);
            (previous_run.map_or_else(stored, Ok)?, None)
        } else {
            let mut parents = visit.numbers.iter().flatten();
            (n, Some(parents.try_fold(Ranges::default(), |all, &parent| self.reach(parent).map(|r| all.union(&r)))?))
        };
        let row =
            (n, visit.id, run, below, visit.parents.len() > 1, visit.time, &*visit.author, visit.title, visit.request);
        db.execute("INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        Ok(run)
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

/// A hash of a commit's title, by which a revert that gives no id finds it.
pub(super) fn title_key(title: &str) -> i64 {
    Key::quick(title.as_bytes()).cast_signed()
}

fn damaged() -> Error {
    Error::new("the index's commit graph is damaged").of_kind(ErrorKind::Damaged)
}
