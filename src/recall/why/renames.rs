//! The names that a file has had, so that an entry that names the old one is still found.
//!
//! `git log --follow` walks the whole history each time. This reads each commit's renames once, and only as far back
//! as the oldest entry, since no entry can name a path that was gone before it.

use crate::error::Result;
use crate::git::Oid;
use crate::history::History;
use crate::recall::with_database;
use crate::store::Database;

const SCHEMA: &str = "CREATE TABLE renames (new TEXT, old TEXT, at BLOB, PRIMARY KEY (new, old, at)) WITHOUT ROWID;";
/// Allows for clocks that disagree.
const SLACK_SECONDS: i64 = 7 * 86_400;
const MAX_NAMES: usize = 32;

/// The path, then its former names in this history.
pub fn names_of(history: &History, path: &str) -> Result<Vec<String>> {
    let (Some(head), Some(oldest)) = (history.head().commit, oldest_entry(history)?) else {
        return Ok(vec![path.into()]);
    };
    with_database(history.repo(), "renames", SCHEMA, |db| {
        catch_up(db, history, head, oldest - SLACK_SECONDS)?;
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

fn oldest_entry(history: &History) -> Result<Option<i64>> {
    let sql = "SELECT min((SELECT min(time) FROM items WHERE kind = kinds.column1 AND live = lives.column1)) / 1000000
        FROM (VALUES ('decision'), ('discard'), ('trap'), ('fact'), ('rule'), ('record'), ('handoff')) kinds, (VALUES (0), (1)) lives";
    history.store().db().value(sql, [])
}

fn catch_up(db: &Database, history: &History, head: Oid, since: i64) -> Result<()> {
    let reaches_back = db.meta::<i64>("since")?.is_some_and(|known| known <= since);
    let read = db.meta::<Oid>("head")?.filter(|_| reaches_back);
    if read == Some(head) {
        return Ok(());
    }
    let log = [
        "log",
        "--no-show-signature",
        "-z",
        "--format=%H",
        "--name-status",
        "-M",
        "--diff-filter=R",
        "--ignore-missing",
    ];
    let range = [head.to_string(), format!("--max-age={}", since.max(0))]
        .into_iter()
        .chain(read.map(|read| format!("^{read}")));
    // A partial clone would download blobs to compare them. There git stops instead, and what it printed is used.
    let output = history.repo().git().env("GIT_NO_LAZY_FETCH", "1").args(log).args(range).args(["--"]).output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    db.write(|| {
        let (mut words, mut commit) = (printed.split('\0'), head);
        while let Some(word) = words.next() {
            match word.trim().parse() {
                Ok(id) => commit = id,
                Err(_) => {
                    let Some((old, new)) = words.next().zip(words.next()) else { break };
                    db.execute("REPLACE INTO renames VALUES (?, ?, ?)", (new, old, commit))?;
                }
            }
        }
        db.set_meta("since", since)?;
        db.set_meta("head", head)
    })
}
