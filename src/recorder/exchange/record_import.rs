//! Brings a folder of decision records into the log, and on later runs brings in what has changed in them.
//!
//! A document is compared with what was last imported from it, not with the item as it is now, so an import does not
//! undo a `revise` or a `retire`. Ids are derived from the document, so two clones that import it agree.

use std::collections::HashSet;
use std::path::Path;

use super::blank_entries::{BlankEntries, time_on};
use super::imported::Imported;
use super::items::{every_item, holds_here};
use super::record_folder::{Document, RecordFolder, file_name};
use super::source_commits::SourceCommits;
use crate::entry::{Content, Entry, Field, Id, Item, Kind, Status};
use crate::error::Result;
use crate::git::Oid;
use crate::markdown::decision_record::{DecisionRecord, RecordStatus, number_in_name};
use crate::markdown::normalize::{checksum, to_nfc};
use crate::markdown::read::Notice;
use crate::recorder::Recorder;

/// How much of a folder an import takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// All of it, because someone asked.
    Everything,
    /// Only what is committed, and only in folders that someone has imported before.
    Following,
}

/// Every item that came from a decision record.
pub(crate) fn imported_items(recorder: &Recorder) -> Result<Vec<Item>> {
    let mut items = [every_item(recorder, Kind::Decision)?, every_item(recorder, Kind::Discard)?].concat();
    items.retain(|item| item.content.get(Field::Source).is_some());
    Ok(items)
}

/// The id of a document's item, unless the document had another name when it was first imported.
pub(crate) fn derived_id(kind: Kind, source: &str) -> Id {
    Oid::digest([kind.name(), Field::Source.name(), source])
}

pub(crate) fn import_records(recorder: &Recorder, folder: &RecordFolder, scope: Scope) -> Result<Imported> {
    let mut import = RecordImport {
        recorder,
        folder,
        scope,
        commits: SourceCommits::new(recorder, &folder.dir)?,
        blanks: BlankEntries::new(recorder),
        entries: Vec::new(),
        imported: Imported { notices: folder.notices.clone(), ..Imported::default() },
    };
    import.compare()?;
    import.blanks.commits().try_for_each(|commit| import.commits.refuse_shallow_boundary(commit))?;
    if !import.entries.is_empty() {
        recorder.append(&import.entries)?;
    }
    Ok(import.imported)
}

/// What a document says that its item should be.
struct Wanted<'f> {
    id: Id,
    document: &'f Document,
    content: Content,
    status: Status,
    /// The file that gives the status: the document, or a successor that it does not mention.
    status_file: &'f str,
    successor: Option<Id>,
}

struct RecordImport<'r> {
    recorder: &'r Recorder,
    folder: &'r RecordFolder,
    scope: Scope,
    commits: SourceCommits<'r>,
    blanks: BlankEntries<'r>,
    entries: Vec<Entry>,
    imported: Imported,
}

