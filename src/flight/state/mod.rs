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

pub use briefing::RestOfIndex;
pub use context::Compaction;
pub use flight::FlightState;
pub use gauge::{Gauge, Mark};
pub use guards::Melee;
pub use host_process::HostProcess;
pub use stall::STRIKES_TO_HALT;
pub use trouble::{Failure, LOOP_ROUNDS};
pub use turn::TurnState;
pub use watch::Watched;
