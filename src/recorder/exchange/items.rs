//! The queries of the log that import and export share.

use crate::entry::{Item, Kind};
use crate::error::Result;
use crate::recorder::Recorder;

/// Every item of a kind, whatever its status or branch.
pub(crate) fn every_item(recorder: &Recorder, kind: Kind) -> Result<Vec<Item>> {
    let store = recorder.store();
    let listed = [store.newest(kind, true, usize::MAX)?, store.newest(kind, false, usize::MAX)?].concat();
    listed.into_iter().filter_map(|listed| recorder.item(listed.id).transpose()).collect()
}

/// Whether the item belongs to this history. One from an unmerged branch is as private as that branch, and is not
/// exported.
pub(crate) fn holds_here(recorder: &Recorder, item: &Item) -> Result<bool> {
    Ok(!item.kind().follows_history() || recorder.history().holds(item.anchor(), item.kind())?)
}
