//! The store: the log of entries, its notes, its index, and its exchange with the remote.
//!
//! The entries are those of the local log together with those that were fetched. The logs are the only source of truth.
//! The *index* is a SQLite cache that catches up with them whenever the store is opened, and the git notes are written
//! from the index.
//!
//! An entry is *held back* until it is published. A *tombstone* is the entry that `redact` writes, and the blobs that
//! it names are *erased*. An item is *live* unless it is retired or superseded.

pub mod copy;
mod cues;
mod database;
mod destination;
mod erased;
pub mod faults;
pub mod files;
mod handle;
mod index;
mod log;
mod loss;
mod marks;
pub mod notes;
mod progress;
mod publish;
mod query;
mod recall_queries;
pub mod remote;
pub mod repair;
mod sources;
pub mod sync;
pub mod team;
mod topics;
mod transport;

pub use cues::{Cue, FEW_FILES, TrapErrors, key_of_path_bit};
pub use database::{Database, discard_databases};
pub use destination::{Destination, Estimate, RemoteTip};
pub use handle::{Scope, Store, purge};
pub use progress::Progress;
pub use query::Listed;
pub use remote::{LOG_REF, NOTES_REF};
