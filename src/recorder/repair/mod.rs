//! Finding and mending damage to the store, and erasing text from it.

pub(super) mod examine;
pub(super) mod recovery;
pub(super) mod redact;
