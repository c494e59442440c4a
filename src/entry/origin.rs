//! Where the values that an item carries by reference came from.

use serde::Serialize;

use super::model::Id;
use super::reference::Reference;
use super::schema::Field;
use crate::git::Time;

/// The entry that first said a value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Origin {
    pub field: Field,
    pub text: String,
    pub id: Id,
    pub author: String,
    pub time: Time,
}

/// What became of an item's references where it was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Carried {
    /// One for each value in the item's content that another entry owns.
    pub origins: Vec<Origin>,
    /// References to entries that are missing or do not hold here. They may in another clone, or after a merge.
    pub passed_over: Vec<Reference>,
}
