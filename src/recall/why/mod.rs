//! `why`: finds the items behind a piece of code, both those on the commits that wrote it and those that name its path.

mod by_commit;
mod by_path;
mod location;
mod renames;

use std::collections::HashSet;

pub use by_path::traps;
pub use location::{CodeLocation, Trace};

use self::by_commit::CommitItems;
use self::by_path::items_naming;
use crate::entry::{Item, Kind};
use crate::error::{Error, Result};
use crate::git::{Commit, Oid};
use crate::history::History;
use crate::store::Progress;

const MAX_SUCCESSORS: usize = 32;

/// The result of `why`.
pub struct Explanation {
    pub location: CodeLocation,
    /// The commits that wrote the code, newest first.
    pub commits: Vec<BlamedCommit>,
    /// Whether some of the lines are in no commit yet.
    pub uncommitted: bool,
    /// Those found by commit, then those found by path.
    pub found_items: Vec<FoundItem>,
    /// Whether the limit left out any items.
    pub more: bool,
}

/// A commit that wrote some of the code.
pub struct BlamedCommit {
    pub commit: Commit,
    /// The ranges of lines that it was the last to change. Empty if they are not known.
    pub lines: Vec<(u32, u32)>,
}

/// An item that explains the code.
pub struct FoundItem {
    pub item: Item,
    /// The commit that it was found by; none if it was found by its path.
    pub commit: Option<Oid>,
    /// The newest item that supersedes it, directly or through others.
    pub successor: Option<Item>,
}

/// Waits for the trace, then returns up to `limit` items that explain its code.
pub fn why(history: &History, trace: Trace, limit: usize) -> Result<Explanation> {
    Progress::during("Tracing the code", || explain(history, trace, limit))
}

fn explain(history: &History, trace: Trace, limit: usize) -> Result<Explanation> {
    let (repo, location) = (history.repo(), trace.location.clone());
    let names = renames::current_and_former_names(history, &location.path)?;
    let named = history.store().db().read(|| items_naming(history, &names, limit.saturating_add(1)))?;
    let blamed = trace.finish(repo, history.head().commit)?;
    if blamed.is_empty() && named.is_empty() && !repo.root().is_some_and(|root| root.join(&location.path).exists()) {
        return Err(Error::new(format!("'{}' is in neither the work tree nor its history", location.path))
            .hint("give a path from the current folder; `git ls-files` lists them"));
    }
    let uncommitted = blamed.iter().any(|(commit, _)| commit.is_none());
    let commits = blamed
        .into_iter()
        .filter_map(|(commit, lines)| Some(repo.commit(commit?).map(|commit| BlamedCommit { commit, lines })));
    let mut commits: Vec<_> = commits.collect::<Result<_>>()?;
    commits.sort_by_key(|origin| std::cmp::Reverse(origin.commit.committed));

    let mut finder = CommitItems::new(history, &names, limit);
    let mut found: Vec<(Item, Option<Oid>)> = Vec::new();
    let mut seen = HashSet::new();
    for BlamedCommit { commit, .. } in &commits {
        if found.len() <= limit {
            found.extend(
                history
                    .store()
                    .db()
                    .read(|| finder.items_on(commit))?
                    .into_iter()
                    .filter(|item| seen.insert(item.id))
                    .map(|item| (item, Some(commit.id))),
            );
        }
    }
    found.extend(named.into_iter().filter(|item| seen.insert(item.id)).map(|item| (item, None)));
    let more = found.len() > limit;
    // When there are too many, live traps are the last to be dropped.
    while found.len() > limit {
        let is_warning = |item: &Item| item.kind() == Kind::Trap && item.status.is_live();
        found.remove(found.iter().rposition(|(item, _)| !is_warning(item)).unwrap_or(found.len() - 1));
    }
    let found_items =
        found.into_iter().map(|(item, commit)| Ok(FoundItem { successor: successor(history, &item)?, item, commit }));
    Ok(Explanation { location, commits, uncommitted, found_items: found_items.collect::<Result<_>>()?, more })
}

fn successor(history: &History, item: &Item) -> Result<Option<Item>> {
    let mut latest: Option<Item> = None;
    for _ in 0..MAX_SUCCESSORS {
        let Some(next) =
            latest.as_ref().unwrap_or(item).superseded_by.map(|id| history.item(id)).transpose()?.flatten()
        else {
            break;
        };
        latest = Some(next);
    }
    Ok(latest)
}
