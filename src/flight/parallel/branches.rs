//! Finds recently pushed branches that have open work of their own.
//!
//! It starts from the newest entries and not from the branches, so its cost does not grow with their number.

use chrono::TimeDelta;

use crate::entry::{Field, Item, Kind, Status};
use crate::error::Result;
use crate::git::Head;
use crate::recorder::Recorder;

const RECENT: TimeDelta = TimeDelta::days(14);
const MOST_ENTRIES_READ: usize = 60;
const MOST_BRANCHES_EXAMINED: usize = 12;
const MOST_BRANCHES_NAMED: usize = 5;

pub(crate) struct OpenBranch {
    /// With its remote, as in `origin/coupons`.
    pub name: String,
    /// The handoff or STATE that says what is open.
    pub item: Item,
}

/// Newest first. Work that is in this history or has reached the main line is left out.
pub(crate) fn with_open_work(recorder: &Recorder) -> Result<Vec<OpenBranch>> {
    let (history, mut open) = (recorder.history(), Vec::<OpenBranch>::new());
    let Some(remote) = recorder.store().remote() else { return Ok(open) };
    let (mut examined, mut main_line) = (Vec::new(), None);
    for item in recent_on_other_branches(recorder)? {
        let branch = item.anchor().branch.clone().unwrap_or_default();
        let (name, key) = (format!("{}/{branch}", remote.name), (branch.clone(), item.kind()));
        if examined.contains(&key) || open.iter().any(|known| known.name == name) {
            continue;
        }
        // Without a tracking ref, the branch was never pushed or has been deleted.
        if !history.is_item_published(item.id)? || recorder.repo().resolve(&remote.tracking(&branch))?.is_none() {
            continue;
        }
        examined.push(key);
        if has_open_work(recorder, &item)? {
            if main_line.is_none() {
                let head = Head { commit: history.main_line_on_remote()?, branch: None };
                main_line = Some(history.at_head(head)?);
            }
            if !main_line.as_ref().map_or(Ok(false), |main| main.holds(item.anchor(), item.kind()))? {
                open.push(OpenBranch { name, item });
            }
        }
        if open.len() == MOST_BRANCHES_NAMED || examined.len() == MOST_BRANCHES_EXAMINED {
            break;
        }
    }
    Ok(open)
}

/// The recent STATEs and open handoffs of branches other than this one and the main line, newest first.
fn recent_on_other_branches(recorder: &Recorder) -> Result<Vec<Item>> {
    let (store, here) = (recorder.store(), recorder.head().branch);
    let since = (recorder.repo().now() - RECENT).timestamp_micros();
    let mut items = Vec::new();
    for kind in [Kind::Handoff, Kind::State] {
        for listed in store.newest(kind, true, MOST_ENTRIES_READ)?.iter().take_while(|it| it.micros > since) {
            let is_elsewhere = |item: &Item| {
                let anchor = item.anchor();
                !anchor.trunk && anchor.branch.is_some() && anchor.branch != here
            };
            items.extend(store.folded(listed.id)?.filter(is_elsewhere));
        }
    }
    items.sort_by_key(|item| std::cmp::Reverse(item.header.time));
    Ok(items)
}

/// Whether the item leaves anything open, besides what its branch only inherited from history that this one shares.
fn has_open_work(recorder: &Recorder, item: &Item) -> Result<bool> {
    let holds_here = |item: &Item| recorder.history().holds(item.anchor(), item.kind());
    let Some(item) = recorder.item(item.id)?.filter(|item| item.status == Status::Proposed) else {
        return Ok(false);
    };
    if item.kind() == Kind::Handoff {
        return Ok(true);
    }
    for (field, text) in item.content.values().filter(|(field, _)| matches!(field, Field::Doing | Field::Next)) {
        let origin = item.origin_of(field, text).map(|origin| recorder.store().folded(origin.id)).transpose()?;
        if !origin.flatten().map_or(Ok(false), |origin| holds_here(&origin))? {
            return Ok(true);
        }
    }
    Ok(false)
}
