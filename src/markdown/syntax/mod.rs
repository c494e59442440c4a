//! The small pieces of Markdown as people type it: lines, labels, dates and escapes. Nothing here knows about entries.

pub mod dates;
pub mod escape;
pub mod lines;
pub mod words;
