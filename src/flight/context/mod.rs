//! The model's context: how full it is, and getting ready for its compaction.

pub mod compaction;
pub mod pressure;
