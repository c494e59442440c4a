//! Chooses the entries that an agent should hear of when it reads or changes a file, or brings in a dependency.

mod about_file;
mod change;
pub(crate) mod rejected;

pub(crate) use about_file::{Ranked, about_file};
pub(crate) use change::{Change, enclosing_lines, work_tree_text};
