//! What a folder says that the log has never heard.
//!
//! An edit is the difference from the text that was exported or last imported, and not from the item as it is now, so
//! it leaves alone what was revised meanwhile. Its id comes from the mark and the new text, so it is made only once.

use std::collections::{HashMap, HashSet};

use super::deletions::Deletion;
use super::folder::Folder;
use super::identity::{Found, identify};
use super::origins::Origins;
use crate::entry::{Content, Id, Item, Key, Kind, Status, Stored, in_causal_order};
use crate::error::Result;
use crate::import::{self, Notice, portable};
use crate::recorder::Recorder;

pub struct Plan<'f> {
    pub found: Vec<Found<'f>>,
    /// Each with its place in `found`, in that order.
    pub steps: Vec<(usize, Step)>,
    pub deletions: Vec<Deletion>,
    /// How many entries the log has moved on from.
    pub outdated: usize,
    pub notices: Vec<Notice>,
    pub origins: Origins<'f>,
}

impl Plan<'_> {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.deletions.is_empty()
    }
}

pub enum Step {
    /// A new item, or one that was known only on another branch.
    Add,
    Change(Change),
}

pub struct Change {
    pub revision: Option<(Id, Content)>,
    /// The id of the entry that gives the item the draft's status.
    pub status: Option<Id>,
    pub follows: Vec<Id>,
}

impl Recorder {
    pub(super) fn plan<'f>(&'f self, folder: &'f Folder) -> Result<Plan<'f>> {
        self.reading(|| self.compare_with(folder))
    }

    fn compare_with<'f>(&'f self, folder: &'f Folder) -> Result<Plan<'f>> {
        let (history, mut found) = (self.history(), identify(&folder.reading.drafts));
        let mut origins = Origins::new(self, folder)?;
        let (mut steps, mut notices, mut outdated) = (Vec::new(), Vec::new(), 0);
        let mut twins = Twins { claimed: found.iter().map(|found| found.id).collect(), by_kind: HashMap::new() };
        for (at, found) in found.iter_mut().enumerate() {
            let draft = found.draft;
            let mut entries = history.store().entries_about(found.id)?;
            // An entry that was moved to another kind's file is a new one.
            if entries.iter().any(|entry| entry.id() == found.id && entry.header.kind != draft.kind) {
                found.mark = None;
                found.id = found.natural_id();
                entries = history.store().entries_about(found.id)?;
            }
            if entries.is_empty()
                && !found.is_untouched()
                && let Some(twin) = twins.of(self, found)?
            {
                found.id = twin;
                entries = history.store().entries_about(twin)?;
            }
            let Some(item) = history.fold(found.id, &entries)?.map(|item| history.resolve(item)).transpose()? else {
                steps.push((at, Step::Add));
                continue;
            };
            if item.header.redacted {
                continue;
            }
            if !self.holds_here(&item)? && origins.brought_in(draft)?.is_some() {
                steps.push((at, Step::Add));
            } else if let Some(change) = change(found, &item, &entries) {
                steps.push((at, Step::Change(change)));
            } else {
                let is_closed = |status: Status| !status.is_live();
                outdated += usize::from(
                    import::sum(&item.content) != found.sum || is_closed(item.status) != is_closed(draft.status),
                );
            }
            if draft.kind != Kind::State
                && found.mark.zip(draft.date).is_some_and(|(mark, date)| mark.time.date_naive() != date)
            {
                let message = "an entry's date cannot be revised, so this one is passed over".into();
                notices.push(Notice { file: draft.file.clone(), line: draft.line, message });
            }
        }
        let deletions = self.deletions(folder, &found)?;
        Ok(Plan { found, steps, deletions, outdated, notices, origins })
    }
}

/// Finds the item that has a draft's very text, for when a tool has stripped the marks from an export.
struct Twins {
    claimed: HashSet<Id>,
    by_kind: HashMap<Kind, HashMap<Key, Item>>,
}

impl Twins {
    fn of(&mut self, recorder: &Recorder, found: &Found) -> Result<Option<Id>> {
        let kind = found.draft.kind;
        if !self.by_kind.contains_key(&kind) {
            let items = if kind == Kind::State { recorder.history().states()? } else { recorder.every_item(kind)? };
            let unclaimed = items.into_iter().filter(|item| !self.claimed.contains(&item.id));
            self.by_kind.insert(kind, unclaimed.map(|item| (import::sum(&item.content), item)).collect());
        }
        let twin = self.by_kind[&kind].get(&found.sum).filter(|_| found.mark.is_none());
        Ok(twin.filter(|twin| found.draft.date == Some(twin.header.time.date_naive())).map(|twin| twin.id))
    }
}

fn change(found: &Found, item: &Item, entries: &[Stored]) -> Option<Change> {
    let draft = found.draft;
    let is_new = |id: &Id| entries.iter().all(|entry| entry.id() != *id);
    // It was exported from a log that has changes which this one lacks.
    let is_ahead = found.mark.is_some_and(|mark| entries.iter().all(|entry| entry.header.time < mark.updated()));

    let current = portable(&item.content);
    let before = match found.is_untouched() {
        _ if current == draft.content => None,
        true => is_ahead.then_some(current),
        false if draft.kind == Kind::State => None,
        false => text_before_edit(found, item, entries),
    };
    let revision = before.map(|before| (found.revision_id(found.sum), before.revision_to(&draft.content)));
    let revision = revision.filter(|(id, revision)| is_new(id) && !revision.is_empty());

    let was_set = is_ahead || draft.status != found.mark.map_or(Status::Active, |mark| mark.status);
    let differs = if draft.status.is_live() { !item.status.is_live() } else { draft.status != item.status };
    let status = (was_set && differs).then(|| found.status_id()).filter(is_new);
    (revision.is_some() || status.is_some()).then(|| Change { revision, status, follows: item.heads.clone() })
}

/// What the file said before this edit; none if what it says now is how the item first came in.
fn text_before_edit(found: &Found, item: &Item, entries: &[Stored]) -> Option<Content> {
    let ordered = in_causal_order(entries);
    let firsts: Vec<_> =
        ordered.iter().filter(|entry| entry.id() == item.id).map(|entry| portable(&entry.content)).collect();
    let revisions = || ordered.iter().filter(|entry| entry.header.kind == Kind::Revise);
    let exported = found.mark.and_then(|mark| {
        let revised = firsts.iter().flat_map(|first| {
            revisions().scan(first.clone(), |text, revision| {
                text.apply(&revision.content);
                Some(portable(text))
            })
        });
        let mut versions = [portable(&item.content)].into_iter().chain(firsts.iter().cloned()).chain(revised);
        versions.find(|version| import::sum(version) == mark.sum)
    });
    if exported.is_none() && firsts.contains(&found.draft.content) {
        return None;
    }
    let mut text = exported.or_else(|| firsts.first().cloned())?;
    // The revisions that came from this same file are those whose ids can be made again from it.
    for revision in revisions() {
        let mut next = text.clone();
        next.apply(&revision.content);
        if revision.id() == found.revision_id(import::sum(&next)) {
            text = next;
        }
    }
    Some(text)
}
