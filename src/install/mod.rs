//! `init`, `update`, `uninstall` and `doctor`, from one list of what we own.
//!
//! That list is [`owned`] for the work tree, [`config`] for git's config and [`hooks`] for git's hooks. Each compares
//! what is there with what is wanted, and adds the difference to a [`plan::Plan`]. `init` and `update` carry the plan
//! out, `doctor` reports it, and `uninstall` is the plan for wanting nothing.

mod config;
pub(crate) mod doctor;
mod help_viewer;
mod hooks;
mod npm_package;
mod operations;
mod options;
mod originals;
mod owned;
pub(crate) mod part;
mod plan;
pub(crate) mod plugin;
pub mod stamp;
mod templates;
mod worktree;

pub(crate) use hooks::binary;
pub(crate) use operations::{Report, combine_errors, connect_remote, init, reopened, uninstall, update};
pub(crate) use options::{Request, parse_hosts};
pub use templates::{instructions, skills};
