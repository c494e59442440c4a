//! The operations on the log, which the command line, MCP and the hooks all call.
//!
//! A [`Recorder`] is the store as seen from HEAD. It reads items and appends entries. Every larger job has a type of its
//! own that borrows it: `Writer`, `StateWriter`, `Publisher`, `Syncer`, `GitHooks` and `Repair`.

mod append;
mod approval;
mod arrivals;
mod base;
mod briefing;
mod change;
mod choosing;
mod citing;
pub mod exchange;
mod hooks;
pub mod installation;
mod jobs;
mod notes;
mod outdated;
mod read;
mod repair;
mod sharing;
mod standing;
pub mod user_command;
mod work_in_progress;
mod wrap_up;
mod write;

pub use base::Recorder;
pub use change::Revision;
pub use choosing::Focus;
pub use hooks::deferred::GitEvent;
pub use hooks::local::GitHooks;
pub use hooks::push::{Prospect, Push, PushVerdict, PushedRef};
pub use read::{Filter, Version};
pub use repair::recovery::Damage;
pub use sharing::ci::{Base, CiCheckout};
pub use sharing::publish::{Choice, Outlook};
pub use wrap_up::record::Wrapup;
pub use wrap_up::writer::{Measured, StateChange, StateWriter};
pub use write::{Draft, Written};
