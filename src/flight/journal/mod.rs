//! A flight's journal: one JSON line for each thing that happened, oldest first. Secrets are masked before they get here.

mod file;
mod line;
mod work;

pub(super) use file::{append, read};
pub use line::{Activity, Amendment, Commit, JournalLine, TestRun};
pub use work::{MOST_STEPS, Progress, Work};
