//! Applies the checks of [`crate::guard`] to a flight. Each guard writes findings to the journal, and
//! [`crate::guard::verdict::judge`] decides what is done about them.
//!
//! A hook never runs a probe or a mounted command. The only command that it starts is `flightwake.alertCommand`.

mod agent_text;
mod assessment;
mod calls;
pub mod carbon;
pub mod claims;
mod constraints;
mod copyable;
mod events;
mod findings;
pub mod habit;
pub mod handover;
pub mod melee;
pub mod requests;
mod rule_cache;
pub mod settings;
mod status;

pub use agent_text::unreadable_call;
pub use assessment::{Assessment, assess};
pub use events::on_event;
pub use status::{GuardStatus, brief};