impl RecordImport<'_> {
    fn compare(&mut self) -> Result<()> {
        let earlier = imported_items(self.recorder)?;
        let ids = self.identify(&earlier);
        for ((document, &id), successor) in self.folder.documents.iter().zip(&ids).zip(self.folder.successors()) {
            let status = match document.record.status {
                RecordStatus::Superseded => Status::Superseded,
                RecordStatus::Accepted | RecordStatus::Deprecated if successor.is_some() => Status::Superseded,
                RecordStatus::Deprecated => Status::Retired,
                _ => Status::Active,
            };
            let content = document.record.content.clone().with(Field::Source, [self.source_of(&document.file)]);
            let successor = successor.filter(|_| status == Status::Superseded);
            let closer = successor.filter(|_| document.record.status == RecordStatus::Accepted);
            let status_file = &closer.map_or(document, |at| &self.folder.documents[at]).file;
            if self.scope == Scope::Everything || self.is_followed(document, id, &earlier) {
                let successor = successor.map(|at| ids[at]);
                self.import(&Wanted { id, document, content, status, status_file, successor })?;
            }
        }
        earlier.iter().filter(|item| !ids.contains(&item.id)).try_for_each(|item| self.retire_if_left_behind(item))
    }

    /// What an entry gives as its source: the path from the root or, outside the work tree, from the folder's parent.
    fn source_of(&self, file: &str) -> String {
        let outside = || {
            let dir = self.folder.dir.canonicalize().unwrap_or_default();
            format!("{}/{file}", dir.file_name().unwrap_or_default().display())
        };
        to_nfc(&self.commits.path_of(file).unwrap_or_else(outside))
    }

    /// The item of each document. A document that was renamed or moved keeps its item.
    fn identify(&self, earlier: &[Item]) -> Vec<Id> {
        let sources: Vec<_> = self.folder.documents.iter().map(|document| self.source_of(&document.file)).collect();
        let is_missing = |item: &&Item| !sources.iter().any(|it| it == source(item)) && !self.exists(source(item));
        let missing: Vec<_> = earlier.iter().filter(is_missing).collect();
        let mut taken = HashSet::new();
        let identify = |(Document { record, .. }, path): (&Document, &String)| {
            let same_path = earlier.iter().filter(|item| source(item) == path);
            let moved = missing.iter().copied().filter(|item| was_moved(item, record, path));
            let known = same_path.chain(moved).find(|item| item.kind() == record.kind() && taken.insert(item.id));
            known.map_or_else(|| derived_id(record.kind(), path), |item| item.id)
        };
        self.folder.documents.iter().zip(&sources).map(identify).collect()
    }

    fn exists(&self, source: &str) -> bool {
        self.recorder.repo().root().is_some_and(|root| root.join(source).exists())
    }

    /// The item as imports alone have made it.
    fn as_last_imported(&self, id: Id) -> Result<Option<Item>> {
        let mut entries = self.recorder.store().entries_about(id)?;
        entries.retain(|it| it.id() == id || it.header.kind == Kind::Link || it.id() == change_id(it));
        self.recorder.history().fold(id, &entries)
    }

    fn import(&mut self, wanted: &Wanted) -> Result<()> {
        let file = &wanted.document.file;
        let Some((item, before)) = self.recorder.item(wanted.id)?.zip(self.as_last_imported(wanted.id)?) else {
            return self.add(wanted);
        };
        if item.header.redacted {
            return Ok(());
        }
        if !holds_here(self.recorder, &item)? && self.commits.first_commit_of(file)?.is_some() {
            return self.add(wanted);
        }
        let revision = before.content.revision_to(&wanted.content);
        let status_changed = if wanted.status.is_live() {
            !before.status.is_live()
        } else {
            (before.status, before.superseded_by) != (wanted.status, wanted.successor)
        };
        if (revision.is_empty() && !status_changed) || self.must_wait_for(&[file, wanted.status_file])? {
            return Ok(());
        }
        let mut follows = item.heads;
        if !revision.is_empty() {
            let commit = self.commits.last_change(file)?;
            let entry = self.blanks.entry_at(commit, Kind::Revise, revision)?;
            follows = vec![self.push_change(entry, wanted.id, follows)];
        }
        if status_changed {
            self.set_status(wanted, follows)?;
        }
        self.imported.revised += 1;
        Ok(())
    }

    /// Whether the text of one of these files is not committed, in an import that takes only what is.
    fn must_wait_for(&mut self, files: &[&str]) -> Result<bool> {
        for file in files.iter().filter(|_| self.scope == Scope::Following) {
            if self.commits.last_change(file)?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the document, or another beside it, was imported before.
    fn is_followed(&self, document: &Document, id: Id, earlier: &[Item]) -> bool {
        let path = self.source_of(&document.file);
        earlier.iter().any(|item| item.id == id || Path::new(source(item)).parent() == Path::new(&path).parent())
    }

    fn add(&mut self, wanted: &Wanted) -> Result<()> {
        let Document { file, record } = wanted.document;
        if self.must_wait_for(&[file, wanted.status_file])? {
            return Ok(());
        }
        let commit = self.commits.first_commit_of(file)?;
        let mut entry = self.blanks.entry_at(commit, record.kind(), wanted.content.clone())?;
        (entry.header.id, entry.header.time) = (Some(wanted.id), time_on(record.date, entry.header.time));
        self.entries.push(entry);
        *self.imported.added.entry(record.kind()).or_default() += 1;
        if !wanted.status.is_live() {
            self.set_status(wanted, Vec::new())?;
        }
        Ok(())
    }

    fn set_status(&mut self, wanted: &Wanted, follows: Vec<Id>) -> Result<()> {
        let commit = self.commits.last_change(wanted.status_file)?;
        let kind = if wanted.status.is_live() { Kind::Restore } else { Kind::Retire };
        let mut entry = self.blanks.entry_at(commit, kind, Content::default())?;
        if wanted.status == Status::Superseded {
            (entry.header.supersedes, entry.header.successor) = (vec![wanted.id], wanted.successor);
        }
        self.push_change(entry, wanted.id, follows);
        Ok(())
    }

    /// Retires an item of this folder that no document stands for any more: the file was deleted, or now gives an entry
    /// of another kind, as when a proposal is rejected.
    fn retire_if_left_behind(&mut self, item: &Item) -> Result<()> {
        let Some(file) = self.commits.path_of("").and_then(|folder| source(item).strip_prefix(&folder)) else {
            return Ok(());
        };
        let is_deleted = !self.exists(source(item));
        let is_left_behind = is_deleted || self.folder.documents.iter().any(|document| document.file == file);
        if !is_left_behind
            || !item.status.is_live()
            || !self.recorder.history().holds(item.anchor(), Kind::Decision)?
            || self.as_last_imported(item.id)?.is_none_or(|before| !before.status.is_live())
            || self.must_wait_for(&[file])?
        {
            return Ok(());
        }
        let entry = self.blanks.entry_at(self.commits.last_change(file)?, Kind::Retire, Content::default())?;
        self.push_change(entry, item.id, item.heads.clone());
        self.imported.revised += 1;
        if is_deleted {
            self.imported.notices.push(Notice::deleted(file, item));
        }
        Ok(())
    }

    fn push_change(&mut self, mut entry: Entry, target: Id, follows: Vec<Id>) -> Id {
        (entry.header.target, entry.header.follows) = (Some(target), follows);
        let id = change_id(&entry);
        entry.header.id = Some(id);
        self.entries.push(entry);
        id
    }
}

pub(crate) fn source(item: &Item) -> &str {
    item.content.get(Field::Source).unwrap_or_default()
}

/// In the same folder it is enough that the title or the number is the same. In another, the file's name and the title
/// must both be.
fn was_moved(item: &Item, record: &DecisionRecord, path: &str) -> bool {
    let has_same_title = record.content.get(Field::Title) == Some(item.title());
    if Path::new(source(item)).parent() == Path::new(path).parent() {
        has_same_title || (record.number.is_some() && record.number == number_in_name(file_name(source(item))))
    } else {
        has_same_title && file_name(source(item)) == file_name(path)
    }
}

/// The id of a change that an import writes. It can be derived again, which tells such a change from a person's own.
fn change_id(change: &Entry) -> Id {
    let header = &change.header;
    let ids = header.target.iter().chain(&header.follows).chain(&header.supersedes).chain(&header.successor);
    let what = [header.kind.name().to_owned(), checksum(&change.content).0.to_string()];
    Oid::digest(ids.map(Id::to_string).chain(what))
}
