//! Following one citation from the commit that had it to the head.

use std::rc::Rc;

use super::citation::{Citation, Place, Trail, Writing};
use crate::entry::mentions::has_code_shape;
use crate::error::Result;
use crate::git::{FileChange, Oid};
use crate::history::History;
use crate::history::bisect::Departure;
use crate::history::renames::destinations;
use crate::outline::successor::{self, Body, Edit};
use crate::outline::{Presence, Source, may_be_code};

/// Code that was uncommitted when an entry was written is looked for in this many of the next commits.
pub(super) const NEXT_COMMITS: usize = 8;
/// Those commits are looked for among this many that are not the entry's ancestors.
const MAX_PASSED: usize = 400;
const MAX_MOVES: usize = 32;
/// A symbol is looked for in this many of the files that its removal changed, nearest first.
const FILES_OF_THE_REMOVAL: usize = 200;
/// Then it is looked for in this many of those that other commits changed.
const OTHER_FILES: usize = 40;

/// What a commit did with a citation that it took from its place.
enum Step {
    To(Place),
    Removed,
    Unsure,
}

impl History {
    /// A commit's version of a file, which is empty if the commit has no such file.
    pub(super) fn source(&self, commit: Oid, path: &str) -> Result<Rc<Source>> {
        let blob = self.trees.find(commit, path)?.filter(|node| !node.is_folder).map(|node| node.id);
        self.sources.get(self.repo(), path, blob)
    }

    /// A file or folder that exists counts as defined.
    fn presence(&self, commit: Oid, place: &Place) -> Result<Presence> {
        Ok(match &place.symbol {
            Some(symbol) => self.source(commit, &place.path)?.presence(symbol),
            None => self.trees.find(commit, &place.path)?.map_or(Presence::Absent, |_| Presence::Defined),
        })
    }

    /// Brings a citation's trail up to the head. It reads nothing if the cited file is as it was at the last check.
    pub(super) fn update(&self, citation: &mut Citation, writing: Writing, head: Oid) -> Result<()> {
        let look = |it: &Citation| -> Result<_> {
            let id = |path| Ok::<_, crate::error::Error>(self.trees.find(head, path)?.map(|node| node.id));
            Ok(Some([id(&it.origin.path)?, id(&it.current().path)?]))
        };
        let mut is_in_history = true;
        for commit in citation.trail.commits() {
            is_in_history &= self.contains(commit)?;
        }
        if is_in_history && citation.seen == look(citation)? {
            return Ok(());
        }
        let mut known = std::mem::take(&mut citation.trail);
        citation.seen = None;
        let wanted = if known.is_only_used { Presence::Used } else { Presence::Defined };
        if self.presence(head, &citation.origin)? < wanted {
            let last = known.moves.last().map_or(&citation.origin, |(_, place)| place);
            let is_there = self.presence(head, last)? >= wanted;
            if !is_in_history || is_there == known.removed.is_some() {
                known = self.follow(&citation.origin, writing, head)?;
            }
            citation.trail = known;
        } else {
            citation.trail.is_only_used = known.is_only_used;
        }
        citation.seen = look(citation)?;
        Ok(())
    }

    fn follow(&self, origin: &Place, writing: Writing, head: Oid) -> Result<Trail> {
        let Some((start, wanted)) = self.start(origin, writing, head)? else { return Ok(Trail::default()) };
        let mut trail = Trail { is_only_used: wanted == Presence::Used, ..Trail::default() };
        let (mut from, mut place) = (start, origin.clone());
        for _ in 0..MAX_MOVES {
            let has = |commit| Ok(self.presence(commit, &place)? >= wanted);
            if has(head)? {
                return Ok(trail);
            }
            let Some(departure) = self.departure(from, head, &has)? else { break };
            let step = match &place.symbol {
                Some(symbol) => self.step_of_symbol(&place.path, symbol, &departure, start, head)?,
                None => self.step_of_path(&place.path, &departure)?,
            };
            match step {
                Step::To(next) => {
                    from = if self.presence(departure.commit, &next)? >= wanted { departure.commit } else { head };
                    trail.moves.push((departure.commit, next.clone()));
                    place = next;
                }
                Step::Removed => return Ok(Trail { removed: Some(departure.commit), ..trail }),
                Step::Unsure => break,
            }
        }
        Ok(Trail::default())
    }

    /// The commit of this history from which a citation is followed, and whether it is defined or only used there.
    /// `None` if this history has not had it since the entry was written.
    fn start(&self, origin: &Place, writing: Writing, head: Oid) -> Result<Option<(Oid, Presence)>> {
        let written_on = writing.anchor.commit();
        let here = written_on.map(|commit| self.locate(commit)).transpose()?.flatten();
        let mut commits: Vec<_> = here.into_iter().collect();
        // An entry from another branch, or one that was rebased over the removal, starts where its branch forked.
        if let Some(commit) = written_on.filter(|&commit| here != Some(commit)) {
            match self.graph().find(commit)? {
                Some(_) if self.presence(commit, origin)? == Presence::Absent => {}
                Some(_) => commits.extend(self.fork_point(commit, head)?),
                None if here.is_some() => {}
                None => {
                    for &floor in &writing.anchor.floors {
                        commits.extend(self.fork_point(floor, head)?);
                    }
                }
            }
        }
        let first_having = |commits: Vec<Oid>| {
            let found = commits.into_iter().map(|commit| Ok((commit, self.presence(commit, origin)?)));
            found.into_iter().find(|it: &Result<_>| !matches!(it, Ok((_, Presence::Absent)))).transpose()
        };
        match (first_having(commits)?, writing.unmoved()) {
            (Some(found), _) => Ok(Some(found)),
            // The commit that the entry waited for may be the very one that moved or removed it.
            (None, Some(unmoved)) => self.start(origin, unmoved, head),
            (None, None) => first_having(self.next_commits(writing)?),
        }
    }

