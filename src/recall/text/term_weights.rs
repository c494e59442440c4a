//! Compares a query with a text directly, without an index.

use super::{Query, words};

impl Query {
    /// For each term, how much it says about the subject if the text has it, and otherwise zero.
    pub(crate) fn weights_in(&self, text: &str) -> Vec<f32> {
        let mut weights = vec![0.0; self.terms.len()];
        words::split(text, &mut |_, word, _| {
            if let Some(at) = self.position_of(word) {
                weights[at] = self.terms[at].weight * self.terms[at].specificity;
            }
        });
        weights
    }
}
