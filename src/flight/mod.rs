//! A flight is one agent session: its journal, checkpoints and gauges, and what to say at each event.

mod digest;
pub mod event;
pub mod transcript;

pub use digest::digest;
pub use event::Host;
