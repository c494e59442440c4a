//! Checking the files and symbols that an item names against the code of a history.
//!
//! A *citation* is a name in an item's paths or text together with the file that it meant. It is *followed* from the
//! item's commit through renames and moves, until it is found at the head or a commit is found that removed it. A file
//! that was only edited is not reported, and neither is one that this history never had.

mod check;
mod citation;
mod follow;
mod resolve;
mod touched;

pub(super) use citation::cited_mark;
pub(crate) use touched::Touched;
