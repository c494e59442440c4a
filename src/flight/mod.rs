//! A flight is one agent session: its journal, checkpoints and gauges, and what to say at each event.
//!
//! All of it is private to the clone and never published. [`pipeline`] is the way in for a host's events.

pub mod briefing;
pub mod candidates;
pub mod checkpoint;
mod client;
mod commits;
pub mod compaction;
mod cues;
mod digest;
pub mod event;
mod evidence;
pub mod facts;
mod flights;
pub mod guards;
pub mod journal;
pub mod landing;
pub mod learning;
pub mod locked;
mod observe;
pub mod overview;
pub mod pipeline;
pub mod pressure;
pub mod prose;
mod reminders;
mod replay;
pub mod report;
pub mod ring;
mod state;
pub mod statusline;
pub mod symptom;
pub mod telling;
pub mod transcript;
mod verdict;
pub mod work;

pub use digest::digest;
pub use event::Host;
pub use flights::{Flight, Flights};
pub use state::{Compaction, State};

use crate::entry::{secrets, text};

/// Captured text as a flight may keep it: masked, on one line, and at most `limit` characters long.
pub fn excerpt(captured: &str, limit: usize) -> String {
    // Masking comes before cutting, and looks well past the cut, so that no secret is kept for having lost its end.
    let captured = captured.trim_start();
    let masked = secrets::mask(&captured[..captured.floor_char_boundary(limit * 4 + 4096)]);
    text::clip(&text::one_line(&masked), limit).into_owned()
}

/// Appends, and lets the oldest go once there are more than `limit`.
pub fn keep_latest<T>(list: &mut Vec<T>, new: T, limit: usize) {
    list.push(new);
    list.drain(..list.len().saturating_sub(limit));
}
