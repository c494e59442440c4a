//! Ranks the entries in force against a piece of text: a prompt, an edit, or an entry that is being written.

use super::entry_index::{self, Indexing};
use super::text::Query;
use super::text::index::Search;
use crate::entry::{Item, Kind, Status};
use crate::error::Result;
use crate::recorder::Recorder;

/// An item that has words in common with a text.
///
/// Its measures mean the same in a log of any size. Their unit is one word that no other entry has and that is rare in
/// ordinary language.
#[derive(Clone, Debug)]
#[allow(dead_code, reason = "not every measure has a reader yet")]
pub(crate) struct Related {
    pub item: Item,
    /// The text's words that the item has. A word that it repeats counts up to about twice.
    pub evidence: f32,
    /// The text's words that are in the item's title or tags.
    pub in_title: f32,
    /// All the words of the text.
    pub whole: f32,
}

/// The `limit` active items of these kinds that have most in common with the text, best first.
pub(crate) fn related(
    recorder: &Recorder,
    text: &str,
    kinds: &[Kind],
    limit: usize,
    indexing: Indexing,
) -> Result<Vec<Related>> {
    related_to(recorder, &Query::new(text), kinds, limit, indexing)
}

/// As [`related`], for a query that is made in another way.
pub(super) fn related_to(
    recorder: &Recorder,
    query: &Query,
    kinds: &[Kind],
    limit: usize,
    indexing: Indexing,
) -> Result<Vec<Related>> {
    if query.is_empty() {
        return Ok(Vec::new());
    }
    entry_index::read(recorder, indexing, |db| {
        let connection = db.connection();
        let mut search = Search::new(&connection)?;
        search.narrow("kind", |name| kinds.iter().any(|kind| kind.name() == name))?;
        let mut found = Vec::new();
        for overlap in search.overlaps(query)? {
            if found.len() == limit {
                break;
            }
            let item = entry_index::item(db, recorder, overlap.document)?.filter(|item| item.status == Status::Active);
            let (evidence, in_title, whole) = (overlap.evidence, overlap.in_heading, overlap.whole);
            found.extend(item.map(|item| Related { item, evidence, in_title, whole }));
        }
        Ok(found)
    })
}
