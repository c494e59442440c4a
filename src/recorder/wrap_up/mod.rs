//! Wrapping up: writing a STATE, alone or with a record of the work.

pub(super) mod commits;
pub(super) mod evidence;
pub(super) mod record;
pub(super) mod references;
pub(super) mod state;
pub(super) mod writer;
