//! Words that people use whatever the subject.
//!
//! In a log of thirty entries, "fix" and "yesterday" are as rare as "zeroconf", so the log alone cannot tell which of
//! them says what a text is about.

use super::words;

/// What such a word counts for, where any other counts for 1.
const ORDINARY: f32 = 0.5;

/// Everyday words, and those of any request to a programmer.
const WORDS: &str = include_str!("ordinary.txt");

/// How much a word says about the subject, from 0 to 1. `term` is its indexed form.
pub fn specificity(word: &str, term: &str) -> f32 {
    let is_number = term.bytes().all(|byte| byte.is_ascii_digit()) && term.len() < 3;
    if is_number || is_listed(term) || is_listed(&words::normalize(word)) { ORDINARY } else { 1.0 }
}

fn is_listed(word: &str) -> bool {
    super::has_word(WORDS, word)
}
