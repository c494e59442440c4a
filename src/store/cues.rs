//! Finds the few items that a command, an error or an edit may concern, without reading the others.
//!
//! The index files each item under some *cues*: words that such an event would contain. Rows stay when a revision takes
//! a cue away, so a reader checks each hit against the item.

use super::Store;
use crate::entry::{Field, Id, Item, Kind, commands};
use crate::error::Result;

/// Where a cue would be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// In a command that a trap names.
    Command,
}

impl Store {
    /// The items that are filed under any of the keys, once each: for each key, the newest `limit`.
    pub fn cued<K: AsRef<str>>(&self, cue: Cue, keys: impl IntoIterator<Item = K>, limit: usize) -> Result<Vec<Id>> {
        let connection = self.db.connection();
        let mut statement =
            connection.prepare_cached("SELECT item FROM cue_keys WHERE cue = ? AND key = ? ORDER BY time DESC")?;
        let (mut found, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for key in keys {
            for id in statement.query_map((cue as u8, key.as_ref()), |row| row.get::<_, Id>(0))?.take(limit) {
                found.extend(Some(id?).filter(|&id| seen.insert(id)));
            }
        }
        Ok(found)
    }

    /// Whether any item is filed under a cue of this sort.
    pub fn has_cues(&self, cue: Cue) -> Result<bool> {
        Ok(self.db.value::<u8>("SELECT 1 FROM cue_keys WHERE cue = ? LIMIT 1", [cue as u8])?.is_some())
    }

    pub(super) fn index_cues(&self, item: &Item) -> Result<()> {
        // Even a retired trap is filed, since it may still be in force on another branch.
        for prefix in item.content.all(Field::Commands).iter().filter(|_| item.kind() == Kind::Trap) {
            self.file(item, Cue::Command, &commands::key(prefix))?;
        }
        Ok(())
    }

    fn file(&self, item: &Item, cue: Cue, key: &str) -> Result<()> {
        let row = (cue as u8, key, item.header.time.timestamp_micros(), item.id);
        self.db.execute("INSERT OR IGNORE INTO cue_keys VALUES (?, ?, ?, ?)", row).map(drop)
    }
}
