//! Finds the items that name a file or symbol which given commits or uncommitted edits removed, renamed or rewrote.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::citation::Citation;
use crate::entry::{Finding, Id, Item, Kind, Status, glob};
use crate::error::Result;
use crate::git::Oid;
use crate::history::History;
use crate::outline::successor::{self, Body, Edit};
use crate::outline::{Presence, Source};

/// At most this many changed files are examined.
const MAX_FILES: usize = 500;
const ITEMS_PER_FILE: usize = 200;
/// This many of the newest items of each kind are always checked, since what they cite may not be indexed yet.
const NEWEST: usize = 50;

pub struct Touched {
    pub item: Item,
    /// Those of its findings that the work caused.
    pub findings: Vec<Finding>,
    /// The cited symbols whose definitions were mostly rewritten.
    pub rewritten: Vec<String>,
}

impl History {
    /// The items in force that were touched by `commits`, or by the changes to the `uncommitted` paths.
    pub fn touched_by(&self, commits: &[Oid], uncommitted: &[String]) -> Result<Vec<Touched>> {
        let Some(head) = self.head.commit else { return Ok(Vec::new()) };
        let mut files: BTreeSet<_> = uncommitted.iter().cloned().collect();
        let mut before = (u32::MAX, head);
        for &commit in commits {
            let changes = self.changes_of(commit).unwrap_or_default();
            files.extend(changes.into_iter().filter(|change| change.old.is_some()).map(|change| change.path));
            if let (Some(n), Some(commit)) = (self.graph().find(commit)?, self.repo().try_commit(commit)?) {
                before = commit.parents.first().map_or(before, |&parent| before.min((n, parent)));
            }
        }
        let edit = |path: &String| Some(Edit { before: self.source(head, path).ok()?, after: self.on_disk(path) });
        let edits: Vec<_> = uncommitted.iter().take(MAX_FILES).filter_map(edit).collect();

        let mut touched = Vec::new();
        for id in self.maybe_touched(&files)? {
            let entries = self.store.entries_about(id)?;
            let is_judged =
                |item: &Item| item.status == Status::Active && !matches!(item.kind(), Kind::Record | Kind::State);
            let Some(mut item) = self.fold(id, &entries)?.filter(is_judged) else { continue };
            self.check_citations(&mut item, &entries)?;
            let mut findings = item.findings.clone();
            findings.retain(|finding| finding.commit().is_some_and(|commit| commits.contains(&commit)));
            let mut rewritten = Vec::new();
            for citation in self.followed_citations(&item, &entries)?.iter().filter(|it| it.trail.removed.is_none()) {
                let path = &citation.current().path;
                let is_uncommitted = uncommitted.iter().any(|file| glob::matches(path, file));
                if is_uncommitted && self.is_removed_on_disk(citation, head, &edits).unwrap_or(false) {
                    let gone = Finding::Gone { name: citation.subject().to_owned(), file: None, commit: None };
                    let is_new = !findings.contains(&gone) && !gone.is_answered(id, &entries);
                    findings.extend(is_new.then_some(gone));
                } else if files.contains(path)
                    && self.is_rewritten(citation, &item, before.1, is_uncommitted).unwrap_or(false)
                {
                    rewritten.push(citation.subject().to_owned());
                }
            }
            if !findings.is_empty() || !rewritten.is_empty() {
                touched.push(Touched { item, findings, rewritten });
            }
        }
        touched.sort_by_key(|touched| std::cmp::Reverse(touched.item.header.time));
        Ok(touched)
    }

    fn maybe_touched(&self, files: &BTreeSet<String>) -> Result<BTreeSet<Id>> {
        let mut ids = BTreeSet::new();
        for file in files.iter().take(MAX_FILES) {
            ids.extend(self.maybe_about(file, ITEMS_PER_FILE)?);
            ids.extend(self.maybe_citing(file)?.into_iter().take(ITEMS_PER_FILE));
        }
        for kind in [Kind::Decision, Kind::Discard, Kind::Trap, Kind::Fact, Kind::Rule, Kind::Handoff] {
            let newest = self.store.newest(kind, true, if files.is_empty() { 0 } else { NEWEST })?;
            ids.extend(newest.into_iter().map(|listed| listed.id));
        }
        Ok(ids)
    }

    fn on_disk(&self, path: &str) -> Rc<Source> {
        Rc::new(Source::new(path, self.repo().work_tree_file(path)))
    }

    /// Whether uncommitted edits deleted the cited file or symbol. A move or a rename does not count.
    fn is_removed_on_disk(&self, citation: &Citation, head: Oid, edits: &[Edit]) -> Result<bool> {
        let (place, Some(root)) = (citation.current(), self.repo().root()) else { return Ok(false) };
        let Some(symbol) = &place.symbol else {
            let is_missing = self.trees.find(head, &place.path)?.is_some() && !root.join(&place.path).exists();
            let new = || edits.iter().filter(|edit| edit.before.text.is_empty() && !edit.after.text.is_empty());
            let mut old = edits.iter().filter(|edit| glob::matches(&place.path, &edit.before.path));
            return Ok(
                is_missing && !old.any(|old| new().any(|new| successor::share_most_lines(&old.before, &new.after)))
            );
        };
        let (old, now) = (self.source(head, &place.path)?, self.on_disk(&place.path));
        Ok(old.presence(symbol) > now.presence(symbol)
            && (now.presence(symbol) == Presence::Absent || !now.may_provide(symbol))
            && successor::new_file(&old, symbol, edits).is_none()
            && successor::new_name(&old, symbol, edits).is_none())
    }

    /// Whether a symbol's definition is unlike what it was before the work, and unlike what the item's writer saw.
    fn is_rewritten(&self, citation: &Citation, item: &Item, before: Oid, is_uncommitted: bool) -> Result<bool> {
        let (place, Some(head)) = (citation.current(), self.head.commit) else { return Ok(false) };
        let (Some(symbol), Some(written_on)) = (&place.symbol, item.anchor().commit()) else { return Ok(false) };
        let now = if is_uncommitted { self.on_disk(&place.path) } else { self.source(head, &place.path)? };
        let Some(body) = Body::of(&now, symbol).filter(|_| !item.anchor().uncommitted) else { return Ok(false) };
        let was_unlike =
            |source: Rc<Source>, name: &str| Body::of(&source, name).is_some_and(|old| old.is_unlike(&body));
        Ok(was_unlike(self.source(before, &place.path)?, symbol)
            && was_unlike(self.source(written_on, &citation.origin.path)?, citation.subject()))
    }
}
