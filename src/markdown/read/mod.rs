//! Parses Markdown, whether a person or `export` wrote it, into entries.
//!
//! No content is dropped: text that fits no field is kept, and a [`Notice`] tells the user where it went.

mod detector;
mod document;
mod file;
mod front_matter;
mod parsed;
mod table;
#[cfg(test)]
mod tests;
mod traps;

pub use file::{add_file, decode, entry, saved_entry, size_limit};
pub use parsed::{Notice, ParsedEntry, ParsedFiles, UNPLACED};
