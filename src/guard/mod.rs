//! Judging a tool call before it runs. All of it is pure: nothing here reads a file or starts a process.
//!
//! This is a gauge for an agent that means well, and no security boundary.

pub mod tariff;

pub mod shell;

mod allow;
mod attempt;
pub mod expectation;
pub mod limiter;
pub mod prefilter;
pub mod rules;
pub mod verdict;

pub use attempt::{Act, Attempt};
pub use verdict::Finding;
