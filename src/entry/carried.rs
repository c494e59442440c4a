//! Text that an entry carries by reference. The text itself is stored only in the STATE that first said it, so it keeps
//! that author and date, and goes nowhere that this STATE does not.

use serde::{Deserialize, Serialize};

use super::{Entry, Field, Id, Item, Key};
use crate::git::Time;

/// The fields that a STATE hands on to the next one.
pub const CARRIED: [Field; 5] = [Field::State, Field::Body, Field::Doing, Field::Next, Field::Fact];

/// The fields that hold the text of a STATE's evidence.
pub const EVIDENCE: [Field; 2] = [Field::Tests, Field::Verify];

/// Stands for one value of a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub field: Field,
    /// The entry that has the text. A record leaves it out to mean the STATE that was written with it, whose id
    /// depends on the record's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Id>,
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

/// The entry that first said a value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Origin {
    pub field: Field,
    pub text: String,
    pub id: Id,
    pub author: String,
    pub time: Time,
}

impl Origin {
    pub fn new(field: Field, text: &str, owner: &Item) -> Self {
        let (author, time) = (owner.header.author.clone(), owner.header.time);
        Self { field, text: text.to_owned(), id: owner.id, author, time }
    }
}

/// What became of an item's references where it was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Carried {
    /// One for each value in the item's content that another entry owns.
    pub origins: Vec<Origin>,
    /// References to entries that are missing or do not hold here. They may in another clone, or after a merge.
    pub passed_over: Vec<Reference>,
}

impl Item {
    /// Where a value came from; none if this item said it first.
    pub fn origin_of(&self, field: Field, text: &str) -> Option<&Origin> {
        self.carried.origins.iter().find(|origin| origin.field == field && origin.text == text)
    }
}

impl Entry {
    /// Replaces each value of `field` that has an owner with a reference. `owner_of` gives that reference's `from`.
    pub fn refer(&mut self, field: Field, owner_of: impl Fn(&str) -> Option<Option<Id>>) {
        let mut own = Vec::new();
        for text in self.content.all(field) {
            match owner_of(text) {
                Some(from) => {
                    self.header.carries.push(Reference { field, from, key: Reference::key_of(text), after: own.len() });
                }
                None => own.push(text.clone()),
            }
        }
        self.content.set(field, own);
    }
}
