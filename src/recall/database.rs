//! Opens the disposable databases in which each part of `recall` keeps its cache.

use crate::error::{ErrorKind, Result};
use crate::git::Repo;
use crate::store::Database;

/// Runs `work` on a database, and once more on an empty one if that turns out to be damaged.
pub(super) fn with_database<T>(
    repo: &Repo,
    name: &str,
    schema: &'static str,
    work: impl Fn(&Database) -> Result<T>,
) -> Result<T> {
    let db = Database::open(repo, name, schema)?;
    match work(&db) {
        Err(error) if error.kind == ErrorKind::Damaged => db.reset().and_then(|()| work(&db)),
        result => result,
    }
}
