//! A flight is one agent session: its journal, checkpoints and gauges, and what to say at each event.
//!
//! All of it is private to the clone and never published. [`pipeline`] is the way in for a host's events.

pub mod briefing;
pub mod candidates;
pub mod checkpoint;
mod commits;
pub mod context;
pub mod facts;
pub mod guards;
pub mod journal;
pub mod landing;
mod observe;
pub mod pipeline;
mod reminders;
pub mod signs;
pub mod sweep;
pub mod via;
pub mod view;

pub use journal::flights::{Flight, Flights};
pub use journal::state::{Compaction, State};

use crate::entry::{secrets, text};
use crate::error::{Error, Result};
pub use crate::hosts::{digest, event};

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

/// The one of `all` whose id begins with `prefix`. `command` is the one that lists them.
fn one_by_prefix<T>(mut all: Vec<T>, id: fn(&T) -> &String, prefix: &str, noun: &str, command: &str) -> Result<T> {
    all.retain(|one| !prefix.is_empty() && id(one).starts_with(prefix));
    <[T; 1]>::try_from(all).map(|[one]| one).map_err(|all| {
        let fault = if all.is_empty() {
            format!("no {noun} has the id")
        } else {
            format!("more than one {noun}'s id starts with")
        };
        Error::new(format!("{fault} {:?}", excerpt(prefix, 80)))
            .hint(format!("list them with `git flightwake {command}`"))
    })
}
