//! Finds the items whose `path` field names a file or folder.

use std::collections::HashMap;

use crate::entry::{Item, Kind, Status, glob};
use crate::error::Result;
use crate::history::History;

const MAX_ITEMS_PER_PATH: usize = 2000;

/// The live traps that name a path, or a former name of it.
pub(crate) fn traps(history: &History, path: &str) -> Result<Vec<Item>> {
    let names = history.store().db().read(|| history.names_of(path))?;
    let mut items = history.store().db().read(|| items_naming(history, &names, usize::MAX))?;
    items.retain(|item| item.kind() == Kind::Trap && item.status.is_live());
    Ok(items)
}

/// Sorts live items first and outdated ones after them, then by kind (decisions and traps explain most), then newest first.
pub(super) fn sort_by_usefulness(items: &mut [Item]) {
    let kinds = [Kind::Decision, Kind::Trap, Kind::Discard, Kind::Rule, Kind::Fact, Kind::Record, Kind::Handoff];
    items.sort_by_key(|item| {
        (
            !item.status.is_live(),
            item.is_outdated(),
            kinds.iter().position(|&kind| kind == item.kind()),
            std::cmp::Reverse(item.header.time),
        )
    });
}

/// Whether one of the item's path globs matches, contains or lies inside one of `names`.
pub(super) fn names_any(item: &Item, names: &[String]) -> bool {
    item.paths().any(|glob| names.iter().any(|name| glob::matches(glob, name) || glob::matches(name, glob)))
}

/// Up to `limit` of the newest items of each kind that name one of the paths.
pub(super) fn items_naming(history: &History, names: &[String], limit: usize) -> Result<Vec<Item>> {
    let store = history.store();
    let mut listed = Vec::new();
    for name in names {
        let mut ids = history.maybe_about(name, MAX_ITEMS_PER_PATH)?;
        // A folder also has the entries that name something inside it.
        ids.extend(store.items_inside_folder(name)?);
        for id in ids {
            listed.extend(store.item_row(id)?);
        }
    }
    listed.sort_by(|a, b| b.cmp(a));
    listed.dedup();
    let (mut items, mut counts) = (Vec::new(), HashMap::new());
    for row in listed {
        let count = counts.entry(row.kind).or_insert(0);
        let item = if *count < limit { history.resolved_item(row.id)? } else { None };
        if let Some(item) =
            item.filter(|item| item.kind() != Kind::State && item.status != Status::Retired && names_any(item, names))
        {
            *count += 1;
            items.push(item);
        }
    }
    sort_by_usefulness(&mut items);
    Ok(items)
}
