//! Reading and writing entries as Markdown. Nothing here touches the log or the disk.
//!
//! [`read`] turns text into entries, and [`write`](mod@write) is its exact inverse. The files beside them describe what
//! both must agree on. [`decision_record`] reads the decision records that projects already keep.

pub mod cells;
pub mod decision_record;
pub mod exported_ids;
pub mod id_comment;
mod keys;
pub mod layout;
pub mod normalize;
pub mod read;
pub mod syntax;
pub mod write;
