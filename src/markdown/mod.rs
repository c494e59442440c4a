//! ParsedFiles and writing entries as Markdown. Nothing here touches the log or the disk.
//!
//! [`read`] turns text into entries, and [`write`](mod@write) is its exact inverse. The files beside them describe what
//! both must agree on. To read another kind of document, add a parser under [`read`] that uses [`syntax`] and produces
//! [`read::ParsedEntry`] values; importing works on those alone.

pub mod cells;
pub mod exported_ids;
pub mod id_comment;
mod keys;
pub mod layout;
pub mod normalize;
pub mod read;
pub mod syntax;
pub mod write;
