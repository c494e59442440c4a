//! The small pieces of Markdown as people type it: lines, labels, dates and escapes. Nothing here knows about entries.

pub(crate) mod dates;
pub(crate) mod escape;
pub(crate) mod lines;
pub(crate) mod words;
