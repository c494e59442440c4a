//! Compares all the entries in force with each other, by the cosine of their weighted words. This asks for much more in
//! common than the hint at a write does, since a person has to settle each pair.

use rustc_hash::FxHashMap;

use super::{KINDS, subject};
use crate::entry::{Item, Kind, Status};
use crate::error::Result;
use crate::recall::text::Query;
use crate::recorder::{Filter, Recorder};

const MIN_COSINE: f32 = 0.4;
const TITLE_WEIGHT: f32 = 2.0;
/// A word that more entries have is not used to compare them, which keeps the work in proportion to their number.
const MAX_ENTRIES_OF_WORD: usize = 100;

/// Two entries in force that may repeat or contradict each other.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pair {
    pub newer: Item,
    pub older: Item,
}

impl Pair {
    pub(super) fn new(one: Item, other: Item) -> Self {
        let is_newer = (one.header.time, one.id) > (other.header.time, other.id);
        if is_newer { Self { newer: one, older: other } } else { Self { newer: other, older: one } }
    }
}

/// Each entry with the older one that is closest to it, if any is close. The closest pairs come first.
pub(crate) fn pairs(recorder: &Recorder) -> Result<Vec<Pair>> {
    Ok(pairs_among(recorder.items(&Filter { kinds: KINDS.to_vec(), ..Filter::default() })?))
}

/// As [`pairs`], for items that are already read.
pub(crate) fn pairs_among(mut items: Vec<Item>) -> Vec<Pair> {
    items.retain(|item| item.status == Status::Active && KINDS.contains(&item.kind()));
    items.sort_by_key(|item| (item.header.time, item.id));
    let (vectors, words) = unit_vectors(&items);
    // For each word, the items so far that have it, with its weight in each.
    let mut holders = vec![Vec::<(usize, f32)>::new(); words];
    let mut found = Vec::new();
    for (at, vector) in vectors.into_iter().enumerate() {
        let mut cosines = FxHashMap::<usize, f32>::default();
        for (word, weight) in vector {
            for &(older, other_weight) in &holders[word] {
                *cosines.entry(older).or_default() += weight * other_weight;
            }
            holders[word].push((at, weight));
        }
        // A trap and the decision that answers it share their words, and both are needed.
        let is_trap = |at: usize| items[at].kind() == Kind::Trap;
        let close =
            cosines.into_iter().filter(|&(older, cosine)| cosine >= MIN_COSINE && is_trap(older) == is_trap(at));
        let closest = close.max_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        found.extend(closest.map(|(older, cosine)| (cosine, at, older)));
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, newer, older)| Pair::new(items[newer].clone(), items[older].clone())).collect()
}

/// Each item as numbered words with their weights, and how many different words there are.
fn unit_vectors(items: &[Item]) -> (Vec<Vec<(usize, f32)>>, usize) {
    let mut numbers = FxHashMap::<String, usize>::default();
    let mut entries_of_word = Vec::new();
    let mut vectors = Vec::new();
    for item in items {
        // The subject opens with the title, so the title's words are its first.
        let title_words = Query::of_entry(item.title()).weights().count();
        let mut vector = Vec::new();
        for (at, (word, weight)) in Query::of_entry(&subject(item)).weights().enumerate() {
            let number = *numbers.entry(word.to_owned()).or_insert(entries_of_word.len());
            entries_of_word.resize(numbers.len(), 0_usize);
            entries_of_word[number] += 1;
            vector.push((number, if at < title_words { weight * TITLE_WEIGHT } else { weight }));
        }
        vectors.push(vector);
    }
    for vector in &mut vectors {
        for (word, weight) in vector.iter_mut() {
            *weight *= (1.0 + items.len() as f32 / entries_of_word[*word] as f32).ln();
        }
        let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        vector.retain(|&(word, _)| entries_of_word[word] <= MAX_ENTRIES_OF_WORD);
        vector.iter_mut().for_each(|(_, weight)| *weight /= length);
    }
    (vectors, numbers.len())
}
