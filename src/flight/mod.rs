//! A flight is one agent session: its journal, checkpoints and gauges, and what to say at each event.
//!
//! All of it is private to the clone and never published. [`pipeline`] is the way in for a host's events.

pub mod briefing;
pub mod candidates;
pub mod checkpoint;
mod commits;
pub mod context;
mod cues;
mod digest;
pub mod event;
pub mod facts;
pub mod guards;
pub mod journal;
pub mod landing;
mod observe;
pub mod pipeline;
mod reminders;
pub mod signs;
pub mod transcript;
pub mod view;

pub use digest::digest;
pub use event::Host;
pub use journal::flights::{Flight, Flights};
pub use journal::state::{Compaction, State};

use crate::entry::{secrets, text};

/// Captured text as a flight may keep it: masked, on one line, and at most `limit` characters long.
pub fn excerpt(captured: &str, limit: usize) -> String {
    // Masking comes before cutting, and looks well past the cut, so that no secret is kept for having lost its end.
    let captured = captured.trim_start();
    let plain = text::uncoloured(captured[..captured.floor_char_boundary(limit * 4 + 4096)].to_owned());
    text::short(&secrets::mask(&plain), limit)
}

/// Appends, and lets the oldest go once there are more than `limit`.
pub fn keep_latest<T>(list: &mut Vec<T>, new: T, limit: usize) {
    list.push(new);
    list.drain(..list.len().saturating_sub(limit));
}
