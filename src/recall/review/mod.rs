//! Finds the entries that need a decision from someone, each with the evidence and what could be done about it.
//!
//! Each such case is a [`Concern`]. Answering "still true" stores the concern's keys in the log. A key changes when
//! something new happens, and the concern is then raised again.

mod concern;
mod gather;
mod of_item;
mod overtaken;
mod prompting;
pub mod sayings;
mod wording;

pub use concern::{Cause, Concern};
pub use gather::{concerns, keep};
pub use prompting::{after_record, line_for_brief};
pub use wording::Caller;
