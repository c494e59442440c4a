//! Reading what `init` has set up in this clone, from files and config alone.
//!
//! The brief warns when a git hook has gone missing, so this sits below flights. `install` builds on it to make changes.

pub(crate) mod files;
pub(crate) mod hook_routes;
pub(crate) mod markers;
pub(crate) mod notices;
pub(crate) mod settings;
