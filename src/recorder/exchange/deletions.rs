//! Finds entries that were deleted from an exported file. Import retires them, because the log is append-only.

use std::collections::HashSet;

use super::folder::Folder;
use super::identity::Identified;
use super::items::{every_item, holds_here};
use crate::entry::{Id, Item};
use crate::error::Result;
use crate::git::Oid;
use crate::markdown::exported_ids;
use crate::markdown::layout::{self, COLLECTION_FILES};
use crate::markdown::syntax::lines::ID_COMMENT_START;
use crate::recorder::Recorder;

pub(crate) struct Deletion {
    pub item: Item,
    pub file: String,
    /// The id for the retire entry. It is derived from the file, so importing the same file again cannot undo a
    /// `restore`.
    pub id: Id,
}

pub(crate) fn deletions(recorder: &Recorder, folder: &Folder, found: &[Identified]) -> Result<Vec<Deletion>> {
    let mut deletions = Vec::new();
    for (file, text) in &folder.texts {
        let Some(kind) = layout::kind_of(file).filter(|kind| COLLECTION_FILES.iter().any(|(many, _)| many == kind))
        else {
            continue;
        };
        let mut missing: HashSet<_> = exported_ids::short_ids(text).collect();
        found.iter().for_each(|found| _ = missing.remove(exported_ids::short_id(found.id).as_str()));
        // An entry that an edit has made unreadable still has its id comment.
        let marked = text.split(ID_COMMENT_START).filter_map(|rest| rest.split(' ').next()?.parse().ok());
        marked.for_each(|id| _ = missing.remove(exported_ids::short_id(id).as_str()));
        if missing.is_empty() {
            continue;
        }
        let export = Oid::digest(exported_ids::short_ids(text));
        for item in every_item(recorder, kind)? {
            if !missing.contains(exported_ids::short_id(item.id).as_str()) || !item.status.is_live() {
                continue;
            }
            let id = Oid::digest([item.id.as_bytes(), export.as_bytes()]);
            if holds_here(recorder, &item)?
                && recorder.store().entries_about(item.id)?.iter().all(|entry| entry.id() != id)
            {
                deletions.push(Deletion { item, file: file.clone(), id });
            }
        }
    }
    Ok(deletions)
}
