//! Where a file or folder went in one commit, and what it was called before.

use std::collections::BTreeMap;

use super::ranges::Ranges;
use super::view::History;
use crate::entry::glob;
use crate::error::Result;
use crate::git::{FileChange, Oid};

const MAX_NAMES: usize = 32;
/// A commit that adds a file and edits more files than this is not taken to have moved code out of them.
const MAX_DONORS: usize = 12;

/// The commit that gave a history a file or folder.
#[derive(serde::Serialize, serde::Deserialize)]
struct Arrival {
    commit: Oid,
    parent: Oid,
    /// The paths that it, or the files in it, had before.
    former: Vec<String>,
    /// The other files that the commit edited or deleted.
    donors: Vec<String>,
}

impl History {
    /// What a commit changed, against its first parent.
    pub(super) fn changes_of(&self, commit: Oid) -> Result<Vec<FileChange>> {
        let commit = self.repo().commit(commit)?;
        let before = commit.parents.first().map(|&parent| self.trees.root(parent)).transpose()?;
        self.repo().changes(before, Some(commit.tree))
    }

    pub(super) fn changes_between(&self, old: Oid, new: Oid) -> Result<Vec<FileChange>> {
        self.repo().changes(Some(self.trees.root(old)?), Some(self.trees.root(new)?))
    }

    /// The old and new path of each file that was renamed between a commit and its child.
    pub(super) fn renames_between(&self, parent: Oid, commit: Oid) -> Result<Vec<(String, String)>> {
        let key = Oid::digest([b"renames", parent.as_bytes(), commit.as_bytes()]);
        if let Some(known) = self.memo.get(key)? {
            return Ok(known);
        }
        let changes = self.changes_between(parent, commit)?;
        let mut renames = Vec::new();
        if changes.iter().any(|change| change.old.is_none()) && changes.iter().any(|change| change.new.is_none()) {
            self.store.db().let_writers_in()?;
            renames = self.repo().renames_between(parent, commit)?;
        }
        self.memo.set(key, &renames)?;
        Ok(renames)
    }

    /// The path, then the paths that it has had in this history since the oldest entry. A file in a folder that has
    /// moved also gets the path that it would have had before.
    pub fn names_of(&self, path: &str) -> Result<Vec<String>> {
        let mut names: Vec<_> = self.head.commit.map(|head| (path.to_owned(), head)).into_iter().collect();
        let mut next = 0;
        while let Some((name, tip)) = names.get(next).filter(|_| next < MAX_NAMES).cloned() {
            for part in glob::folders_of(&name) {
                // A clone that lacks the old trees knows no former names.
                let Some(arrival) = self.arrival(part, tip).unwrap_or(None) else { continue };
                for former in arrival.former.iter().map(|former| [former, &name[part.len()..]].concat()) {
                    if names.iter().all(|(known, _)| *known != former) {
                        names.push((former, arrival.parent));
                    }
                }
            }
            next += 1;
        }
        Ok([path.to_owned()].into_iter().chain(names.into_iter().skip(1).map(|(name, _)| name)).collect())
    }

    /// The files that code may have moved out of when `path` was created.
    pub(super) fn donors_of(&self, path: &str) -> Vec<String> {
        let arrival = self.head.commit.and_then(|head| self.arrival(path, head).ok().flatten());
        arrival.map(|arrival| arrival.donors).unwrap_or_default()
    }

    /// `None` if `tip` lacks the path, or has had it since before the oldest entry.
    fn arrival(&self, path: &str, tip: Oid) -> Result<Option<Arrival>> {
        let graph = self.graph();
        let Some(last) = graph.find(tip)? else { return Ok(None) };
        let reach = graph.reach(last)?;
        let has = |n| Ok(self.trees.find(graph.oid(n)?, path)?.is_some());
        let older = self.oldest_anchored()?.map(|n| graph.reach(n)).transpose()?.unwrap_or_else(Ranges::default);
        if older.intersection(&reach).last().map_or(Ok(false), has)? {
            return Ok(None);
        }
        let key = Oid::digest(["arrival", path]);
        if let Some(known) = self.memo.get::<Arrival>(key)?
            && graph.find(known.commit)?.is_some_and(|n| reach.contains(n))
        {
            return Ok(Some(known));
        }
        if !has(last)? {
            return Ok(None);
        }
        let commit = graph.oid(self.first_where(&older, last, &has)?)?;
        let Some(&parent) = self.repo().commit(commit)?.parents.first() else { return Ok(None) };
        let backwards: Vec<_> =
            self.renames_between(parent, commit)?.into_iter().map(|(old, new)| (new, old)).collect();
        let former =
            destinations(path, &backwards).into_keys().filter(|it| !it.is_empty()).map(str::to_owned).collect();
        let edited = self.changes_between(parent, commit)?.into_iter().filter(|change| change.old.is_some());
        let donors = Some(edited.map(|change| change.path).collect::<Vec<_>>()).filter(|it| it.len() <= MAX_DONORS);
        let arrival = Arrival { commit, parent, former, donors: donors.unwrap_or_default() };
        self.memo.set(key, &arrival)?;
        Ok(Some(arrival))
    }
}

/// The paths that a file or folder was renamed to, each with the number of files that went there. The top is empty.
pub(super) fn destinations<'r>(path: &str, renames: &'r [(String, String)]) -> BTreeMap<&'r str, usize> {
    let mut counts = BTreeMap::new();
    for (old, new) in renames {
        let Some(inside) = old.strip_prefix(path).filter(|rest| rest.is_empty() || rest.starts_with('/')) else {
            continue;
        };
        // A file may be renamed as its folder moves, so only the depth of its path inside the folder is compared.
        let folder =
            (0..inside.matches('/').count()).fold(new.as_str(), |path, _| path.rsplit_once('/').map_or("", |it| it.0));
        *counts.entry(folder).or_default() += 1;
    }
    counts
}
