//! What the git hooks do.

pub(super) mod deferred;
pub(super) mod local;
pub(super) mod push;
