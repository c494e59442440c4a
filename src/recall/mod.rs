//! Looks things up: [`search`] finds entries by their words, [`why`] by the code they explain, [`mine`] searches past
//! conversations, and [`deps`] says which files depend on which.
//!
//! [`related`] ranks entries against a piece of text, such as a prompt.
//! [`similar`] finds entries that may repeat or contradict each other.
//!
//! Each keeps a disposable database and updates it when it is queried.

pub mod bearing;
mod code_words;
mod database;
pub mod deps;
pub mod edit;
pub mod entry_index;
pub mod error_lines;
pub mod mine;
mod period;
pub mod related;
pub mod report;
pub mod review;
pub mod search;
pub mod similar;
pub mod text;
pub mod why;

pub use period::Period;
pub use report::Printable;

use self::database::with_database;
use crate::git::Repo;

/// Whether `init --with recall` has turned on `mine` and `deps` for agents.
pub fn is_enabled(repo: &Repo) -> bool {
    repo.config_all("flightwake.with").iter().any(|part| part == "recall")
}
