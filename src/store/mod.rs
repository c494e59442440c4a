//! The store: the log of entries, its notes, its index, and its exchange with the remote.
//!
//! The set of entries is the union of the local log and what was fetched. Only the log is truth: the index follows the
//! tips by difference whenever the store is opened, and the notes are rewritten from the index.

pub mod copy;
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
mod transport;

pub use database::{Database, discard_databases};
pub use destination::{Destination, Estimate, RemoteTip};
pub use handle::{Scope, Store, purge};
pub use progress::Progress;
pub use query::{Cue, Listed, Problem};
pub use remote::{LOG_REF, NOTES_REF};
