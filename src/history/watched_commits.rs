//! Commits that must be looked at again when they are outside a history.
//!
//! They are stored by their numbers in the graph, so that those outside a history are found without reading those
//! inside it. A commit that the clone lacks has the number 0 until it is fetched.

use rusqlite::ToSql;
use rusqlite::types::FromSql;

use super::graph::Graph;
use super::ranges::Ranges;
use crate::error::Result;
use crate::git::Oid;

/// Why a commit is watched. Each watch also has a *subject*, whose meaning depends on the role.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// The commit of an anchor whose copies have not been looked for. The subject is the anchor's number.
    Unsought,
    /// The commit of an entry that retires or supersedes. The subject is the item that it closes.
    Closing,
    /// A missing commit that a STATE covers.
    Covering,
}

impl Graph<'_> {
    pub(crate) fn watch(self, role: Role, n: Option<u32>, commit: Oid, subject: impl ToSql) -> Result<()> {
        self.0
            .db()
            .execute("REPLACE INTO watched VALUES (?, ?, ?, ?)", (role as u8, n.unwrap_or(0), commit, subject))
            .map(drop)
    }

    pub(crate) fn unwatch(self, role: Role, n: u32, commit: Oid, subject: impl ToSql) -> Result<()> {
        let sql = "DELETE FROM watched WHERE role = ? AND n = ? AND oid = ? AND subject = ?";
        self.0.db().execute(sql, (role as u8, n, commit, subject)).map(drop)
    }

    /// The number, commit and subject of each watch outside `reach`.
    pub(crate) fn watched_outside<T: FromSql>(self, role: Role, reach: &Ranges) -> Result<Vec<(u32, Oid, T)>> {
        let sql = "SELECT n, oid, subject FROM watched WHERE role = ? AND n >= ? AND n < ?";
        let mut found = Vec::new();
        for gap in reach.complement().ranges() {
            found.extend(self.0.db().rows(sql, (role as u8, gap.start, gap.end), |row| row.try_into())?);
        }
        Ok(found)
    }

    /// The subjects of the watches on one commit.
    pub(crate) fn watched_on<T: FromSql>(self, role: Role, commit: Oid) -> Result<Vec<T>> {
        let sql = "SELECT subject FROM watched WHERE role = ? AND n = (SELECT n FROM commits WHERE oid = ?)";
        self.0.db().column(sql, (role as u8, commit))
    }

    /// Those of the commits numbered after `n` that were watched while missing.
    pub(crate) fn arrived(self, role: Role, n: u32) -> Result<Vec<Oid>> {
        let sql = "SELECT commits.oid FROM commits CROSS JOIN watched
                   ON role = ? AND watched.n = 0 AND watched.oid = commits.oid WHERE commits.n > ?";
        self.0.db().column(sql, (role as u8, n))
    }

    /// Moves the watches on `commit` from the number `old` to `new`.
    pub(crate) fn refile(self, role: Role, commit: Oid, old: u32, new: u32) -> Result<()> {
        let sql = "UPDATE OR REPLACE watched SET n = ? WHERE role = ? AND n = ? AND oid = ?";
        self.0.db().execute(sql, (new, role as u8, old, commit)).map(drop)
    }
}
