//! Finds a file's former names, so that an item that names an old path is still found.
//!
//! `git log --follow` would walk the whole history each time. We cache each commit's renames, and go back only as far
//! as the oldest item, since no item can name a path that was gone before it was written.

use crate::error::Result;
use crate::git::Oid;
use crate::history::History;
use crate::recall::with_database;
use crate::store::Database;

const SCHEMA: &str = "CREATE TABLE renames (new TEXT, old TEXT, at BLOB, PRIMARY KEY (new, old, at)) WITHOUT ROWID;";
/// Allows for clocks that disagree.
const CLOCK_SKEW_SECONDS: i64 = 7 * 86_400;
const MAX_NAMES: usize = 32;

/// The path, then its former names in this history.
pub fn current_and_former_names(history: &History, path: &str) -> Result<Vec<String>> {
    let (Some(head), Some(oldest)) = (history.head().commit, history.store().oldest_item_seconds()?) else {
        return Ok(vec![path.into()]);
    };
    with_database(history.repo(), "renames", SCHEMA, |db| {
        update_cache(db, history, head, oldest - CLOCK_SKEW_SECONDS)?;
        let (mut names, mut next) = (vec![path.to_owned()], 0);
        while next < names.len().min(MAX_NAMES) {
            let sources: Vec<(String, Oid)> =
                db.rows("SELECT old, at FROM renames WHERE new = ?", [&names[next]], |row| row.try_into())?;
            for (old, commit) in sources {
                if !names.contains(&old) && history.contains(commit)? {
                    names.push(old);
                }
            }
            next += 1;
        }
        Ok(names)
    })
}

/// Caches the renames of the commits that have not been read yet.
fn update_cache(db: &Database, history: &History, head: Oid, since: i64) -> Result<()> {
    let reaches_back = db.meta::<i64>("since")?.is_some_and(|known| known <= since);
    let read = db.meta::<Oid>("head")?.filter(|_| reaches_back);
    if read == Some(head) {
        return Ok(());
    }
    let renames = history.repo().renames(head, read, since)?;
    db.write(|| {
        for rename in &renames {
            db.execute("REPLACE INTO renames VALUES (?, ?, ?)", (&rename.new, &rename.old, rename.commit))?;
        }
        db.set_meta("since", since)?;
        db.set_meta("head", head)
    })
}
