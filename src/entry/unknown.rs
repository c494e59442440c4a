//! The names of fields and kinds that a later version wrote, and that this one keeps without knowing them.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// Header keys that this version does not know, with their values.
pub(crate) type UnknownKeys = serde_json::Map<String, serde_json::Value>;

const MAX_NAME_BYTES: usize = 64;

/// The name, stored once for the life of the process so that fields and kinds stay `Copy`. None if the format allows no
/// such name: it becomes part of a path in the log, and a key in exported front matter.
pub(super) fn intern(name: &str) -> Option<&'static str> {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if !is_plain || !(1..=MAX_NAME_BYTES).contains(&name.len()) {
        return None;
    }
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let interned = names.get(name).copied().unwrap_or_else(|| String::from(name).leak());
    names.insert(interned);
    Some(interned)
}
