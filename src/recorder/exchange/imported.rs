//! The summary of an import.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::entry::Kind;
use crate::entry::text::{count, listing};
use crate::markdown::read::Notice;

/// What an import wrote.
#[derive(Debug, Default, Serialize)]
pub struct Imported {
    /// New items, by kind.
    pub added: BTreeMap<Kind, usize>,
    /// Items whose text or status was edited.
    pub revised: usize,
    /// Entries that are older in the folder than in the log. The log's version was kept.
    pub outdated: usize,
    pub notices: Vec<Notice>,
}

impl Imported {
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.revised == 0
    }
}

/// As in "imported 1 state, 24 records and 3 edits".
impl std::fmt::Display for Imported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let counts = self.added.iter().map(|(kind, &count)| (kind.name(), count)).chain([("edit", self.revised)]);
        let parts: Vec<_> =
            counts.filter(|&(_, number)| number > 0).map(|(noun, number)| count(number, noun)).collect();
        if parts.is_empty() {
            f.write_str("nothing new to import")
        } else {
            write!(f, "imported {}", listing(&parts, "and"))
        }
    }
}
