//! Reading and writing entries as Markdown. Nothing here touches the log or the disk.
//!
//! [`read`] turns text into entries, and [`write`](mod@write) is its exact inverse. The files beside them describe what
//! both must agree on. [`decision_record`] reads the decision records that projects already keep.

pub(crate) mod cells;
pub(crate) mod decision_record;
pub(crate) mod exported_ids;
pub(crate) mod id_comment;
mod keys;
pub mod layout;
pub(crate) mod normalize;
pub mod read;
pub(crate) mod syntax;
pub mod write;
