//! What a flight remembers between events: one struct for each part, gathered in [`FlightState`].
//!
//! The parts are flattened into one JSON object, whose keys must stay as they are so that older files still open.

mod briefing;
mod calls;
mod context;
mod delivery;
mod flight;
mod gauge;
mod git;
mod guards;
mod host_process;
mod reminders;
mod stall;
mod trouble;
mod turn;
mod watch;

pub use briefing::BriefingState;
pub use calls::CallState;
pub use context::{Compaction, ContextState};
pub use delivery::DeliveryState;
pub use flight::FlightState;
pub use gauge::{Gauge, Mark};
pub use git::GitState;
pub use guards::{GuardState, Melee};
pub use host_process::HostProcess;
pub use reminders::ReminderState;
pub use stall::{STRIKES_TO_HALT, Stall};
pub use trouble::{Failure, LOOP_ROUNDS, Trouble};
pub use turn::TurnState;
pub use watch::{Watch, Watched};