    /// The first few commits of this history that descend from the entry's.
    pub(super) fn next_commits(&self, writing: Writing) -> Result<Vec<Oid>> {
        let graph = self.graph();
        let Some(commit) = writing.anchor.commit() else {
            return self.reach().iter().take(NEXT_COMMITS).map(|n| graph.oid(n)).collect();
        };
        let Some(n) = self.locate(commit)?.map(|here| graph.find(here)).transpose()?.flatten() else {
            return Ok(Vec::new());
        };
        let mut next = Vec::new();
        for later in self.reach().minus(&graph.reach(n)?).iter().filter(|&later| later > n).take(MAX_PASSED) {
            next.extend(graph.reach(later)?.contains(n).then(|| graph.oid(later)).transpose()?);
            if next.len() == NEXT_COMMITS {
                break;
            }
        }
        Ok(next)
    }

    fn step_of_path(&self, path: &str, &Departure { commit, parent }: &Departure) -> Result<Step> {
        let renames = self.renames_between(parent, commit)?;
        let folder = self.trees.find(parent, path)?.filter(|node| node.is_folder);
        let files = folder.map_or(Ok(1), |folder| self.trees.files(folder.id).map(|files| files.len()))?;
        // A partial clone finds only exact renames, so any new file may be this one.
        let may_be_edited =
            || Ok::<_, crate::error::Error>(self.changes_between(parent, commit)?.iter().any(|it| it.old.is_none()));
        Ok(match destinations(path, &renames).into_iter().max_by_key(|&(_, count)| count) {
            Some(("", count)) if 2 * count >= files => Step::Unsure,
            Some((new, count)) if 2 * count >= files => Step::To(Place { path: new.to_owned(), symbol: None }),
            _ if self.repo().is_partial() && may_be_edited()? => Step::Unsure,
            _ => Step::Removed,
        })
    }

    fn step_of_symbol(&self, path: &str, symbol: &str, departure: &Departure, start: Oid, head: Oid) -> Result<Step> {
        let to = |path: &str, symbol: &str| Step::To(Place { path: path.to_owned(), symbol: Some(symbol.to_owned()) });
        let old = self.source(departure.parent, path)?;
        let changes = self.changes_between(departure.parent, departure.commit)?;
        let edits = self.edits_near(path, changes, FILES_OF_THE_REMOVAL)?;
        if let Some(file) = successor::new_file(&old, symbol, &edits) {
            return Ok(to(file, symbol));
        }
        if let Some((file, name)) = successor::new_name(&old, symbol, &edits) {
            return Ok(to(file, name));
        }
        if self.source(head, path)?.may_provide(symbol) {
            return Ok(Step::Unsure);
        }
        let Some(body) = Body::of(&old, symbol) else { return Ok(Step::Removed) };
        // It may have been copied before it was removed, or brought back later.
        let mut others = self.changes_between(start, head)?;
        others.retain(|change| change.new.is_some() && ending(&change.path) == ending(path));
        sort_by_nearness(path, &mut others);
        for other in others.iter().take(OTHER_FILES) {
            let now = self.sources.get(self.repo(), &other.path, other.new)?;
            if now.evident_definition(symbol).is_some() && self.source(start, &other.path)?.definition(symbol).is_none()
            {
                match Body::of(&now, symbol).is_some_and(|new| !body.is_unlike(&new)) {
                    true => return Ok(to(&other.path, symbol)),
                    false if has_code_shape(symbol) => return Ok(Step::Unsure),
                    false => {}
                }
            }
        }
        Ok(Step::Removed)
    }

    /// Both versions of the changed code files that are nearest to `path`.
    fn edits_near(&self, path: &str, mut changes: Vec<FileChange>, limit: usize) -> Result<Vec<Edit>> {
        changes.retain(|change| change.new.is_some() && !change.is_submodule);
        changes.retain(|change| may_be_code(&change.path) || !may_be_code(path));
        sort_by_nearness(path, &mut changes);
        let read = |change: &FileChange, blob| self.sources.get(self.repo(), &change.path, blob);
        changes.iter().take(limit).map(|it| Ok(Edit { before: read(it, it.old)?, after: read(it, it.new)? })).collect()
    }
}

/// The file itself, then files of its name or type, new files, and those that share most of its path.
fn sort_by_nearness(path: &str, changes: &mut [FileChange]) {
    changes.sort_by_cached_key(|change| {
        let shared = change.path.bytes().zip(path.bytes()).take_while(|(a, b)| a == b).count();
        let has_its_name = change.path.rsplit('/').next() == path.rsplit('/').next();
        std::cmp::Reverse((has_its_name, ending(&change.path) == ending(path), change.old.is_none(), shared))
    });
}

fn ending(path: &str) -> Option<&str> {
    path.rsplit_once('.').map(|(_, ending)| ending)
}
