//! Exchanging entries with remotes.

pub(super) mod ci;
pub(super) mod deepen;
pub(super) mod publish;
pub(super) mod pull_requests;
pub(super) mod sync;
