//! Compares a folder with the log, to find the new entries, edits and deletions that the log does not have yet.
//!
//! An edit is measured against the text that was exported or last imported, not against the item as it is now, so it
//! does not undo revisions made since. Its id is derived from the id comment and the new text, so importing twice
//! writes it once.

use std::collections::{HashMap, HashSet};

use super::deletions::{Deletion, deletions};
use super::folder::Folder;
use super::identity::{Identified, identify};
use super::items::{every_item, holds_here};
use super::source_commits::SourceCommits;
use crate::entry::{Content, Id, Item, Key, Kind, Status, Stored, in_causal_order};
use crate::error::Result;
use crate::markdown::normalize::{checksum, normalized};
use crate::markdown::read::Notice;
use crate::recorder::Recorder;

/// What importing a folder would write.
pub(crate) struct ImportPlan<'f> {
    /// Every entry in the folder, with the item that it belongs to.
    pub found: Vec<Identified<'f>>,
    /// What to write, each with the index of its entry in `found`.
    pub steps: Vec<(usize, ImportStep)>,
    pub deletions: Vec<Deletion>,
    /// How many entries in the folder are older than the log's version.
    pub outdated: usize,
    pub notices: Vec<Notice>,
    pub source_commits: SourceCommits<'f>,
}

impl ImportPlan<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.deletions.is_empty()
    }
}

pub(crate) enum ImportStep {
    /// A new item, or one that was known only on another branch.
    Add,
    Change(ItemEdit),
}

/// The changes to write for an item that the log already has.
pub(crate) struct ItemEdit {
    /// The id and content of the revision, if the text was edited.
    pub revision: Option<(Id, Content)>,
    /// The id of the retire or restore entry, if the status was edited.
    pub status: Option<Id>,
    pub follows: Vec<Id>,
}

pub(crate) fn plan<'f>(recorder: &'f Recorder, folder: &'f Folder) -> Result<ImportPlan<'f>> {
    recorder.reading(|| compare_with(recorder, folder))
}

fn compare_with<'f>(recorder: &'f Recorder, folder: &'f Folder) -> Result<ImportPlan<'f>> {
    let (history, mut found) = (recorder.history(), identify(&folder.output.entries));
    let mut source_commits = SourceCommits::new(recorder, &folder.dir)?;
    let (mut steps, mut notices, mut outdated) = (Vec::new(), Vec::new(), 0);
    let mut same_text = SameText { claimed: found.iter().map(|found| found.id).collect(), by_kind: HashMap::new() };
    for (at, found) in found.iter_mut().enumerate() {
        let parsed = found.parsed;
        let mut entries = history.store().entries_about(found.id)?;
        // An entry that was moved to another kind's file is a new one.
        if entries.iter().any(|entry| entry.id() == found.id && entry.header.kind != parsed.kind) {
            found.id_comment = None;
            found.id = found.derived_id();
            entries = history.store().entries_about(found.id)?;
        }
        if entries.is_empty()
            && !found.is_as_exported()
            && let Some(same) = same_text.of(recorder, found)?
        {
            found.id = same;
            entries = history.store().entries_about(same)?;
        }
        let Some(item) = history.fold(found.id, &entries)?.map(|item| history.resolve(item)).transpose()? else {
            steps.push((at, ImportStep::Add));
            continue;
        };
        if item.header.redacted {
            continue;
        }
        if !holds_here(recorder, &item)? && source_commits.first_commit_with(folder, parsed)?.is_some() {
            steps.push((at, ImportStep::Add));
        } else if let Some(change) = change(found, &item, &entries) {
            steps.push((at, ImportStep::Change(change)));
        } else {
            let is_closed = |status: Status| !status.is_live();
            outdated += usize::from(
                checksum(&item.content) != found.checksum || is_closed(item.status) != is_closed(parsed.status),
            );
        }
        if parsed.kind != Kind::State
            && found.id_comment.zip(parsed.date).is_some_and(|(id_comment, date)| id_comment.time.date_naive() != date)
        {
            let message = "an entry's date cannot be revised, so this one is passed over".into();
            notices.push(Notice { file: parsed.file.clone(), line: parsed.line, message });
        }
    }
    let deletions = deletions(recorder, folder, &found)?;
    Ok(ImportPlan { found, steps, deletions, outdated, notices, source_commits })
}

