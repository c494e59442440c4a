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
pub(crate) fn specificity(term: &str) -> f32 {
    let is_small_number = term.len() < 3 && term.bytes().all(|byte| byte.is_ascii_digit());
    if is_small_number || is_listed(term) { ORDINARY } else { 1.0 }
}

/// Stemming the whole list would cost more than a search does, so only the words that begin like the term are stemmed.
pub(crate) fn is_ordinary(word: &str) -> bool {
    specificity(&super::words::term(word)) < 1.0
}

fn is_listed(term: &str) -> bool {
    // The stemmer turns a final `y` into `i`.
    let opening = term.strip_suffix('i').filter(|rest| !rest.is_empty()).unwrap_or(term);
    let starts = memchr::memmem::find_iter(WORDS.as_bytes(), opening);
    starts
        .filter(|&at| at == 0 || WORDS.as_bytes()[at - 1].is_ascii_whitespace())
        .filter_map(|at| WORDS[at..].split_ascii_whitespace().next())
        .any(|word| words::term(word) == term)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_listed_word_is_ordinary() {
        let of = |word| specificity(&words::term(word));
        assert_eq!(["Changes", "copied", "directories", "42", "幫我"].map(of), [ORDINARY; 5]);
        assert_eq!(["zeroconf", "changelog", "502", "韌體"].map(of), [1.0; 4]);
    }
}
