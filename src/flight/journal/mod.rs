//! A flight's journal: one JSON line for each thing that happened, oldest first. Secrets are masked before they get here.

mod file;
mod line;
mod work;

pub(super) use file::{append, read};
pub(crate) use line::{Activity, Amendment, Commit, JournalLine, TestRun};
pub(crate) use work::{MOST_STEPS, Progress, Work};
