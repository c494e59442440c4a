//! Reading what `init` has set up in this clone, from files and config alone.
//!
//! The brief warns when a git hook has gone missing, so this sits below flights. `install` builds on it to make changes.

pub mod files;
pub mod hook_routes;
pub mod markers;
pub mod notices;
pub mod settings;
