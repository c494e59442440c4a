//! References, by which a STATE carries text forward from an earlier one. The text is stored only in the STATE that
//! first said it, so it keeps that author and date, and is published only when that STATE is.

use serde::{Deserialize, Serialize};

use super::anchor::Key;
use super::schema::Field;
use crate::git::Oid;

/// The fields that a STATE hands on to the next one.
pub(crate) const CARRIED: [Field; 5] = [Field::State, Field::Body, Field::Doing, Field::Next, Field::Fact];

/// The fields that hold the text of a STATE's evidence.
pub(crate) const EVIDENCE: [Field; 2] = [Field::Tests, Field::Verify];

/// Points to one value of a field in another entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub field: Field,
    /// The entry that stores the text. In a record, `None` means the STATE that was written with it. That STATE's id
    /// depends on the record's, so the record cannot name it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Oid>,
    /// A hash of the text. A position would shift when a redaction takes another value out of that entry.
    pub key: Key,
    /// How many of the entry's own values of the field come before this one.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub after: usize,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

impl Reference {
    pub fn key_of(text: &str) -> Key {
        Key::of([text])
    }
}
