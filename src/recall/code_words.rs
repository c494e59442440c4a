//! Scores items by what they have in common with a few lines of code.

use super::text::{Query, has_word};
use crate::entry::mentions::{self, has_code_shape, is_word_character};
use crate::entry::{Field, Item};

/// The least score of an item that is clearly about the code: that of one uncommon word in its title.
pub(crate) const BEARS: f32 = 1.0;
/// The most text that is compared.
const MAX_BYTES: usize = 4000;
/// Words that are in code whatever it does.
const KEYWORDS: &str = "async await bool break case catch class const def elif else enum export false final fn func function \
    impl import int let match mut new nil none null private pub public return self some static str string struct this true \
    try type var void while";

/// The words and symbols of some code.
pub(crate) struct CodeWords {
    query: Query,
    text: String,
}

impl CodeWords {
    pub(crate) fn new(code: &str) -> Self {
        let code = &code[..code.floor_char_boundary(MAX_BYTES)];
        let words = code.split(|c: char| c.is_ascii() && !is_word_character(c));
        let kept = words.filter(|word| word.len() > 2 && !has_word(KEYWORDS, &word.to_ascii_lowercase()));
        let text = kept.collect::<Vec<_>>().join(" ");
        Self { query: Query::new(&text), text }
    }

    /// The words, without punctuation and keywords.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The distinct words that could be symbols.
    pub(crate) fn symbols(&self) -> std::collections::BTreeSet<&str> {
        self.text.split(' ').filter(|word| !word.is_empty() && word.is_ascii()).collect()
    }

    /// A score for each item. A word that several of them have is shared out among them, since it cannot tell them apart.
    pub(crate) fn scores(&self, items: &[&Item]) -> Vec<f32> {
        let symbols = self.symbols();
        let shared: Vec<_> = items.iter().map(|item| self.shared_with(item)).collect();
        let having = |term: usize| shared.iter().filter(|weights| weights[term] > 0.0).count().max(2) as f32 / 2.0;
        let score = |(item, weights): (&&Item, &Vec<f32>)| {
            let named = mentions::of(&item.content).symbols;
            let named = named.iter().filter(|symbol| symbols.contains(symbol.as_str()));
            let by_symbol = named.map(|symbol| if has_code_shape(symbol) { 2.0 } else { 1.0 }).fold(0.0, f32::max);
            by_symbol * BEARS + weights.iter().enumerate().map(|(term, weight)| weight / having(term)).sum::<f32>()
        };
        items.iter().zip(&shared).map(score).collect()
    }

    /// For each of the query's terms, what it counts for in this item.
    fn shared_with(&self, item: &Item) -> Vec<f32> {
        let mut weights = self.query.weights_in("");
        for (field, text) in item.content.values() {
            let place = match field {
                Field::Title | Field::Tag => 1.0,
                Field::Why | Field::InsteadOf | Field::Symptom | Field::Cause | Field::Fix | Field::Summary => 0.4,
                _ => continue,
            };
            let found = self.query.weights_in(&text[..text.floor_char_boundary(MAX_BYTES)]);
            weights.iter_mut().zip(found).for_each(|(best, weight)| *best = best.max(place * weight));
        }
        weights
    }
}
