//! Answers from the past: why code is as it is, what was recorded or said about a thing, and what depends on what.
//!
//! Each part keeps a disposable database of its own, brought up to date by the question that needs it, so that
//! writers and hooks pay nothing for it.

pub mod deps;
pub mod mine;
mod period;
pub mod report;
pub mod search;
pub mod text;
pub mod why;

pub use period::Period;
pub use report::Report;

use crate::error::{ErrorKind, Result};
use crate::git::Repo;
use crate::store::Database;

/// Whether `init --with recall` has turned on `mine` and `deps` for agents.
pub fn is_enabled(repo: &Repo) -> bool {
    repo.config_all("flightwake.with").iter().any(|part| part == "recall")
}

/// Runs `work` on a database, and once more on an empty one if that turns out to be damaged.
fn with_database<T>(repo: &Repo, name: &str, schema: &'static str, work: impl Fn(&Database) -> Result<T>) -> Result<T> {
    let db = Database::open(repo, name, schema)?;
    match work(&db) {
        Err(error) if error.kind == ErrorKind::Damaged => db.reset().and_then(|()| work(&db)),
        result => result,
    }
}
