//! Keeps what a flight stores small, so that an event costs the same however long the session has run.

use crate::entry::{secrets, text};

/// Captured text as a flight may keep it: masked, on one line, and at most `limit` characters long.
pub fn excerpt(captured: &str, limit: usize) -> String {
    // Masking comes before cutting, and looks well past the cut, so that no secret is kept for having lost its end.
    let captured = captured.trim_start();
    let plain = text::uncoloured(captured[..captured.floor_char_boundary(limit * 4 + 4096)].to_owned());
    text::short(&secrets::mask(&plain), limit)
}

/// Appends, and lets the oldest go once there are more than `limit`.
pub(crate) fn keep_latest<T>(list: &mut Vec<T>, new: T, limit: usize) {
    list.push(new);
    list.drain(..list.len().saturating_sub(limit));
}
