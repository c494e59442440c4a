//! Chooses the few entries that clearly bear on a request, or none.

use super::entry_index::Indexing;
use super::related::related;
use crate::entry::text::ends;
use crate::entry::{Item, Kind};
use crate::error::Result;
use crate::recorder::Recorder;

const KINDS: [Kind; 5] = [Kind::Trap, Kind::Decision, Kind::Discard, Kind::Fact, Kind::Rule];
const MOST: usize = 3;
/// What the best entry must have in common with the request: nearly two telling words. See [`super::related::Related`].
const LEAST_EVIDENCE: f32 = 1.7;
/// In a large log some entry shares a few words with any request. The best of those that would not be given shows how
/// much, and this share of its evidence is taken from the best entry's.
const CROWD_WEIGHT: f32 = 0.25;
const LEAST_SHARE_OF_BEST: f32 = 0.5;
/// Of a long request, this many bytes are read from each end. What is asked is rarely in the middle of a paste.
const END_BYTES: usize = 600;

/// At most three entries that clearly bear on the request, best first, except that outdated ones come last.
pub(crate) fn on_request(recorder: &Recorder, request: &str) -> Result<Vec<Item>> {
    let found = related(recorder, &ends(request, END_BYTES), &KINDS, MOST + 1, Indexing::IN_HOOK)?;
    let evidence = |rank: usize| found.get(rank).map_or(0.0, |it| it.evidence);
    let (best, crowd) = (evidence(0), evidence(MOST));
    if best - CROWD_WEIGHT * crowd < LEAST_EVIDENCE {
        return Ok(Vec::new());
    }
    let close = found.into_iter().take(MOST).filter(|it| it.evidence >= LEAST_SHARE_OF_BEST * best);
    let mut items: Vec<_> = close.map(|it| it.item).collect();
    items.sort_by_key(Item::is_outdated);
    Ok(items)
}
