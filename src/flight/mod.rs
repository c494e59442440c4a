//! A flight is one agent session. This module keeps its journal, and decides what to say to the agent at each event.
//!
//! Everything here is private to the clone and never published. A host's events enter through [`pipeline`], which runs
//! each part in turn. To add a part, give it a struct in `state/` and an `on_event` function, and list that there.

// What is stored.
mod bounded;
pub mod checkpoint_file;
mod flights;
pub mod journal;
mod prefix;
mod private_file;
pub mod state;
pub mod sweep;

// What is known about one event.
pub mod analysis;
mod call_summary;
mod hook_run;
pub mod launch_env;
pub mod via;

// The parts, which answer events.
pub mod briefing;
pub mod candidates;
pub mod checkpoint;
mod commits;
pub mod compaction;
pub mod guards;
mod observe;
mod parallel;
mod prompts;
mod reminders;
mod takeover;
pub mod wrap_up;

// The ways in.
pub mod pipeline;
pub mod view;

pub use bounded::excerpt;
pub use flights::{Flight, Flights};
pub use state::FlightState;
