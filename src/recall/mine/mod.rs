//! This repository's past conversations with coding agents, indexed for search.
//!
//! The index is local and holds masked previews, never whole outputs or files. Each question first reads what the
//! transcripts have gained since the last.

mod cues;
mod index;
mod ingest;
mod queries;
mod question;
mod summary;
mod update;

pub use cues::Kind;
pub use index::Mine;
pub use ingest::Fix;
pub use queries::{Decision, Message, RecurringError, Session, Status, Struggle};
pub use question::{Answer, Question};
