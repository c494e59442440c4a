//! Judging a tool call before it runs. All of it is pure: nothing here reads a file or starts a process.
//!
//! It helps an agent that means well to avoid accidents. It is not a security boundary.

mod allow;
mod attempt;
pub mod command_prefix;
pub mod command_table;
pub mod expectation;
pub mod limiter;
pub mod rulebook;
pub mod rules;
pub mod shell;
pub mod verdict;

pub use attempt::{Act, Attempt};
pub use verdict::Finding;
