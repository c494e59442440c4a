//! Short fingerprints, for remembering that something was seen without keeping it.

use std::hash::{DefaultHasher, Hash, Hasher};

/// Hashes a value. A new build may give other hashes, which at worst makes a running flight repeat a remark.
pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
