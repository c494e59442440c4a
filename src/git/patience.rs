//! *Patience* is the total time that a piece of work may spend waiting for locks. Hooks set a short limit, so that they
//! never hold up git.
//!
//! Every loop that waits for a lock sleeps through [`pause`]. The limit belongs to the thread, because SQLite's busy
//! handler is a plain function that can be given no state.

use std::cell::Cell;
use std::time::{Duration, Instant};

thread_local! {
    static TIME_LEFT: Cell<Option<Duration>> = const { Cell::new(None) };
    static HAS_RUN_OUT: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, which may wait for `limit` in all. Also returns whether it had to give up on a lock.
pub(crate) fn within<T>(limit: Duration, work: impl FnOnce() -> T) -> (T, bool) {
    let limit = at_most(limit);
    let (outer_time, outer_has_run_out) = (TIME_LEFT.replace(Some(limit)), HAS_RUN_OUT.replace(false));
    let result = work();
    let spent = limit.saturating_sub(TIME_LEFT.get().unwrap_or_default());
    TIME_LEFT.set(outer_time.map(|time| time.saturating_sub(spent)));
    (result, HAS_RUN_OUT.replace(outer_has_run_out))
}

/// Sleeps before another try for a lock. Returns false, at once, if there is no time left for that.
pub(crate) fn pause(length: Duration) -> bool {
    if TIME_LEFT.get() == Some(Duration::ZERO) {
        HAS_RUN_OUT.set(true);
        return false;
    }
    let started = Instant::now();
    std::thread::sleep(at_most(length));
    TIME_LEFT.set(TIME_LEFT.get().map(|time| time.saturating_sub(started.elapsed())));
    true
}

/// Counts a wait that a child process made for us, and that ended without the lock.
pub(super) fn waited_in_vain(length: Duration) {
    TIME_LEFT.set(TIME_LEFT.get().map(|time| time.saturating_sub(length)));
    HAS_RUN_OUT.set(TIME_LEFT.get() == Some(Duration::ZERO));
}

/// `usual`, or the time that is left if that is less.
pub(super) fn at_most(usual: Duration) -> Duration {
    TIME_LEFT.get().map_or(usual, |time| time.min(usual))
}

/// Whether this thread is inside [`within`].
pub(crate) fn is_limited() -> bool {
    TIME_LEFT.get().is_some()
}

/// Whether the current work has given up on a lock for lack of time.
pub(crate) fn has_run_out() -> bool {
    HAS_RUN_OUT.get()
}