/// Finds an item with exactly the same text as a parsed entry, in case a tool has stripped the id comments from an
/// export.
struct SameText {
    claimed: HashSet<Id>,
    by_kind: HashMap<Kind, HashMap<Key, Item>>,
}

impl SameText {
    fn of(&mut self, recorder: &Recorder, found: &Identified) -> Result<Option<Id>> {
        let kind = found.parsed.kind;
        if !self.by_kind.contains_key(&kind) {
            let items = if kind == Kind::State { recorder.history().states()? } else { every_item(recorder, kind)? };
            let unclaimed = items.into_iter().filter(|item| !self.claimed.contains(&item.id));
            self.by_kind.insert(kind, unclaimed.map(|item| (checksum(&item.content), item)).collect());
        }
        let same = self.by_kind[&kind].get(&found.checksum).filter(|_| found.id_comment.is_none());
        Ok(same.filter(|same| found.parsed.date == Some(same.header.time.date_naive())).map(|same| same.id))
    }
}

fn change(found: &Identified, item: &Item, entries: &[Stored]) -> Option<ItemEdit> {
    let parsed = found.parsed;
    let is_new = |id: &Id| entries.iter().all(|entry| entry.id() != *id);
    // The file is ahead if it was exported from a log that has changes which this one lacks.
    let is_ahead =
        found.id_comment.is_some_and(|id_comment| entries.iter().all(|entry| entry.header.time < id_comment.updated()));

    let current = normalized(&item.content);
    let before = match found.is_as_exported() {
        _ if current == parsed.content => None,
        true => is_ahead.then_some(current),
        false if parsed.kind == Kind::State => None,
        false => work_tree_text_edit(found, item, entries),
    };
    let revision = before.map(|before| (found.revision_id(found.checksum), before.revision_to(&parsed.content)));
    let revision = revision.filter(|(id, revision)| is_new(id) && !revision.is_empty());

    let was_set = is_ahead || parsed.status != found.id_comment.map_or(Status::Active, |id_comment| id_comment.status);
    let differs = if parsed.status.is_live() { !item.status.is_live() } else { parsed.status != item.status };
    let status = (was_set && differs).then(|| found.status_id()).filter(is_new);
    (revision.is_some() || status.is_some()).then(|| ItemEdit { revision, status, follows: item.heads.clone() })
}

/// What the file said before this edit. Returns `None` if the file still has the text that was first imported.
fn work_tree_text_edit(found: &Identified, item: &Item, entries: &[Stored]) -> Option<Content> {
    let ordered = in_causal_order(entries);
    let firsts: Vec<_> =
        ordered.iter().filter(|entry| entry.id() == item.id).map(|entry| normalized(&entry.content)).collect();
    let revisions = || ordered.iter().filter(|entry| entry.header.kind == Kind::Revise);
    let exported = found.id_comment.and_then(|id_comment| {
        let revised = firsts.iter().flat_map(|first| {
            revisions().scan(first.clone(), |text, revision| {
                text.apply(&revision.content);
                Some(normalized(text))
            })
        });
        let mut versions = [normalized(&item.content)].into_iter().chain(firsts.iter().cloned()).chain(revised);
        versions.find(|version| checksum(version) == id_comment.checksum)
    });
    if exported.is_none() && firsts.contains(&found.parsed.content) {
        return None;
    }
    let mut text = exported.or_else(|| firsts.first().cloned())?;
    // Apply the revisions that earlier imports of this file wrote. They are those whose ids can be derived from it
    // again.
    for revision in revisions() {
        let mut next = text.clone();
        next.apply(&revision.content);
        if revision.id() == found.revision_id(checksum(&next)) {
            text = next;
        }
    }
    Some(text)
}
