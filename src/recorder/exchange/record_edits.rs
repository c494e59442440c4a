//! Keeps imported decision records up to date when a commit or a merge changes their folder.

use std::collections::BTreeSet;

use super::record_discovery::named_folder;
use super::record_folder::{RecordFolder, file_name, read_record};
use super::record_import::{Scope, derived_id, import_records};
use crate::entry::Kind;
use crate::error::Result;
use crate::git::Oid;
use crate::markdown::decision_record::may_be_record;
use crate::recorder::Recorder;

/// How many of the changed Markdown files are read to see whether they are decision records.
const MAX_FILES_READ: usize = 20;

/// Imports what changed in decision records between the commit `before` and HEAD. If no record changed, the cost is one
/// comparison of trees.
pub(crate) fn follow_record_edits(recorder: &Recorder, before: Option<Oid>) -> Result<()> {
    let repo = recorder.repo();
    let (Some(root), Some(before), Some(head)) = (repo.root(), before, recorder.head().commit) else { return Ok(()) };
    let mut changes = repo.changes(Some(repo.commit(before)?.tree), Some(repo.commit(head)?.tree))?;
    changes.retain(|change| may_be_record(file_name(&change.path)));
    changes.sort_by_cached_key(|change| named_folder(&change.path).is_none());
    let mut folders = BTreeSet::new();
    for path in changes.iter().take(MAX_FILES_READ).map(|change| change.path.as_str()) {
        let Some(folder) = named_folder(path).or(path.rsplit_once('/').map(|(folder, _)| folder)) else { continue };
        if !folders.contains(folder)
            && (recorder.store().item_row(derived_id(Kind::Decision, path))?.is_some()
                || read_record(&root.join(path)).is_ok())
        {
            folders.insert(folder);
        }
    }
    for folder in folders.into_iter().filter(|folder| !root.join(folder).is_symlink()) {
        import_records(recorder, &RecordFolder::read(&root.join(folder))?, Scope::Following)?;
    }
    Ok(())
}
